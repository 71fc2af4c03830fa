/* The header of a circuit file that is a table: which cell of a row holds what, and in which unit.
 */
#ifndef PROTO_CIRCUIT_CIRCUIT_HEADER_H
#define PROTO_CIRCUIT_CIRCUIT_HEADER_H

#include "core/camber.h"
#include "proto/text/csv.h"

#define CIRCUIT_COLUMNS_WANTED "x_m, y_m, w_tr_right_m and w_tr_left_m"

enum { CIRCUIT_X, CIRCUIT_Y, CIRCUIT_RIGHT, CIRCUIT_LEFT, CIRCUIT_HEIGHT, CIRCUIT_COLUMNS };
enum { NO_COLUMN = -1 };

extern const char *const circuit_column_names[CIRCUIT_COLUMNS];

typedef struct circuit_header {
    int cells[CIRCUIT_COLUMNS];     /* where each is in a row; both sides share a whole width's */
    double metres[CIRCUIT_COLUMNS]; /* in one of its units */
    int cone_cell;                  /* where the colour is, if the rows are cones */
    size_t count;                   /* of all its cells */
    size_t line;                    /* 0 if no line names the columns */
    bool geographic;                /* x and y are longitude and latitude */
    bool has_z;                     /* the height is called z, so it may be no height */
    bool racing_line;               /* it has a column that only those have */
    bool odd_width;                 /* it has some width, but none of the lane or a side of it */
    bool wordy;                     /* it may be a sentence, such as "x and y in metres" */
} circuit_header;

static inline bool circuit_header_has_widths(const circuit_header *header) {
    return header->cone_cell == NO_COLUMN &&
           (header->cells[CIRCUIT_RIGHT] != NO_COLUMN || header->cells[CIRCUIT_LEFT] != NO_COLUMN);
}

/* Passes titles, comments and the header, and leaves `line` just before the first point. Fails if
 * there is none, or if the columns are not those of a circuit. */
bool circuit_header_find(csv_line *line, char separator, circuit_header *header,
                         camber_error *error);

/* Whether `line` gives the header again, as where two files were joined. */
bool circuit_header_repeats(const circuit_header *header, const csv_line *line);

#endif
