/* Rows of numbers, as people and spreadsheets save them. Nothing here allocates: every span points
 * into the caller's text, which comes from encoding_decode.
 *
 * libcsv would only split at a known separator. The work here is the rest: finding the separator
 * and the decimal mark, and reading numbers as a spreadsheet of any language writes them. */
#ifndef PROTO_TEXT_CSV_H
#define PROTO_TEXT_CSV_H

#include <stdbool.h>
#include <stddef.h>

enum { CSV_MAX_CELLS = 64 };

typedef struct csv_span {
    const char *at, *end;
} csv_span;

/* Start from {.rest = text}. */
typedef struct csv_line {
    csv_span rest, text;
    size_t number; /* from 1 */
    bool comment;  /* `text` is then what follows the mark */
} csv_line;

bool csv_next_line(csv_line *line);

/* Cells have lost their quotes and padding. The row has lost empty cells and a comment at its end,
 * and cells past CSV_MAX_CELLS. */
typedef struct csv_row {
    csv_span cells[CSV_MAX_CELLS];
    size_t count;
} csv_row;

/* Those that csv_sniff tries. A space stands for any run of spaces and tabs. */
#define CSV_SEPARATORS "\t;|, "

void csv_split(csv_span line, char separator, csv_row *row);

typedef struct csv_dialect {
    char separator;
    bool decimal_points, decimal_commas; /* which of them the file is seen to use */
} csv_dialect;

csv_dialect csv_sniff(csv_span text);

typedef enum csv_reading {
    CSV_NOT_A_NUMBER,
    CSV_NUMBER,
    CSV_AMBIGUOUS /* such as 1,234 in a file of decimal points */
} csv_reading;

/* Reads a finite number, with either decimal mark, grouped thousands, and "m" after it. */
csv_reading csv_number(csv_span cell, const csv_dialect *dialect, double *number);

size_t csv_count_numbers(const csv_row *row);

#endif
