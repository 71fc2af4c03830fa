#include "replays/store/tables.h"

#include <inttypes.h>
#include <stdio.h>

/* Every export carries this text, so the comments are in docs/replays.md. A run's key is never used
 * again, since a reader may hold it while the run is pruned. Tables with blobs keep their rowid:
 * without one, SQLite reads a whole row to compare its key. */
static const char tables[] =
    "CREATE TABLE scenes(key INTEGER PRIMARY KEY, digest TEXT UNIQUE, checksum INT, form BLOB,"
    " json TEXT);"
    "CREATE TABLE runs(key INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, started_at TEXT,"
    " ended_at TEXT, room TEXT, scene TEXT, scene_key INT, seed INT, rules INT, build TEXT,"
    " seats INT, tick_rate INT, parent TEXT, parent_tick INT, first_tick INT, last_tick INT,"
    " hash TEXT, state TEXT, writer INT, outcome TEXT, pruned INT DEFAULT 0, bytes INT,"
    " clock TEXT, restored INT, tuned INT, label TEXT, data TEXT, board TEXT);"
    "CREATE TABLE chunks(run INT, from_tick INT, to_tick INT, hash INT, checksum INT, data BLOB,"
    " UNIQUE(run, from_tick));"
    "CREATE TABLE keyframes(run INT, tick INT, hash INT, checksum INT, data BLOB,"
    " UNIQUE(run, tick));"
    "CREATE TABLE gaps(run INT, from_tick INT, to_tick INT,"
    " PRIMARY KEY(run, from_tick)) WITHOUT ROWID;"
    "CREATE TABLE drivers(run INT, car TEXT, sequence INT, tick INT, change TEXT, name TEXT,"
    " account TEXT, bot INT, PRIMARY KEY(run, car, sequence)) WITHOUT ROWID;"
    "CREATE TABLE laps(run INT, tick INT, car TEXT, lap INT, seconds REAL, driver TEXT,"
    " account TEXT, PRIMARY KEY(run, tick, car)) WITHOUT ROWID;"
    "CREATE TABLE results(run INT, tick INT, car TEXT, position INT, seconds REAL, driver TEXT,"
    " account TEXT, ending TEXT, bot INT, laps INT, best_lap_seconds REAL, score REAL, class TEXT,"
    " board TEXT, took_over_from TEXT, took_over_seconds REAL, PRIMARY KEY(run, tick, car)) "
    "WITHOUT ROWID;"
    "CREATE TABLE marks(run INT, mark INT, tick INT, note TEXT, car TEXT, driver TEXT,"
    " account TEXT, state BLOB, UNIQUE(run, mark));";

/* These name a run by its id, which an import that replaces the run keeps. */
static const char board_tables[] =
    "CREATE %s TABLE IF NOT EXISTS boards(key INTEGER PRIMARY KEY, board TEXT, class TEXT,"
    " kind TEXT, UNIQUE(board, kind, class));"
    "CREATE %s TABLE IF NOT EXISTS times(key INTEGER PRIMARY KEY, board_key INT, who TEXT,"
    " seconds REAL, set_at INT, better_before INT, better_after INT, run_id TEXT, car TEXT,"
    " lap INT, from_tick INT, to_tick INT, driver TEXT, account TEXT);"
    "CREATE INDEX IF NOT EXISTS times_by_rank ON times(board_key, seconds, set_at)"
    " WHERE " TABLES_IS_RECORD ";"
    "CREATE INDEX IF NOT EXISTS times_by_date"
    " ON times(board_key, set_at, better_before, better_after, seconds);"
    "CREATE INDEX IF NOT EXISTS times_by_driver ON times(board_key, who, set_at, seconds);"
    "CREATE INDEX IF NOT EXISTS times_by_run ON times(run_id)";

