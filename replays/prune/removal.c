#include "replays/prune/removal.h"

#include "replays/board/times.h"
#include "replays/store/checkpoint.h"

#include <inttypes.h>
#include <stdio.h>

#define STEP_SECONDS 0.01

enum {
    STEP_PAGES = 256, /* written to the log, beside those that are still in the cache */
    BATCH = 64,       /* rows or pages between two looks at those bounds */
    SPARING_BATCH = 2,
    SPARING_STEPS = 100, /* after which there may be room for the usual ones */
    PAUSE_MILLISECONDS = 2 * SQL_RETRY_MILLISECONDS + 1, /* in which a waiting writer gets in */
    READER_PATIENCE_SECONDS = 60,
    READER_POLL_MILLISECONDS = 100
};

/* ---- Steps ---- */

static int removal_batch(const removal *self) {
    return self->sparing_steps ? SPARING_BATCH : BATCH;
}

static int removal_pages_written(const removal *self, bool reset) {
    int pages, most;
    sqlite3_db_status(self->store->db, SQLITE_DBSTATUS_CACHE_WRITE, &pages, &most, reset);
    return pages;
}

/* The log cannot start afresh under a reader, such as a backup, so each step would add to it. */
static void removal_await_short_log(archive *store) {
    double end = sql_steady_now() + READER_PATIENCE_SECONDS;
    int code;
    while ((code = checkpoint_run(store)) != SQLITE_OK && checkpoint_is_due(store) &&
           sql_is_wanted(store) && !sql_failed(store)) {
        if (code != SQLITE_BUSY)
            sql_fail(store, CAMBER_ENVIRONMENT, "its -wal file cannot be merged into it: %s",
                     sqlite3_errstr(code));
        else if (sql_steady_now() > end)
            sql_fail(store, CAMBER_ENVIRONMENT, "another program has held it open for %d s",
                     READER_PATIENCE_SECONDS);
        sqlite3_sleep(READER_POLL_MILLISECONDS);
    }
}

static void removal_begin_step(removal *self) {
    if (self->stepping || sql_failed(self->store))
        return;
    removal_await_short_log(self->store);
    sqlite3_sleep(PAUSE_MILLISECONDS);
    sql_begin(self->store);
    self->stepping = !sql_failed(self->store);
    self->began = sql_steady_now();
    removal_pages_written(self, true);
}

void removal_rest(removal *self) {
    if (!self->stepping || !sql_commit(self->store, &self->store->failure))
        return;
    self->stepping = false;
    self->sparing_steps -= self->sparing_steps > 0;
    self->committed_runs = self->runs;
    self->committed_ids = self->ids ? self->ids->size : 0;
    sqlite3_sleep(PAUSE_MILLISECONDS);
}

static int64_t removal_free_pages(archive *store) {
    return sql_run(store, "PRAGMA freelist_count", NULL, 0);
}

/* Moves pages from the end of the file into the room that has been made. */
static void removal_end_batch(removal *self) {
    char vacuum[48];
    snprintf(vacuum, sizeof vacuum, "PRAGMA incremental_vacuum(%d)", removal_batch(self));
    sql_script(self->store, vacuum);
    if (self->sparing_steps || removal_pages_written(self, false) >= STEP_PAGES ||
        sql_steady_now() - self->began >= STEP_SECONDS)
        removal_rest(self);
}

/* Large rows free more pages than their batches move. An export's file cannot shrink. */
static void removal_shrink_file(removal *self) {
    enum { INCREMENTAL = 2 };
    bool shrinks = sql_run(self->store, "PRAGMA auto_vacuum", NULL, 0) == INCREMENTAL;
    while (shrinks && removal_free_pages(self->store)) {
        removal_begin_step(self);
        removal_end_batch(self);
    }
    removal_rest(self);
}

/* ---- Runs ---- */

static void removal_delete_rows(removal *self, const char *deletion, int64_t run) {
    while (!sql_failed(self->store)) {
        int batch = removal_batch(self);
        removal_begin_step(self);
        SQL_RUN(self->store, deletion, sql_int(run), sql_int(batch));
        if (sqlite3_changes(self->store->db) < batch)
            return;
        removal_end_batch(self);
    }
}

#define SOME_OF(table)                                                                             \
    "DELETE FROM " table " WHERE rowid IN (SELECT rowid FROM " table " WHERE run = ? LIMIT ?)"

/* Of a run that already counts as pruned. It keeps its scene until the rest has gone. */
static void removal_sweep(removal *self, int64_t run) {
    archive *store = self->store;
    removal_delete_rows(self, SOME_OF("marks"), run);
    removal_delete_rows(self, SOME_OF("keyframes"), run);
    removal_delete_rows(self, SOME_OF("chunks"), run);
    if (SQL_RUN(store,
                "SELECT EXISTS (SELECT 1 FROM results WHERE run = ?1)"
                " OR EXISTS (SELECT 1 FROM laps WHERE run = ?1)",
                sql_int(run)))
        tables_remove_frames(store, run);
    else
        tables_remove_run(store, run);
    removal_end_batch(self);
}

