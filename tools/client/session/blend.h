/* The world between two snapshots. */
#ifndef TOOLS_CLIENT_SESSION_BLEND_H
#define TOOLS_CLIENT_SESSION_BLEND_H

#include "proto/stream/snapshot_tables.h"

/* Clamps `tick` to the two, and makes `out` the world then. What exists, and all that does not
 * move, is as in `base`, until a later `other` is reached. Either may be the earlier. Returns false
 * when memory runs out. */
bool blend_tables(const snapshot_tables *base, const snapshot_tables *other, double *tick,
                  double tick_rate, snapshot_tables *out);

/* The record of `in` that has the same id as `record`, or NULL. Records keep their order, so start
 * `cursor` at 0 and keep it from one search of a table to the next. */
void *blend_find(const snapshot_tables *in, snapshot_table table, const void *record,
                 size_t *cursor);

/* The same angle, between -pi and pi. */
double blend_shortest(double angle);

#endif
