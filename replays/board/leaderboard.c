#include "replays/board/leaderboard.h"

#include "replays/board/span.h"
#include "replays/board/times.h"
#include "replays/store/tables.h"

#include <math.h>

#define ORDER " ORDER BY seconds, set_at, key"
#define RECORDS " FROM times INDEXED BY times_by_rank WHERE board_key = ?1 AND " TABLES_IS_RECORD

/* The records of all time are read from their index, and the bests of a span from memory. */
typedef struct leaderboard {
    archive *store;
    const leaderboard_query *asked;
    int64_t key, since, until;
    bool has_span;
    span bests;
    int64_t own_time; /* the key of the row of `me`, or 0 */
    uint64_t own_rank;
} leaderboard;

static uint64_t leaderboard_count(const leaderboard *self) {
    return self->has_span
               ? self->bests.count
               : (uint64_t)SQL_RUN(self->store, "SELECT count(*)" RECORDS, sql_int(self->key));
}

static uint64_t leaderboard_count_ahead(const leaderboard *self, span_time time) {
    static const char query[] = "SELECT count(*)" RECORDS " AND (seconds, set_at, key) < (?, ?, ?)";
    return self->has_span
               ? span_count_ahead(&self->bests, time)
               : (uint64_t)SQL_RUN(self->store, query, sql_int(self->key), sql_real(time.seconds),
                                   sql_int(time.set_at), sql_int(time.key));
}

static void leaderboard_find_me(leaderboard *self) {
    static const char query[] =
        "SELECT seconds, set_at, key FROM times INDEXED BY times_by_driver WHERE board_key = ?1"
        " AND who = " TIMES_WHO("?4", "?5") " AND set_at >= ?2 AND set_at < ?3" ORDER " LIMIT 1";
    sqlite3_stmt *row = SQL_QUERY(self->store, query, sql_int(self->key), sql_int(self->since),
                                  sql_int(self->until), sql_text(self->asked->account),
                                  sql_text(self->asked->name));
    if (!sql_next(self->store, row))
        return;
    span_time own = {sqlite3_column_double(row, 0), sqlite3_column_int64(row, 1),
                     sqlite3_column_int64(row, 2)};
    sql_stop(row);
    self->own_time = own.key;
    self->own_rank = leaderboard_count_ahead(self, own) + 1;
}

static void leaderboard_put_entry(const leaderboard *self, const char *key, int64_t time,
                                  uint64_t rank, camber_buffer *out) {
    static const char query[] =
        "SELECT ?2 AS rank, driver AS name, iif(?3, account, NULL) AS account, seconds,"
        " " SQL_TIME("set_at / 1000.0") " AS setAt, run_id AS run, car, lap, from_tick AS \"from\","
                                        " to_tick AS \"to\", NOT EXISTS (SELECT 1 FROM runs WHERE "
                                        "id = run_id AND NOT pruned"
                                        "  AND first_tick <= from_tick) AS \"pruned?\", run_id || "
                                        "'.' || key AS entry"
                                        " FROM times WHERE key = ?1";
    sqlite3_stmt *row = SQL_QUERY(self->store, query, sql_int(time), sql_u64(rank),
                                  sql_int(self->asked->shows_accounts || time == self->own_time));
    if (!sql_next(self->store, row)) {
        camber_put_null(out, key);
        return;
    }
    size_t map = camber_open_map(out, key);
    sql_put_columns(row, out);
    camber_close(out, map);
    sql_stop(row);
}

static void leaderboard_put_entries(leaderboard *self, uint64_t first, uint64_t end,
                                    camber_buffer *out) {
    if (self->has_span) {
        const span_time *page = span_page(&self->bests, first, end);
        for (uint64_t place = first; place < end; place++)
            leaderboard_put_entry(self, NULL, page[place - first].key, place + 1, out);
        return;
    }
    sqlite3_stmt *row = SQL_QUERY(self->store, "SELECT key" RECORDS ORDER " LIMIT ? OFFSET ?",
                                  sql_int(self->key), sql_u64(end - first), sql_u64(first));
    while (sql_next(self->store, row))
        leaderboard_put_entry(self, NULL, sqlite3_column_int64(row, 0), ++first, out);
}

static void leaderboard_put_page(leaderboard *self, camber_buffer *out) {
    const leaderboard_query *asked = self->asked;
    uint64_t total = leaderboard_count(self);
    uint64_t offset = asked->offset;
    if (asked->around) {
        double middle = (double)self->own_rank - 1 - floor((double)(asked->limit - 1) / 2);
        offset = (uint64_t)real_max(real_min(middle, (double)total - (double)asked->limit), 0);
    }
    camber_put_number(out, "total", (double)total);
    camber_put_number(out, "offset", (double)offset);
    size_t list = camber_open_list(out, "entries");
    if (offset < total)
        leaderboard_put_entries(self, offset,
                                total - offset > asked->limit ? offset + asked->limit : total, out);
    camber_close(out, list);
}

static void leaderboard_put_classes(const leaderboard *self, camber_buffer *out) {
    size_t list = camber_open_list(out, "classes");
    sqlite3_stmt *row = SQL_QUERY(self->store,
                                  "SELECT class FROM boards WHERE board = ? AND kind = ? AND EXISTS"
                                  " (SELECT 1 FROM times WHERE board_key = boards.key) ORDER BY 1",
                                  sql_text(self->asked->board), sql_text(self->asked->kind));
    while (sql_next(self->store, row)) {
        char name[CAMBER_MAX_ID_BYTES + 1];
        sql_get_text(row, 0, name, sizeof name);
        camber_put_text(out, NULL, name);
    }
    camber_close(out, list);
}

bool leaderboard_read(archive *store, const leaderboard_query *asked, camber_buffer *out,
                      camber_error *error) {
    leaderboard self = {.store = store,
                        .asked = asked,
                        .has_span = asked->since > 0 || asked->until > 0,
                        .since = llround(asked->since * 1000),
                        .until = asked->until > 0 ? llround(asked->until * 1000) : INT64_MAX};
    sql_script(store, "BEGIN");
    self.key = SQL_RUN(store, "SELECT key FROM boards WHERE board = ? AND kind = ? AND class = ?",
                       sql_text(asked->board), sql_text(asked->kind), sql_text(asked->class_name));
    if (self.has_span)
        self.bests = span_gather(store, self.key, self.since, self.until);
    camber_put_text(out, "board", asked->board);
    camber_put_text(out, "class", asked->class_name);
    camber_put_text(out, "by", asked->kind);
    leaderboard_put_classes(&self, out);
    leaderboard_find_me(&self);
    leaderboard_put_page(&self, out);
    leaderboard_put_entry(&self, "me", self.own_time, self.own_rank, out);
    camber_buffer_free(&self.bests.times);
    sql_rollback(store);
    return sql_check(store, error) && (!out->failed || error_no_memory(error));
}
