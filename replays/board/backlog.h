/* Bringing the races that release 1 recorded into the feed and onto the leaderboards. It stored
 * neither a run's clock nor whether it was tuned, so both are worked out from the frames. */
#ifndef REPLAYS_BOARD_BACKLOG_H
#define REPLAYS_BOARD_BACKLOG_H

#include "replays/store/archive.h"
#include "replays/store/run.h"

/* Works through the runs that a migration has listed, in short transactions, so the next writer
 * goes on where one was killed. Fails as archive.h says. */
bool backlog_clear(archive *store, camber_error *error);

/* Does so for one run, within a transaction. Failures are sql.h's, and damage is none. */
void backlog_adopt(archive *store, const char *id);

/* Gives a connection that only reads the leaderboards that a writer would make. */
bool backlog_pretend(archive *store, camber_error *error);

#endif
