#include "replays/store/catalog.h"

#include "replays/store/sql.h"

#include <inttypes.h>
#include <stdlib.h>

#define STATE "iif(state = 'recording' AND NOT lease_held(writer), 'interrupted', state)"
#define OUTCOME                                                                                    \
    "iif(" STATE " = 'recording', outcome, CASE outcome"                                           \
    " WHEN 'racing' THEN 'interrupted' WHEN 'waiting' THEN 'unstarted' ELSE outcome END)"
#define RUN_COLUMNS                                                                                \
    "key, id, room, scene, build, parent, parent_tick, seed, rules, seats, tick_rate, first_tick," \
    " last_tick, hash, " STATE ", pruned"

static void catalog_read_run(sqlite3_stmt *row, run_info *run) {
    char hash[17], state[16];
    int column = 0;
    run->key = sqlite3_column_int64(row, column++);
    sql_get_text(row, column++, run->id, sizeof run->id);
    sql_get_text(row, column++, run->room, sizeof run->room);
    sql_get_text(row, column++, run->scene, sizeof run->scene);
    sql_get_text(row, column++, run->build, sizeof run->build);
    sql_get_text(row, column++, run->parent, sizeof run->parent);
    run->parent_tick = sql_get_u64(row, column++);
    run->seed = sql_get_u64(row, column++);
    run->rules = (uint32_t)sql_get_u64(row, column++);
    run->seats = (uint32_t)sql_get_u64(row, column++);
    run->tick_rate = (uint32_t)sql_get_u64(row, column++);
    run->first_tick = sql_get_u64(row, column++);
    run->last_tick = sql_get_u64(row, column++);
    sql_get_text(row, column++, hash, sizeof hash);
    sql_get_text(row, column++, state, sizeof state);
    run->pruned = sqlite3_column_int(row, column);
    run->hash = strtoull(hash, NULL, 16);
    run->state = RUN_RECORDING;
    while (run->state != RUN_INTERRUPTED && strcmp(state, run_state_name(run->state)) != 0)
        run->state++;
}

static bool catalog_read(archive *store, sqlite3_stmt *row, run_info *run) {
    if (!sql_next(store, row))
        return false;
    catalog_read_run(row, run);
    sql_stop(row);
    return true;
}

bool catalog_find(archive *store, const char *id, run_info *run, camber_error *error) {
    static const char named[] = "SELECT " RUN_COLUMNS " FROM runs WHERE id = ?";
    static const char newest[] = "SELECT " RUN_COLUMNS " FROM runs WHERE NOT pruned"
                                 " ORDER BY started_at DESC, key DESC LIMIT 1";
    if (id && !catalog_read(store, SQL_QUERY(store, named, sql_text(id)), run))
        sql_fail(store, CAMBER_INVALID, "there is no run \"%s\"", id);
    if (!id && !catalog_read(store, sql_query(store, newest, NULL, 0), run))
        sql_fail(store, CAMBER_INVALID, "there are no runs in it, or none with frames");
    return sql_check(store, error);
}

/* A run's cursor is its start time, "_" and its id, so it keeps its place if the run is pruned. */
bool catalog_check_cursor(const char *text, camber_error *error) {
    size_t time = strlen("2026-03-14T09:26:53.589Z");
    return (strspn(text, "0123456789-:.TZ") == time && text[time] == '_') ||
           error_set(error, CAMBER_INVALID, "must be the `cursor` of a run, got \"%.64s\"", text);
}

#define SINCE SQL_TIME("?6")
#define UNTIL SQL_TIME("?7")
#define BEFORE "ifnull(substr(?12, 1, 24), 'never')"

/* The search, split at its spaces. */
#define WORDS                                                                                      \
    "words(word, rest) AS MATERIALIZED (SELECT '', lower(?13) || ' ' UNION ALL"                    \
    " SELECT substr(rest, 1, instr(rest, ' ') - 1), substr(rest, instr(rest, ' ') + 1)"            \
    " FROM words WHERE rest != '')"

#define HAS_EVERY_WORD                                                                             \
    "NOT EXISTS (SELECT 1 FROM words WHERE word != ''"                                             \
    " AND NOT instr(lower(printf('%s %s %s %s', id, room, scene, label)), word)"                   \
    " AND NOT EXISTS (SELECT 1 FROM drivers WHERE run = key AND instr(lower(name), word))"         \
    " AND NOT EXISTS (SELECT 1 FROM marks WHERE run = key AND instr(lower(note), word)))"

