#include "replays/store/migration.h"

/* Schema 1 left these to be worked out from other tables. A result's laps are those since its
 * driver took the car, and since the car's last result. */
#define OF_THE_CAR " WHERE run = result.run AND car = result.car"
#define EARLIER OF_THE_CAR " AND tick < result.tick"
#define ITS_LAPS                                                                                   \
    " FROM main.laps" OF_THE_CAR " AND tick <= result.tick AND tick > max("                        \
    "(SELECT ifnull(max(tick), -1) FROM main.drivers" EARLIER " AND change = 'joined'),"           \
    "(SELECT ifnull(max(tick), -1) FROM main.results" EARLIER "))"
#define ENDING "iif(seconds IS NULL, 'unfinished', 'finished')"
#define BOT                                                                                        \
    "ifnull((SELECT bot FROM main.drivers" EARLIER " AND change != 'left'"                         \
    " ORDER BY sequence DESC LIMIT 1), 0)"
#define LAPS "(SELECT ifnull(max(lap), 0)" ITS_LAPS ")"
#define BEST_LAP "(SELECT min(seconds)" ITS_LAPS ")"

void migration_apply(archive *store) {
    /* Its statements would fail from here on, and its checkpoints are not safe beside a writer. */
    if (sql_run(store, "SELECT 1 FROM runs WHERE state = 'recording' AND lease_held(writer)", NULL,
                0))
        sql_fail(store, CAMBER_ENVIRONMENT,
                 "Camber 1 is recording to it; stop that first, so that the file can be upgraded");
    sql_script(store, "ALTER TABLE runs ADD outcome TEXT;"
                      "ALTER TABLE runs ADD pruned INT DEFAULT 0;"
                      "ALTER TABLE runs ADD bytes INT;"
                      "ALTER TABLE runs ADD clock TEXT;"
                      "ALTER TABLE runs ADD restored INT;"
                      "ALTER TABLE runs ADD tuned INT;"
                      "ALTER TABLE runs ADD label TEXT;"
                      "ALTER TABLE runs ADD data TEXT;"
                      "ALTER TABLE runs ADD board TEXT;"
                      "ALTER TABLE results ADD ending TEXT;"
                      "ALTER TABLE results ADD bot INT;"
                      "ALTER TABLE results ADD laps INT;"
                      "ALTER TABLE results ADD best_lap_seconds REAL;"
                      "ALTER TABLE results ADD score REAL;"
                      "ALTER TABLE results ADD class TEXT;"
                      "ALTER TABLE results ADD board TEXT;"
                      "ALTER TABLE results ADD took_over_from TEXT;"
                      "ALTER TABLE results ADD took_over_seconds REAL;"
                      "UPDATE results AS result SET ending = " ENDING ", bot = " BOT
                      ", laps = " LAPS ", best_lap_seconds = " BEST_LAP ";"
                      "CREATE TABLE backlog(place INTEGER PRIMARY KEY, run_id TEXT);"
                      "INSERT INTO backlog(run_id) SELECT id FROM runs ORDER BY ended_at, key");
}

/* Should a writer migrate the file meanwhile, its own columns come first and keep the names. */
void migration_pretend(archive *store) {
    store->pretending = true;
    sql_script(store,
               "CREATE TEMP VIEW runs AS"
               " SELECT *, NULL AS outcome, 0 AS pruned, NULL AS bytes, NULL AS clock,"
               " NULL AS restored, NULL AS tuned, NULL AS label, NULL AS data, NULL AS board"
               " FROM main.runs;"
               "CREATE TEMP VIEW migrated_results AS"
               " SELECT *, " ENDING " AS ending, " BOT " AS bot, " LAPS " AS laps, " BEST_LAP
               " AS best_lap_seconds, NULL AS score, NULL AS class, NULL AS board,"
               " NULL AS took_over_from, NULL AS took_over_seconds FROM main.results AS result;"
               "CREATE TEMP VIEW results AS SELECT * FROM migrated_results");
}

const char *migration_results(const archive *store) {
    return store->pretending ? "migrated_results" : "main.results";
}
