/* The last few snapshots, and the world between two of them. */
#ifndef TOOLS_CLIENT_SESSION_HISTORY_H
#define TOOLS_CLIENT_SESSION_HISTORY_H

#include "proto/stream/snapshot_tables.h"

enum { HISTORY_SNAPSHOTS = 16 };

/* Start from {0}. All of it is private. */
typedef struct history {
    snapshot_tables ring[HISTORY_SNAPSHOTS];
    size_t count; /* of all that were ever added */
    snapshot_tables blend;
} history;

void history_free(history *self);
void history_clear(history *self);

/* Keeps a copy. Returns false when memory runs out, and is then empty. */
bool history_add(history *self, const snapshot_tables *now);

/* Clamps `tick` to the ticks that are held, and gives the world then, which lasts until the next
 * call. What exists, and all that does not move, is as in the snapshot before. NULL if the history
 * is empty or memory ran out. */
const snapshot_tables *history_at(history *self, double *tick, double tick_rate);

#endif