/* `leading` repeats one of the terms, in a form that can use an index. */
#define MATCH(leading)                                                                             \
    "WITH RECURSIVE " WORDS " SELECT key FROM runs WHERE " leading                                 \
    " AND (?2 IS NULL OR room = ?2)"                                                               \
    " AND (?3 IS NULL OR EXISTS (SELECT 1 FROM drivers WHERE run = key"                            \
    "  AND (instr(lower(name), lower(?3)) OR account = ?3)))"                                      \
    " AND (?4 IS NULL OR EXISTS (SELECT 1 FROM main.drivers WHERE run = key AND +account = ?4))"   \
    " AND (NOT ?5 OR EXISTS (SELECT 1 FROM marks WHERE run = key))"                                \
    " AND (?6 = 0 OR ended_at >= " SINCE " OR " STATE " = 'recording')"                            \
    " AND (?7 = 0 OR started_at <= " UNTIL ") AND NOT (?9 AND pruned)"                             \
    " AND (?10 IS NULL OR scene = ?10) AND (?11 IS NULL OR label = ?11)"                           \
    " AND (?13 IS NULL OR " HAS_EVERY_WORD ")"                                                     \
    " AND (?12 IS NULL OR started_at < " BEFORE                                                    \
    "  OR key < ifnull((SELECT key FROM runs WHERE id = substr(?12, 26)), 1 << 62))"               \
    " AND started_at <= " BEFORE " ORDER BY started_at DESC, key DESC LIMIT iif(?8, ?8, -1)"

static const char *catalog_choose_query(const catalog_filter *filter) {
    if (filter->run)
        return MATCH("id = ?1");
    if (filter->label)
        return MATCH("label = ?11");
    if (filter->room)
        return MATCH("room = ?2");
    return filter->account ? MATCH("key IN (SELECT run FROM main.drivers WHERE account = ?4)")
                           : MATCH("true");
}

/* The keys are gathered first, so that no query is open while a visit takes its time. */
static void catalog_match(archive *store, const catalog_filter *filter, camber_buffer *keys) {
    sqlite3_stmt *row =
        SQL_QUERY(store, catalog_choose_query(filter), sql_text(filter->run),
                  sql_text(filter->room), sql_text(filter->driver), sql_text(filter->account),
                  sql_int(filter->marked), sql_real(filter->since), sql_real(filter->until),
                  sql_int(filter->limit), sql_int(filter->playable), sql_text(filter->scene),
                  sql_text(filter->label), sql_text(filter->before), sql_text(filter->search));
    while (sql_next(store, row))
        camber_buffer_append(keys, &(int64_t){sqlite3_column_int64(row, 0)}, sizeof(int64_t));
    if (keys->failed)
        sql_fail_with_code(store, SQLITE_NOMEM);
}

bool catalog_each(archive *store, const catalog_filter *filter,
                  bool (*visit)(void *context, const run_info *run, camber_error *error),
                  void *context, camber_error *error) {
    camber_buffer keys = {0};
    catalog_match(store, filter, &keys);
    bool going = true;
    for (size_t i = keys.size / sizeof(int64_t); going && i-- > 0;) {
        run_info run;
        sqlite3_stmt *row = SQL_QUERY(store, "SELECT " RUN_COLUMNS " FROM runs WHERE key = ?",
                                      sql_int(((const int64_t *)(void *)keys.data)[i]));
        if (catalog_read(store, row, &run)) /* or it has just been pruned */
            going = visit(context, &run, error);
    }
    camber_buffer_free(&keys);
    return going && sql_check(store, error);
}

static void catalog_put_each(archive *store, sqlite3_stmt *row, const char *key,
                             camber_buffer *out) {
    size_t list = camber_open_list(out, key);
    while (sql_next(store, row)) {
        size_t map = camber_open_map(out, NULL);
        sql_put_columns(row, out);
        camber_close(out, map);
    }
    camber_close(out, list);
}

static void catalog_put_rows(archive *store, const char *query, int64_t run, const char *key,
                             camber_buffer *out) {
    catalog_put_each(store, SQL_QUERY(store, query, sql_int(run)), key, out);
}

/* While a race is on, only those who have finished have a place. If its writer died, the rest are
 * placed here, by their laps. */
void catalog_put_results(archive *store, int64_t run, bool over, camber_buffer *out) {
    static const char query[] =
        "SELECT ifnull(position, row_number() OVER (ORDER BY position NULLS LAST,"
        "  ending NOT IN ('racing', 'unfinished'), iif(ending = 'eliminated', tick, 0) DESC,"
        "  laps DESC, tick DESC, car)) AS position,"
        " car, driver AS name, account, bot AS \"bot?\", seconds IS NOT NULL AS \"finished?\","
        " seconds, laps, best_lap_seconds AS bestLapSeconds, score,"
        " iif(ending = 'racing', 'unfinished', ending) AS ending,"
        " class AS \"class~\", iif(took_over_seconds IS NULL, NULL,"
        "  json_object('from', took_over_from, 'seconds', took_over_seconds)) AS \"tookOver{~\""
        " FROM results WHERE run = ? AND (? OR position IS NOT NULL) ORDER BY 1, tick";
    sqlite3_stmt *row = SQL_QUERY(store, query, sql_int(run), sql_int(over));
    catalog_put_each(store, row, "results", out);
}

