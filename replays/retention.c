#include "replays/retention.h"

#include "replays/checkpoint.h"
#include "replays/tables.h"

#include <stdlib.h>
#include <strings.h>

#define MAX_AMOUNT 1e15

enum { SPARED_SECONDS = 3600, CUTS_AT_ONCE = 100 };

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

static bool retention_too_large(archive *store, const retention *keep) {
    static const char used[] = "SELECT (page_count - freelist_count) * page_size"
                               " FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    return keep->max_bytes && (uint64_t)sql_run(store, used, NULL, 0) > keep->max_bytes;
}

/* Returns the key of the oldest run that may go and had ended by `time`, or 0. */
static int64_t retention_oldest(archive *store, double time, camber_buffer *removed) {
    static const char query[] =
        "SELECT key, id FROM runs WHERE started_at <= " SQL_TIME("?1") " AND ended_at <= " SQL_TIME(
            "?1") " AND NOT (state = 'recording' AND lease_held(writer))"
                  " AND NOT EXISTS (SELECT 1 FROM marks WHERE run = key)"
                  " ORDER BY started_at LIMIT 1";
    sqlite3_stmt *row = SQL_QUERY(store, query, sql_real(time));
    if (!sql_next(store, row))
        return 0;
    int64_t key = sqlite3_column_int64(row, 0);
    if (removed) {
        char id[RUN_ID_SIZE];
        sql_get_text(row, 1, id, sizeof id);
        camber_put_text(removed, NULL, id);
    }
    sql_stop(row);
    return key;
}

static bool retention_commit(archive *store, bool freed, camber_error *error) {
    if (freed)
        sql_script(store, "PRAGMA incremental_vacuum");
    if (!sql_commit(store, error))
        return false;
    if (freed) /* The file shrinks once the log is merged into it, now or later. */
        checkpoint_run(store);
    return true;
}

int64_t retention_prune(archive *store, const retention *keep, int64_t max_runs, bool dry_run,
                        camber_buffer *removed, camber_error *error) {
    const double end_of_time = 2e11;
    int64_t count = 0;
    sql_begin(store);
    for (; count < max_runs; count++) {
        int64_t run = 0;
        if (keep->max_seconds > 0)
            run = retention_oldest(store, sql_now() - keep->max_seconds, removed);
        if (!run && retention_too_large(store, keep))
            run = retention_oldest(store, end_of_time, removed);
        if (!run)
            break;
        tables_remove_run(store, run);
    }
    if (dry_run) {
        sql_rollback(store);
        return sql_check(store, error) ? count : -1;
    }
    return retention_commit(store, count > 0, error) ? count : -1;
}

/* Moves a run's opening to its second keyframe, and with it the time from which a clip's is
 * reckoned. Returns false if no run has ticks to spare. */
static bool retention_cut_one(archive *store) {
    static const char query[] =
        "SELECT key, (SELECT min(tick) FROM keyframes WHERE run = key AND tick > first_tick) AS cut"
        " FROM runs WHERE state = 'recording' AND cut <= last_tick - ? * tick_rate"
        " AND NOT EXISTS (SELECT 1 FROM marks WHERE run = key) ORDER BY started_at LIMIT 1";
    static const char *const changes[] = {
        "DELETE FROM chunks WHERE run = ? AND from_tick < ?",
        "DELETE FROM keyframes WHERE run = ? AND tick < ?",
        "DELETE FROM gaps WHERE run = ? AND from_tick < ?",
        ("UPDATE runs SET first_tick = ?2, started_at = min(ended_at, strftime("
         "'%Y-%m-%dT%H:%M:%fZ', started_at, ((?2 - first_tick) / tick_rate) || ' seconds'))"
         " WHERE key = ?1")};
    sqlite3_stmt *row = SQL_QUERY(store, query, sql_int(SPARED_SECONDS));
    if (!sql_next(store, row))
        return false;
    int64_t key = sqlite3_column_int64(row, 0), tick = sqlite3_column_int64(row, 1);
    sql_stop(row);
    for (size_t i = 0; i < COUNT_OF(changes); i++)
        SQL_RUN(store, changes[i], sql_int(key), sql_int(tick));
    return true;
}

bool retention_cut(archive *store, const retention *keep, camber_error *error) {
    int cuts = 0;
    if (!retention_too_large(store, keep))
        return sql_check(store, error);
    sql_begin(store);
    while (cuts < CUTS_AT_ONCE && retention_too_large(store, keep) && retention_cut_one(store))
        cuts++;
    return retention_commit(store, cuts > 0, error);
}

bool retention_overtook(archive *store, const run_info *run) {
    sqlite3_stmt *row =
        SQL_QUERY(store, "SELECT first_tick FROM runs WHERE key = ?", sql_int(run->key));
    bool intact = sql_next(store, row) && sql_get_u64(row, 0) == run->first_tick;
    sql_stop(row);
    return sql_check(store, NULL) && !intact;
}