int tables_version(archive *store) {
    /* One statement, so that the three agree while another process is creating the tables. */
    sqlite3_stmt *row = sql_query(store,
                                  "SELECT application_id, user_version, schema_version FROM"
                                  " pragma_application_id, pragma_user_version,"
                                  " pragma_schema_version",
                                  NULL, 0);
    if (!sql_next(store, row))
        return 0;
    int64_t application = sqlite3_column_int64(row, 0), version = sqlite3_column_int64(row, 1);
    bool empty = !application && !version && !sqlite3_column_int64(row, 2);
    sql_stop(row);
    if (empty)
        return 0;
    if (application != TABLES_APPLICATION_ID || version < 1)
        sql_fail(store, CAMBER_INVALID, "not a Camber recording: another program's database");
    else if (version > TABLES_VERSION)
        sql_fail(store, CAMBER_TOO_NEW,
                 "written by a newer Camber: its schema is version %" PRId64
                 ", and Camber " CAMBER_VERSION " reads up to version %d",
                 version, TABLES_VERSION);
    return sql_failed(store) ? 0 : (int)version;
}

void tables_stamp(archive *store) {
    char stamp[96];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
             TABLES_APPLICATION_ID, TABLES_VERSION);
    sql_script(store, stamp);
}

void tables_create(archive *store) {
    tables_stamp(store);
    sql_script(store, tables);
}

void tables_create_boards(archive *store, bool temporary) {
    const char *place = temporary ? "TEMP" : "";
    char *script = sqlite3_mprintf(board_tables, place, place);
    if (script)
        sql_script(store, script);
    else
        sql_fail_with_code(store, SQLITE_NOMEM);
    sqlite3_free(script);
}

bool tables_have(archive *store, const char *name) {
    return SQL_RUN(store, "SELECT 1 FROM main.sqlite_schema WHERE name = ?", sql_text(name));
}

void tables_index(archive *store) {
    tables_create_boards(store, false);
    sql_script(store, "CREATE INDEX IF NOT EXISTS runs_by_start ON runs(started_at);"
                      "CREATE INDEX IF NOT EXISTS runs_by_scene ON runs(scene_key);"
                      "CREATE INDEX IF NOT EXISTS runs_with_frames ON runs(pruned, started_at)"
                      " WHERE scene_key IS NOT NULL;"
                      "CREATE INDEX IF NOT EXISTS runs_by_room ON runs(room, started_at);"
                      "CREATE INDEX IF NOT EXISTS runs_by_label ON runs(label, started_at)"
                      " WHERE label IS NOT NULL;"
                      "CREATE INDEX IF NOT EXISTS drivers_by_account ON drivers(account)"
                      " WHERE account IS NOT NULL;"
                      "CREATE TABLE IF NOT EXISTS matches(number INTEGER PRIMARY KEY,"
                      " run_id TEXT UNIQUE, ended_at TEXT)");
}

int64_t tables_used_bytes(archive *store) {
    int64_t pages = sql_run(store, "PRAGMA page_count", NULL, 0);
    pages -= sql_run(store, "PRAGMA freelist_count", NULL, 0);
    return pages * sql_run(store, "PRAGMA page_size", NULL, 0);
}

void tables_remove_frames(archive *store, int64_t run) {
    static const char *const changes[] = {
        "DELETE FROM chunks WHERE run = ?",
        "DELETE FROM keyframes WHERE run = ?",
        "DELETE FROM gaps WHERE run = ?",
        "DELETE FROM marks WHERE run = ?",
        ("DELETE FROM scenes WHERE key = (SELECT scene_key FROM runs WHERE key = ?1)"
         " AND NOT EXISTS (SELECT 1 FROM runs WHERE scene_key = scenes.key AND key != ?1)"),
        "UPDATE runs SET pruned = 1, scene_key = NULL, bytes = NULL WHERE key = ?"};
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        SQL_RUN(store, changes[i], sql_int(run));
}

void tables_remove_run(archive *store, int64_t run) {
    static const char *const deletions[] = {
        "DELETE FROM drivers WHERE run = ?", "DELETE FROM laps WHERE run = ?",
        "DELETE FROM results WHERE run = ?", "DELETE FROM runs WHERE key = ?"};
    tables_remove_frames(store, run);
    for (size_t i = 0; i < COUNT_OF(deletions); i++)
        SQL_RUN(store, deletions[i], sql_int(run));
}
