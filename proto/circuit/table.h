/* Circuit files that are tables: a centreline with or without widths, or cones.
 *
 * They are read as people save them: any common separator, decimal commas, comments, titles, a
 * reordered or absent header, blank rows. */
#ifndef PROTO_CIRCUIT_TABLE_H
#define PROTO_CIRCUIT_TABLE_H

#include "proto/circuit/centreline.h"
#include "proto/circuit/circuit_header.h"

/* Start from {0}. Rows are in metres, or in degrees if the header is `geographic`. */
typedef struct table {
    circuit_header header;
    centreline rows;
    camber_buffer cones; /* if the rows are cones, the cone_kind of each, in a byte */
} table;

/* An error starts "line N: " where a line is at fault. Free the table either way. */
bool table_read(csv_span text, table *self, camber_error *error);
void table_free(table *self);

#endif
