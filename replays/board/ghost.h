/* A ghost: where one car was during an entry of a leaderboard, found by playing its run. */
#ifndef REPLAYS_BOARD_GHOST_H
#define REPLAYS_BOARD_GHOST_H

#include "replays/store/archive.h"

enum { GHOST_SAMPLES_A_SECOND = 10, GHOST_MAX_SAMPLES = 18000 };

/* Writes the keys that docs/results.md gives into an open map. Fails as archive.h says, with
 * CAMBER_INVALID if there is no such entry or its ticks have been pruned. */
bool ghost_read(archive *store, const char *entry, camber_buffer *out, camber_error *error);

#endif