/* A person who joins a car that they have not left has taken another name, and goes by that. */
static void catalog_put_drivers(archive *store, int64_t run, camber_buffer *out) {
    size_t list = camber_open_list(out, "drivers");
    sqlite3_stmt *row = SQL_QUERY(
        store,
        "SELECT coalesce(nullif(name, ''), account, car) AS who FROM drivers AS own"
        " WHERE run = ? AND change != 'left' AND (bot OR (SELECT change = 'joined' AND NOT bot"
        "  FROM drivers WHERE run = own.run AND car = own.car AND sequence > own.sequence"
        "  AND change IN ('joined', 'left') ORDER BY sequence LIMIT 1) IS NOT 1)"
        " GROUP BY who ORDER BY min(sequence)",
        sql_int(run));
    while (sql_next(store, row)) {
        char name[RUN_NAME_SIZE];
        sql_get_text(row, 0, name, sizeof name);
        camber_put_text(out, NULL, name);
    }
    camber_close(out, list);
}

#define PROGRESS STATE " AS state, " OUTCOME " AS outcome, pruned AS \"pruned?\""

static const char catalog_run_query[] =
    "SELECT id AS run, started_at AS startedAt,"
    " iif(" STATE " = 'recording', NULL, ended_at) AS endedAt, room, scene, seed, rules, build,"
    " seats, tick_rate AS tickRate, parent, parent_tick AS parentTick, first_tick AS \"from\","
    " last_tick AS \"to\", last_tick - first_tick AS ticks, hash, " PROGRESS ","
    " clock, restored AS \"restored?\", tuned AS \"tuned?\", label, data AS \"data{\", board,"
    " started_at || '_' || id AS cursor FROM runs WHERE key = ?";

/* The run's own query stays open until the rest is read, so that all is of one moment, whatever
 * is stored or pruned meanwhile. False if the run has gone. */
static bool catalog_put_run(archive *store, const run_info *run, camber_buffer *out) {
    sqlite3_stmt *row = SQL_QUERY(store, catalog_run_query, sql_int(run->key));
    if (!sql_next(store, row))
        return false;
    size_t map = camber_open_map(out, NULL);
    sql_put_columns(row, out);
    catalog_put_drivers(store, run->key, out);
    catalog_put_rows(store,
                     "SELECT mark, tick, car, driver, note, length(state) AS stateBytes FROM marks"
                     " WHERE run = ? ORDER BY mark",
                     run->key, "marks", out);
    catalog_put_rows(store,
                     "SELECT from_tick AS \"from\", to_tick AS \"to\" FROM gaps WHERE run = ?"
                     " ORDER BY from_tick",
                     run->key, "gaps", out);
    catalog_put_results(store, run->key, run->state != RUN_RECORDING, out);
    camber_close(out, map);
    sql_stop(row);
    return true;
}

static bool catalog_check(archive *store, const camber_buffer *out, camber_error *error) {
    return sql_check(store, error) && (!out->failed || error_no_memory(error));
}

static void catalog_fail_gone(archive *store, const run_info *run) {
    sql_fail(store, CAMBER_INVALID, "there is no run \"%s\"", run->id);
}

bool catalog_describe(archive *store, const run_info *run, camber_buffer *out,
                      camber_error *error) {
    if (!catalog_put_run(store, run, out))
        catalog_fail_gone(store, run);
    return catalog_check(store, out, error);
}

typedef struct catalog_listing {
    archive *store;
    camber_buffer *out;
} catalog_listing;

static bool catalog_list_one(void *context, const run_info *run, camber_error *error) {
    const catalog_listing *listing = context;
    catalog_put_run(listing->store, run, listing->out);
    return catalog_check(listing->store, listing->out, error);
}

bool catalog_describe_each(archive *store, const catalog_filter *filter, camber_buffer *out,
                           camber_error *error) {
    return catalog_each(store, filter, catalog_list_one, &(catalog_listing){store, out}, error);
}

