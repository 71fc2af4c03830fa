/* The runs whose records spare them no longer.
 *
 * Each new seed, scene or set of first variables makes a board on which every time is a record, so
 * records alone would outgrow any disk. They get an allowance, which goes to the boards that have
 * had the most races, then to the best places, and then to the newest runs. */
#ifndef REPLAYS_PRUNE_SURPLUS_H
#define REPLAYS_PRUNE_SURPLUS_H

#include "replays/store/archive.h"

/* SQL: a row of `runs` is among those that surplus_find last found on this connection. */
#define SURPLUS_HAS_RUN "runs.key IN temp.surplus"

/* Looks among the runs that have ended by `until`, in seconds since 1970. It writes only to a
 * temporary table. Failures are sql.h's. */
void surplus_find(archive *store, int64_t allowance_bytes, double until);

#endif
