/* Circuit files: GeoJSON, GPX, cones, and rows of a centreline. What a file holds says which it is.
 *
 * Only the core's arithmetic is used, so a file gives the same bits on every machine. An error
 * starts with the line or the path at fault, where there is one; the caller adds the file's name.
 */
#ifndef PROTO_CIRCUIT_CIRCUIT_H
#define PROTO_CIRCUIT_CIRCUIT_H

#include "proto/circuit/centreline.h"

#define CIRCUIT_WIDTH_M 12.0 /* of the lane, where a file has none */

typedef struct circuit_options {
    double scale; /* multiplies every length of the file; above 0 */
    double width; /* of the lane, in place of the file's and not scaled; 0 leaves it alone */
} circuit_options;

typedef struct circuit {
    centreline line;
    circuit_options options;
    bool verbatim; /* the points are the file's own rows, with no option applied yet */
} circuit;

/* Fills in a zeroed circuit, whose line the caller frees either way. */
bool circuit_read(const void *bytes, size_t size, circuit_options options, circuit *self,
                  camber_error *error);

/* Writes the `points` of a Track, under `key` (NULL outside a map). Check `out->failed`. */
void circuit_write_points(const circuit *self, const char *key, camber_buffer *out);

#endif
