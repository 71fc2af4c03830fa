/* Draws a line that a car can follow through points that are sparse, uneven or noisy. */
#ifndef PROTO_CIRCUIT_SMOOTH_H
#define PROTO_CIRCUIT_SMOOTH_H

#include "proto/circuit/centreline.h"

/* Adds evenly spaced points to `to`, and returns false when memory runs out. The `source` of each
 * is the index of the point of `from` before it. The more those zigzag, the more is smoothed away.
 * `from` has at least two points, each with a height, and a length above 0. */
bool smooth_line(const centreline *from, centreline *to);

/* About the standard deviation of the points' errors to the side, or -1 when memory runs out. */
double smooth_error(const centreline *line);

#endif
