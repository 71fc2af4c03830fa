#include "replays/transfer/privacy.h"

#include "replays/store/migration.h"

/* These name each column, so a new one stays out of reach until it is given a place here. */
static const char privacy_views[] =
    "PRAGMA query_only = OFF;"
    "CREATE TEMP VIEW reader AS SELECT %Q AS account;"

    "CREATE TEMP VIEW drivers AS SELECT run, car, sequence, tick, change, name, bot,"
    " iif(account IN reader, account, NULL) AS account FROM main.drivers;"

    "CREATE TEMP VIEW laps AS SELECT run, tick, car, lap, seconds, driver,"
    " iif(account IN reader, account, NULL) AS account FROM main.laps;"

    "CREATE TEMP VIEW marks AS SELECT run, mark, tick, car, driver,"
    " iif(account IN reader, account, NULL) AS account, iif(account IN reader, note, NULL) AS note,"
    " iif(account IN reader, state, NULL) AS state FROM main.marks;"

    "DROP VIEW IF EXISTS temp.results;"
    "CREATE TEMP VIEW results AS SELECT run, tick, car, position, seconds, driver, ending, bot,"
    " laps, best_lap_seconds, score, class, board, took_over_from, took_over_seconds,"
    " iif(account IN reader, account, NULL) AS account FROM %s;"
    "%s; PRAGMA query_only = ON";

/* A file of schema 1 has no `data`, and is read through a view of this name already. */
static const char privacy_view_of_runs[] =
    "CREATE TEMP VIEW runs AS SELECT key, id, started_at, ended_at, room, scene, scene_key, seed,"
    " rules, build, seats, tick_rate, parent, parent_tick, first_tick, last_tick, hash, state,"
    " writer, outcome, pruned, clock, restored, tuned, label, NULL AS data, board FROM main.runs";

bool privacy_restrict(archive *store, const char *account, camber_error *error) {
    char *script = sqlite3_mprintf(privacy_views, account, migration_results(store),
                                   store->pretending ? "" : privacy_view_of_runs);
    if (!script)
        return error_no_memory(error);
    sql_script(store, script);
    sqlite3_free(script);
    return sql_check(store, error);
}
