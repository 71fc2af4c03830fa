/* Merging an archive's write-ahead log into its file.
 *
 * SQLite before 3.51.3 loses commits if one connection starts the log afresh just as another begins
 * a checkpoint: sqlite.org/wal.html#walresetbug. Only a writer starts the log afresh, so every
 * checkpoint here runs while a second connection holds the write lock. SQLITE_CHECKPOINT_FULL would
 * not do, since it goes on without that lock when it cannot get it. The one checkpoint that is left
 * to SQLite, as the last connection closes, has the whole file locked. */
#ifndef REPLAYS_STORE_CHECKPOINT_H
#define REPLAYS_STORE_CHECKPOINT_H

#include "replays/store/sql.h"

/* Replaces SQLite's own checkpoints with one after each commit that leaves the log long. */
void checkpoint_register(archive *store);

/* Whether this connection's last commit did. */
bool checkpoint_is_due(const archive *store);

/* Merges what no reader still needs, outside any transaction. Returns SQLITE_OK if that was all or
 * there is no log, SQLITE_BUSY if a reader or a writer is in the way, or else SQLite's error. */
int checkpoint_run(archive *store);

#endif
