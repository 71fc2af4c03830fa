/* A room's driving, recorded ahead of time, so that light clients need not look at the road.
 *
 * The room is watched for one tick, and built-in drivers drive a copy of its world from there. The
 * room then does the very same if its drivers give each of those inputs for its tick. */
#ifndef TOOLS_CLI_BENCH_TAPE_H
#define TOOLS_CLI_BENCH_TAPE_H

#include "core/camber.h"

typedef struct bench_tape bench_tape;

/* All of the room's drivers must have joined, and must be giving no input but zeros. Both calls
 * block while they watch. */
bench_tape *tape_record(const char *address, const char *room, uint64_t ticks, camber_error *error);
void tape_destroy(bench_tape *self); /* takes NULL */

/* Zeros outside the tape, and for NULL. */
camber_input tape_input(const bench_tape *self, uint32_t seat, uint64_t tick);

/* Sets `followed` to whether the room's hash is now the tape's. */
bool tape_compare(const bench_tape *self, const char *address, const char *room, bool *followed,
                  camber_error *error);

#endif
