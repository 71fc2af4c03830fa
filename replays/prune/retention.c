#include "replays/prune/retention.h"

#include "replays/prune/removal.h"

#include <stdlib.h>
#include <strings.h>

#define MAX_AMOUNT 1e15

#define END_OF_TIME 2e11

enum {
    RECENT_SECONDS = 86400,
    UNCUT_SECONDS = 3600,
    EMPTY_FILE_BYTES = 132 << 10,  /* what the tables take with nothing in them */
    RECORD_BYTES = 1000000000,     /* that records past the age may take, where no size is given */
    LEAST_RECORD_BYTES = 16000000, /* that they may take, however small the size */
    TIME_SIZE = 32
};

static const struct retention_unit {
    const char *name;
    double seconds, bytes;
} units[] = {{"s", 1, 0},        {"m", 60, 0},      {"h", 3600, 0},     {"d", 86400, 0},
             {"w", 604800, 0},   {"B", 0, 1},       {"kB", 0, 1e3},     {"MB", 0, 1e6},
             {"GB", 0, 1e9},     {"TB", 0, 1e12},   {"KiB", 0, 0x1p10}, {"MiB", 0, 0x1p20},
             {"GiB", 0, 0x1p30}, {"TiB", 0, 0x1p40}};

/* Sizes may be in either case. Ages may not, since "500M" is no number of minutes. */
static bool retention_parse_part(const char *text, size_t length, retention *keep) {
    char *end;
    double amount = strtod(text, &end);
    size_t rest = length - (size_t)(end - text);
    if (end > text + length || !(amount > 0))
        return false;
    for (const struct retention_unit *unit = units; unit < units + COUNT_OF(units); unit++) {
        if (strlen(unit->name) != rest || amount * (unit->seconds + unit->bytes) > MAX_AMOUNT)
            continue;
        if (unit->seconds > 0 && keep->max_seconds == 0 && strncmp(end, unit->name, rest) == 0)
            return (keep->max_seconds = amount * unit->seconds) > 0;
        if (unit->bytes > 0 && !keep->max_bytes && strncasecmp(end, unit->name, rest) == 0)
            return (keep->max_bytes = (uint64_t)(amount * unit->bytes)) > 0;
    }
    return false;
}

bool retention_parse(const char *text, retention *keep, camber_error *error) {
    *keep = (retention){0};
    size_t first = strcspn(text, ",");
    if (retention_parse_part(text, first, keep) &&
        (!text[first] || retention_parse_part(text + first + 1, strlen(text + first + 1), keep)))
        return true;
    return error_set(error, CAMBER_INVALID,
                     "must be an age such as 7d, a size such as 500MB, or both as in 7d,500MB, "
                     "got \"%s\"",
                     text);
}

/* ---- Choosing what goes ---- */

/* The runs that pruning may take from, sooner or later. ?1 is as removal_prune's `despite`. */
#define PRUNABLE                                                                                   \
    " FROM runs WHERE pruned = 0 AND scene_key IS NOT NULL"                                        \
    " AND " REMOVAL_UNSPARED("?1")

#define AFTER SQL_TIME("?2")
#define UNTIL SQL_TIME("?3")

typedef struct chooser {
    retention_pass *pass;
    removal removal;
    int despite;
    int64_t imagined_bytes; /* that a dry run would have freed */
    int64_t prunable_bytes; /* of the runs that are left; known once recent ones are at stake */
} chooser;

typedef struct candidate {
    int64_t key, bytes;
    char id[RUN_ID_SIZE], started_at[TIME_SIZE];
} candidate;

static int64_t retention_excess(const chooser *self) {
    int64_t bound = (int64_t)self->pass->keep.max_bytes;
    int64_t used = bound ? tables_used_bytes(self->removal.store) - self->imagined_bytes : 0;
    return used > bound ? used - bound : 0;
}

static bool retention_always(const chooser *self) {
    (void)self;
    return true;
}

static bool retention_too_large(const chooser *self) {
    return retention_excess(self) > 0;
}

/* Whether the file would be too large even without its spared runs and its results. */
static bool retention_crowded(const chooser *self) {
    return self->prunable_bytes + EMPTY_FILE_BYTES > (int64_t)self->pass->keep.max_bytes &&
           retention_too_large(self);
}

static void retention_weigh(chooser *self, double ended_after) {
    static const char query[] = "SELECT total(" TABLES_RUN_BYTES ")" PRUNABLE
                                " AND (ended_at > " AFTER " OR " TABLES_IS_LIVE ")";
    removal_rest(&self->removal);
    self->prunable_bytes =
        SQL_RUN(self->removal.store, query, sql_int(self->despite), sql_real(ended_after));
}

/* Moves on to the run that started next, of those that ended between two times. Its bytes may take
 * long to measure, so they are 0 unless they matter. */
