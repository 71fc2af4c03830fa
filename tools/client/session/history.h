/* The last few snapshots, to draw between. */
#ifndef TOOLS_CLIENT_SESSION_HISTORY_H
#define TOOLS_CLIENT_SESSION_HISTORY_H

#include "proto/stream/snapshot_tables.h"

typedef struct history history;

history *history_create(void);       /* NULL when memory runs out */
void history_destroy(history *self); /* these two take NULL */
void history_clear(history *self);
bool history_is_empty(const history *self);

/* Keeps a copy. One that is not after the last starts the history anew. Returns false when memory
 * runs out, and is then empty. */
bool history_add(history *self, const snapshot_tables *now);

/* As blend_tables, between the snapshots on either side of `tick`. It must not be empty. */
bool history_at(const history *self, double *tick, double tick_rate, snapshot_tables *out);

#endif
