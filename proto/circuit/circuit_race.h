/* The scene that a circuit file becomes when it is given alone. */
#ifndef PROTO_CIRCUIT_CIRCUIT_RACE_H
#define PROTO_CIRCUIT_CIRCUIT_RACE_H

#include "proto/circuit/circuit.h"

/* Appends a document: a race for one car, of three laps or from end to end, with kerbs, run-off and
 * walls. Where the lane is too narrow for a road car, all of that is made smaller. */
bool circuit_race_write(const circuit *track, uint32_t rules, camber_buffer *out,
                        camber_error *error);

#endif