static void removal_sweep_leftovers(removal *self) {
    static const char query[] =
        "SELECT key FROM runs WHERE pruned = 1 AND scene_key IS NOT NULL LIMIT 1";
    for (int64_t run; (run = sql_run(self->store, query, NULL, 0));)
        removal_sweep(self, run);
}

void removal_prune(removal *self, int64_t run, int despite) {
    removal_begin_step(self);
    sqlite3_stmt *row = SQL_QUERY(self->store,
                                  "UPDATE runs SET pruned = 1 WHERE key = ?1 AND NOT pruned AND"
                                  " " REMOVAL_UNSPARED("?2") " RETURNING id",
                                  sql_int(run), sql_int(despite));
    if (!sql_next(self->store, row))
        return;
    char id[RUN_ID_SIZE];
    sql_get_text(row, 0, id, sizeof id);
    sql_stop(row);
    if (self->ids)
        camber_put_text(self->ids, NULL, id);
    self->runs++;
    removal_sweep(self, run);
}

int64_t removal_cut(removal *self, int64_t run, uint64_t tick) {
    static const char *const deletions[] = {"DELETE FROM chunks WHERE run = ? AND from_tick < ?",
                                            "DELETE FROM keyframes WHERE run = ? AND tick < ?",
                                            "DELETE FROM gaps WHERE run = ? AND from_tick < ?"};
    archive *store = self->store;
    removal_begin_step(self);
    if (!SQL_RUN(store,
                 "UPDATE runs SET first_tick = ?2, started_at = min(ended_at, strftime("
                 "'%Y-%m-%dT%H:%M:%fZ', started_at, ((?2 - first_tick) / tick_rate) || ' seconds'))"
                 " WHERE key = ?1 AND first_tick < ?2"
                 " AND " REMOVAL_UNSPARED("0") " RETURNING 1",
                 sql_int(run), sql_u64(tick)))
        return 0;
    int64_t freed = tables_used_bytes(store);
    for (size_t i = 0; i < COUNT_OF(deletions); i++)
        SQL_RUN(store, deletions[i], sql_int(run), sql_u64(tick));
    freed -= tables_used_bytes(store);
    SQL_RUN(store, "UPDATE runs SET bytes = max(bytes - ?, 0) WHERE key = ?", sql_int(freed),
            sql_int(run));
    removal_end_batch(self);
    return freed;
}

/* Returns whether to try again, which is then in smaller steps. */
static bool removal_recover(removal *self) {
    bool again =
        self->stepping && !self->sparing_steps && self->store->failure.status == CAMBER_ENVIRONMENT;
    sql_rollback(self->store);
    self->stepping = false;
    self->runs = self->committed_runs;
    if (self->ids)
        self->ids->size = self->committed_ids;
    self->sparing_steps = SPARING_STEPS;
    return again;
}

bool removal_run(removal *self, void (*choose)(void *context), void *context, camber_error *error) {
    archive *store = self->store;
    int changes = sqlite3_total_changes(store->db);
    self->committed_ids = self->ids ? self->ids->size : 0;
    do {
        sql_check(store, NULL);
        removal_sweep_leftovers(self);
        choose(context);
        removal_shrink_file(self);
    } while (sql_failed(store) && removal_recover(self));
    if (changes != sqlite3_total_changes(store->db))
        checkpoint_run(store); /* The file shrinks once the log is merged into it. */
    return sql_check(store, error);
}

/* ---- What a person asks for ---- */

static void removal_choose_nothing(void *context) {
    (void)context;
}

static bool removal_tidy(archive *store, camber_error *error) {
    return removal_run(&(removal){.store = store}, removal_choose_nothing, NULL, error);
}

bool removal_of_run(archive *store, const run_info *run, camber_error *error) {
    if (run->state == RUN_RECORDING)
        return error_set(error, CAMBER_INVALID, "run %s is still being recorded", run->id);
    sql_begin(store);
    times_remove_run(store, run->id);
    SQL_RUN(store, "DELETE FROM results WHERE run = ?", sql_int(run->key));
    SQL_RUN(store, "DELETE FROM laps WHERE run = ?", sql_int(run->key));
    if (!SQL_RUN(store, "UPDATE runs SET pruned = 1 WHERE key = ? RETURNING scene_key",
                 sql_int(run->key)))
        tables_remove_run(store, run->key); /* Its frames have gone before. */
    return sql_commit(store, error) && removal_tidy(store, error);
}

bool removal_of_marks(archive *store, const run_info *run, uint32_t mark, uint64_t *count,
                      camber_error *error) {
    SQL_RUN(store, "DELETE FROM marks WHERE run = ?1 AND ?2 IN (0, mark)", sql_int(run->key),
            sql_int(mark));
    *count = (uint64_t)sqlite3_changes(store->db);
    if (mark && !*count)
        sql_fail(store, CAMBER_INVALID, "run %s has no mark %" PRIu32, run->id, mark);
    return sql_check(store, error) && removal_tidy(store, error);
}