static bool retention_next(const chooser *self, double after, double until, candidate *run) {
    static const char query[] =
        "SELECT key, iif(?6, " TABLES_RUN_BYTES ", 0), id, started_at" PRUNABLE
        " AND NOT " TABLES_IS_LIVE " AND (started_at, key) > (?4, ?5) AND started_at <= " UNTIL
        " AND ended_at > " AFTER " AND ended_at <= " UNTIL " ORDER BY started_at, key LIMIT 1";
    candidate last = *run;
    sqlite3_stmt *row =
        SQL_QUERY(self->removal.store, query, sql_int(self->despite), sql_real(after),
                  sql_real(until), sql_text(last.started_at), sql_int(last.key),
                  sql_int(self->pass->dry_run || self->prunable_bytes > 0));
    if (!sql_next(self->removal.store, row))
        return false;
    run->key = sqlite3_column_int64(row, 0);
    run->bytes = sqlite3_column_int64(row, 1);
    sql_get_text(row, 2, run->id, sizeof run->id);
    sql_get_text(row, 3, run->started_at, sizeof run->started_at);
    sql_stop(row);
    return run->key != last.key;
}

static void retention_prune_while(chooser *self, bool (*needed)(const chooser *), double after,
                                  double until) {
    removal_rest(&self->removal);
    for (candidate run = {0}; needed(self) && retention_next(self, after, until, &run);) {
        self->prunable_bytes -= run.bytes;
        if (!self->pass->dry_run) {
            removal_prune(&self->removal, run.key, self->despite);
            continue;
        }
        self->imagined_bytes += run.bytes;
        self->removal.runs++;
        if (self->pass->ids)
            camber_put_text(self->pass->ids, NULL, run.id);
    }
}

/* Moves the openings of live runs to their second keyframes, but spares their last seconds. */
static void retention_cut_while(chooser *self, bool (*needed)(const chooser *),
                                int spared_seconds) {
    static const char query[] =
        "SELECT key, (SELECT min(tick) FROM keyframes WHERE run = key AND tick > first_tick)"
        " AS cut" PRUNABLE " AND " TABLES_IS_LIVE " AND cut <= last_tick - ?2 * tick_rate"
        " ORDER BY started_at LIMIT 1";
    archive *store = self->removal.store;
    while (self->pass->cuts && needed(self)) {
        removal_rest(&self->removal);
        sqlite3_stmt *row = SQL_QUERY(store, query, sql_int(false), sql_int(spared_seconds));
        if (!sql_next(store, row))
            return;
        int64_t key = sqlite3_column_int64(row, 0);
        uint64_t tick = sql_get_u64(row, 1);
        sql_stop(row);
        self->prunable_bytes -= removal_cut(&self->removal, key, tick);
    }
}

static void retention_find_surplus(chooser *self, double expired) {
    double half = (double)self->pass->keep.max_bytes / 2, began = sql_steady_now();
    removal_rest(&self->removal);
    if (half > 0)
        surplus_find(self->removal.store, (int64_t)real_max(half, LEAST_RECORD_BYTES), END_OF_TIME);
    else
        surplus_find(self->removal.store, RECORD_BYTES, expired);
    self->pass->ranking_seconds = sql_steady_now() - began;
}

static void retention_choose(void *context) {
    chooser *self = context;
    double now = sql_now(), max_seconds = self->pass->keep.max_seconds;
    double expired = max_seconds > 0 ? real_max(now - max_seconds, 0) : 0;
    double old = real_max(now - RECENT_SECONDS, expired);
    retention_find_surplus(self, expired);
    retention_prune_while(self, retention_always, 0, expired);
    retention_prune_while(self, retention_too_large, expired, old);
    retention_cut_while(self, retention_too_large, RECENT_SECONDS);
    if (retention_too_large(self)) {
        retention_weigh(self, old);
        retention_prune_while(self, retention_crowded, old, END_OF_TIME);
        retention_cut_while(self, retention_crowded, UNCUT_SECONDS);
    }
    self->pass->excess_bytes = (uint64_t)retention_excess(self);
}

bool retention_prune(archive *store, retention_pass *pass, camber_error *error) {
    chooser self = {.pass = pass, .removal = {.store = store, .ids = pass->ids}};
    self.despite = (pass->marked_too ? REMOVAL_DESPITE_MARKS : 0) |
                   (pass->records_too ? REMOVAL_DESPITE_RECORDS : 0);
    if (pass->dry_run)
        retention_choose(&self);
    bool done = pass->dry_run ? sql_check(store, error)
                              : removal_run(&self.removal, retention_choose, &self, error);
    pass->runs = self.removal.runs;
    if (!done)
        pass->excess_bytes = 0;
    return done;
}

bool retention_overtook(archive *store, const run_info *run) {
    sqlite3_stmt *row = SQL_QUERY(store, "SELECT first_tick FROM runs WHERE key = ? AND NOT pruned",
                                  sql_int(run->key));
    bool intact = sql_next(store, row) && sql_get_u64(row, 0) == run->first_tick;
    sql_stop(row);
    return sql_check(store, NULL) && !intact;
}
