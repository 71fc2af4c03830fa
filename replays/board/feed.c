#include "replays/board/feed.h"

#include "replays/board/times.h"
#include "replays/store/catalog.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { FEED_PAGE_BYTES = 1 << 20, FEED_NUMBER_DIGITS = 18, FEED_TIME_SIZE = 32 };

bool feed_append(archive *store, int64_t run) {
    return SQL_RUN(store,
                   "INSERT OR IGNORE INTO matches(run_id, ended_at)"
                   " SELECT id, ended_at FROM runs WHERE key = ? RETURNING 1",
                   sql_int(run));
}

/* A row's best lap is one that its driver drove all of. */
static void feed_enter_times(archive *store, int64_t run) {
#define COUNTS " WHERE results.run = ?1 AND board IS NOT NULL AND NOT bot"
    static const char query[] =
        "SELECT board, class, car, results.driver, results.account, lap, laps.seconds,"
        " min(laps.tick) FROM results CROSS JOIN laps USING (run, car)" COUNTS
        " AND laps.seconds = best_lap_seconds AND laps.driver IS results.driver"
        " AND laps.account IS results.account GROUP BY results.tick, car"
        " UNION ALL SELECT board, class, car, driver, account, NULL, seconds, tick"
        " FROM results" COUNTS " AND seconds IS NOT NULL AND took_over_seconds IS NULL";
    sqlite3_stmt *fair = SQL_QUERY(store,
                                   "SELECT ended_at FROM runs WHERE key = ?"
                                   " AND clock = 'realtime' AND NOT restored AND NOT tuned",
                                   sql_int(run));
    if (!sql_next(store, fair))
        return;
    char ended_at[FEED_TIME_SIZE];
    sql_get_text(fair, 0, ended_at, sizeof ended_at);
    sql_stop(fair);
    times_enter(store, run, ended_at, SQL_QUERY(store, query, sql_int(run)));
}

void feed_offer(archive *store, int64_t run) {
    if (SQL_RUN(store,
                "SELECT 1 FROM runs WHERE key = ? AND clock IS NOT NULL"
                " AND outcome NOT IN ('waiting', 'unstarted')"
                " AND (outcome != 'racing' OR state != 'recording')"
                " AND EXISTS (SELECT 1 FROM results WHERE run = key)",
                sql_int(run)) &&
        feed_append(store, run))
        feed_enter_times(store, run);
}

uint64_t feed_newest(archive *store) {
    return (uint64_t)sql_run(store, "SELECT max(number) FROM matches", NULL, 0);
}

bool feed_parse_cursor(const char *text, feed_cursor *cursor, camber_error *error) {
    size_t digits = strspn(text, "0123456789");
    *cursor = (feed_cursor){0};
    if (!text[0] || strcmp(text, "0") == 0)
        return true;
    if (!digits || digits > FEED_NUMBER_DIGITS || text[digits] != '.' || text[0] == '0' ||
        strlen(text + digits + 1) >= sizeof cursor->run)
        return error_set(error, CAMBER_INVALID,
                         "must be a cursor that the feed gave, or 0 for its start, got \"%.64s\"",
                         text);
    cursor->number = strtoull(text, NULL, 10);
    run_copy_name(cursor->run, sizeof cursor->run, text + digits + 1);
    return true;
}

static void feed_put_cursor(const feed_cursor *cursor, const char *key, camber_buffer *out) {
    char text[FEED_NUMBER_DIGITS + RUN_ID_SIZE + 4] = "0";
    if (cursor->number)
        snprintf(text, sizeof text, "%" PRIu64 ".%s", cursor->number, cursor->run);
    camber_put_text(out, key, text);
}

/* A run that a person has removed is passed over. */
static void feed_put_match(archive *store, const feed_cursor *cursor, camber_buffer *out) {
    static const char query[] =
        "SELECT id AS run, room, scene, seed, rules, clock, board, label, data AS \"data{\","
        " tuned AS \"tuned?\", restored AS \"restored?\", started_at AS startedAt,"
        " matches.ended_at AS endedAt, iif(outcome = 'racing', 'interrupted', outcome) AS outcome"
        " FROM matches CROSS JOIN runs ON id = run_id WHERE number = ?"
        " AND EXISTS (SELECT 1 FROM results WHERE run = key)";
    sqlite3_stmt *row = SQL_QUERY(store, query, sql_u64(cursor->number));
    if (!sql_next(store, row))
        return;
    size_t map = camber_open_map(out, NULL);
    feed_put_cursor(cursor, "cursor", out);
    sql_put_columns(row, out);
    sql_stop(row);
    int64_t run = SQL_RUN(store, "SELECT key FROM runs WHERE id = ?", sql_text(cursor->run));
    catalog_put_results(store, run, true, out);
    camber_close(out, map);
}

bool feed_read(archive *store, feed_cursor *cursor, uint32_t limit, camber_buffer *out,
               camber_error *error) {
    if (cursor->number && !SQL_RUN(store, "SELECT 1 FROM matches WHERE number = ? AND run_id = ?",
                                   sql_u64(cursor->number), sql_text(cursor->run)))
        sql_fail(store, CAMBER_INVALID,
                 "after: the cursor is from another database, or from past the end of a backup; "
                 "read this one from 0");
    sqlite3_stmt *row =
        SQL_QUERY(store, "SELECT number, run_id FROM matches WHERE number > ? ORDER BY number",
                  sql_u64(cursor->number));
    size_t list = camber_open_list(out, "matches");
    bool more;
    for (uint32_t count = 0;
         (more = sql_next(store, row)) && count < limit && out->size < FEED_PAGE_BYTES; count++) {
        cursor->number = sql_get_u64(row, 0);
        sql_get_text(row, 1, cursor->run, sizeof cursor->run);
        feed_put_match(store, cursor, out);
    }
    sql_stop(row);
    camber_close(out, list);
    feed_put_cursor(cursor, "next", out);
    camber_put_bool(out, "more", more);
    return sql_check(store, error) && (!out->failed || error_no_memory(error));
}
