/* Files of schema 1, which release 1 wrote. Failures are sql.h's. */
#ifndef REPLAYS_STORE_MIGRATION_H
#define REPLAYS_STORE_MIGRATION_H

#include "replays/store/sql.h"

/* Gives the tables their new columns, within the caller's transaction. It lists the runs in the
 * table `backlog`, for replays/board/backlog.h. */
void migration_apply(archive *store);

/* Has this connection read them as if that had been done, through temporary views. */
void migration_pretend(archive *store);

/* The name under which the connection finds all of `results` in its present form, even while
 * another view has taken that table's own. */
const char *migration_results(const archive *store);

#endif
