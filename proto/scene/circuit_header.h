/* The header of a circuit file: which cell of a row holds what, and in which unit. */
#ifndef PROTO_SCENE_CIRCUIT_HEADER_H
#define PROTO_SCENE_CIRCUIT_HEADER_H

#include "core/camber.h"
#include "proto/text/csv.h"

#define CIRCUIT_COLUMNS_WANTED "x_m, y_m, w_tr_right_m and w_tr_left_m"

enum { CIRCUIT_X, CIRCUIT_Y, CIRCUIT_RIGHT, CIRCUIT_LEFT, CIRCUIT_COLUMNS };

extern const char *const circuit_column_names[CIRCUIT_COLUMNS];

typedef struct circuit_header {
    int cells[CIRCUIT_COLUMNS];     /* where each column is in a row */
    double metres[CIRCUIT_COLUMNS]; /* in one of its units */
    size_t count;                   /* of all its cells */
    size_t line;                    /* 0 if no line names the columns */
    int height_cell;                /* of a column called z, or -1 */
} circuit_header;

/* Passes titles, comments and the header, and leaves `line` just before the first point. Fails if
 * there is none, or if the columns are not those of a circuit. */
bool circuit_header_find(csv_line *line, char separator, circuit_header *header,
                         camber_error *error);

/* Whether `line` gives the header again, as where two files were joined. */
bool circuit_header_repeats(const circuit_header *header, const csv_line *line);

#endif
