/* The tables of an archive, and the version that names them. Failures are sql.h's. */
#ifndef REPLAYS_STORE_TABLES_H
#define REPLAYS_STORE_TABLES_H

#include "replays/store/sql.h"

enum { TABLES_APPLICATION_ID = 0x434d4252 /* "CMBR" */, TABLES_VERSION = 2 };

/* The schema's version, or 0 for an empty database. One that is neither empty nor an archive of a
 * version that this build reads is a failure. */
int tables_version(archive *store);

void tables_create(archive *store);

/* Gives the file this build's version. */
void tables_stamp(archive *store);

/* Adds what an export does without: indexes, the feed and the leaderboards. */
void tables_index(archive *store);

/* The last of those alone. Temporary ones are the connection's own. */
void tables_create_boards(archive *store, bool temporary);

bool tables_have(archive *store, const char *name);

/* SQL: a row of `times` is its driver's best on its board, and a row of `runs` holds such a one. */
#define TABLES_IS_RECORD "better_before IS NULL AND better_after IS NULL"
#define TABLES_HOLDS_RECORD                                                                        \
    "EXISTS (SELECT 1 FROM times WHERE run_id = id AND " TABLES_IS_RECORD ")"

/* SQL for a row of `runs`: it is being recorded, and what it takes of the file. Release 1 kept no
 * count, so its rows are measured, with a little for their headers, their indexes and the ends of
 * pages. */
#define TABLES_IS_LIVE "(state = 'recording' AND lease_held(writer))"
#define TABLES_MEASURED(table)                                                                     \
    "(SELECT total(length(data) * 1.1 + 50) FROM " table " WHERE run = key)"
#define TABLES_RUN_BYTES                                                                           \
    "ifnull(bytes, " TABLES_MEASURED("chunks") " + " TABLES_MEASURED("keyframes") ")"

/* The size of the file, less its free pages. */
int64_t tables_used_bytes(archive *store);

/* Each in one go. The first leaves a run's row, drivers, laps and results. The scene goes unless
 * another run has it too. */
void tables_remove_frames(archive *store, int64_t run);
void tables_remove_run(archive *store, int64_t run);

#endif
