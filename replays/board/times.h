/* Writing the table `times`: each driver's best lap and race time in each match that counts.
 *
 * A row knows when its driver last did better before it, and first did better after it. So whether
 * it is their best in any span of time can be told from the row alone, and a leaderboard needs no
 * grouping. Calls need a transaction, and failures are sql.h's. */
#ifndef REPLAYS_BOARD_TIMES_H
#define REPLAYS_BOARD_TIMES_H

#include "replays/store/sql.h"

/* SQL for whose time it is, so that no name can stand for an account. Null for neither. */
#define TIMES_WHO(account, name) "coalesce('a' || " account ", 'n' || " name ")"

/* Enters the times that a query gives, of the run with the key `run`. Its columns are board, class,
 * car, driver, account, lap (null for a race time), seconds and the tick of the finish. Those
 * with no driver are left out, as are those whose ticks the run lacks. `set_at` is in ISO 8601. */
void times_enter(archive *store, int64_t run, const char *set_at, sqlite3_stmt *found);

void times_remove_run(archive *store, const char *id);

#endif