bool catalog_list(archive *store, const catalog_filter *filter, camber_buffer *out,
                  camber_error *error) {
    size_t list = camber_open_list(out, NULL);
    bool listed = catalog_describe_each(store, filter, out, error);
    camber_close(out, list);
    return listed && (!out->failed || error_no_memory(error));
}

bool catalog_results(archive *store, const run_info *run, camber_buffer *out, camber_error *error) {
    sqlite3_stmt *row = SQL_QUERY(store, "SELECT id AS run, " PROGRESS " FROM runs WHERE key = ?",
                                  sql_int(run->key));
    if (!sql_next(store, row)) {
        catalog_fail_gone(store, run);
        return sql_check(store, error);
    }
    size_t map = camber_open_map(out, NULL);
    sql_put_columns(row, out);
    catalog_put_results(store, run->key, run->state != RUN_RECORDING, out);
    catalog_put_rows(store,
                     "SELECT car, driver AS name, account, lap, tick, seconds FROM laps"
                     " WHERE run = ? ORDER BY tick, car",
                     run->key, "laps", out);
    camber_close(out, map);
    sql_stop(row);
    return catalog_check(store, out, error);
}

bool catalog_drivers(archive *store, const run_info *run, camber_buffer *out, camber_error *error) {
    catalog_put_rows(store,
                     "SELECT tick, car, change, name, account, bot AS \"bot?\" FROM drivers"
                     " WHERE run = ? ORDER BY sequence",
                     run->key, NULL, out);
    return catalog_check(store, out, error);
}

void catalog_close_orphans(archive *store, void (*closed)(archive *store, int64_t run)) {
    sqlite3_stmt *row = sql_query(store,
                                  "SELECT key FROM runs WHERE state = 'recording'"
                                  " AND NOT lease_held(writer) ORDER BY ended_at, key",
                                  NULL, 0);
    while (sql_next(store, row)) { /* They have been sorted, so changes do not disturb it. */
        sql_value run = sql_of_column(row, 0);
        SQL_RUN(store,
                "UPDATE results SET ending = 'unfinished' WHERE ending = 'racing' AND run = ?",
                run);
        SQL_RUN(store,
                "UPDATE runs SET outcome = " OUTCOME ", state = 'interrupted', writer = NULL"
                " WHERE key = ?",
                run);
        closed(store, run.integer);
    }
}

bool catalog_drove(archive *store, const run_info *run, const char *account, bool *drove,
                   camber_error *error) {
    *drove = SQL_RUN(store, "SELECT 1 FROM drivers WHERE run = ? AND account = ? LIMIT 1",
                     sql_int(run->key), sql_text(account));
    return sql_check(store, error);
}

bool catalog_seat_at(archive *store, const run_info *run, const char *car, uint64_t tick,
                     catalog_seat *seat, camber_error *error) {
    *seat = (catalog_seat){.until = UINT64_MAX};
    sqlite3_stmt *row = SQL_QUERY(store,
                                  "SELECT tick, change = 'left', change = 'disconnected', name, bot"
                                  " FROM drivers WHERE run = ? AND car = ? ORDER BY sequence",
                                  sql_int(run->key), sql_text(car));
    while (sql_next(store, row) && sql_get_u64(row, 0) <= tick) {
        seat->disconnected = sqlite3_column_int(row, 2);
        seat->held = !sqlite3_column_int(row, 1);
        seat->bot = sqlite3_column_int(row, 4);
        if (!seat->held)
            seat->driver[0] = '\0';
        else if (!seat->disconnected)
            sql_get_text(row, 3, seat->driver, sizeof seat->driver);
    }
    if (sqlite3_stmt_busy(row))
        seat->until = sql_get_u64(row, 0);
    sql_stop(row);
    return sql_check(store, error);
}

bool catalog_mark(archive *store, const run_info *run, uint32_t mark, uint64_t *tick,
                  camber_buffer *state, camber_error *error) {
    sqlite3_stmt *row = SQL_QUERY(store, "SELECT tick, state FROM marks WHERE run = ? AND mark = ?",
                                  sql_int(run->key), sql_int(mark));
    if (!sql_next(store, row)) {
        sql_fail(store, CAMBER_INVALID, "run %s has no mark %" PRIu32, run->id, mark);
        return sql_check(store, error);
    }
    *tick = sql_get_u64(row, 0);
    sql_value upload = sql_of_column(row, 1);
    if (state && upload.type != SQLITE_BLOB)
        sql_fail(store, CAMBER_INVALID, "mark %" PRIu32 " of run %s has no uploaded state", mark,
                 run->id);
    else if (state)
        camber_buffer_append(state, upload.bytes, upload.size);
    sql_stop(row);
    return sql_check(store, error) && (!state || !state->failed || error_no_memory(error));
}
