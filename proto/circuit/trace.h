/* Cleans up a line that was logged or drawn: lost fixes, standing still, and laps after the first.
 */
#ifndef PROTO_CIRCUIT_TRACE_H
#define PROTO_CIRCUIT_TRACE_H

#include "proto/circuit/centreline.h"

/* Leaves one lap and sets `closed`, or leaves the way from end to end. Points come with widths, and
 * leave fit for smooth_line. Fails, with the cause, for points that no track could have. */
bool trace_clean(centreline *self, camber_error *error);

#endif
