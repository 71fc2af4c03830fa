/* A gap: ticks that were played but not recorded. The states at `from` and `to` are known, unless
 * the run ended in the gap, and the frames between them are not. Failures are sql.h's. */
#ifndef REPLAYS_STORE_GAP_H
#define REPLAYS_STORE_GAP_H

#include "replays/store/sql.h"

typedef struct gap {
    uint64_t from, to;
} gap;

/* Finds the gap that swallowed the frame after `tick`, if one did. */
bool gap_after(archive *store, int64_t run, uint64_t tick, gap *found);

/* Notes that the frames after `tick` are missing with no gap to account for it. Returns false. */
bool gap_fail_unexplained(archive *store, int64_t run, uint64_t tick, uint64_t last_tick);

#endif
