#include "replays/transfer/export.h"

#include "replays/store/catalog.h"
#include "replays/transfer/transfer.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

bool export_range_of_mark(archive *store, const run_info *run, uint32_t mark, export_range *range,
                          camber_error *error) {
    uint64_t tick, before = (uint64_t)EXPORT_SECONDS_BEFORE_MARK * run->tick_rate;
    if (!catalog_mark(store, run, mark, &tick, NULL, error))
        return false;
    tick = tick < run->first_tick ? run->first_tick : tick > run->last_tick ? run->last_tick : tick;
    *range = (export_range){tick > before ? tick - before : 0,
                            tick + (uint64_t)EXPORT_SECONDS_AFTER_MARK * run->tick_rate};
    return true;
}

bool export_range_clamp(const run_info *run, export_range *range, camber_error *error) {
    if (!run_check_frames(run, error))
        return false;
    if (range->from > range->to)
        return error_set(error, CAMBER_INVALID,
                         "the ticks asked for end at %" PRIu64 ", before they start at %" PRIu64,
                         range->to, range->from);
    if (range->from > run->last_tick || range->to < run->first_tick)
        return error_set(error, CAMBER_INVALID,
                         "run %s has ticks %" PRIu64 " to %" PRIu64 ", and none of those asked for",
                         run->id, run->first_tick, run->last_tick);
    range->from = range->from > run->first_tick ? range->from : run->first_tick;
    range->to = range->to < run->last_tick ? range->to : run->last_tick;
    return true;
}

static bool export_fill(archive *store, const run_info *run, export_range range, archive *target,
                        size_t max_bytes, camber_error *error) {
    if (!export_range_clamp(run, &range, error))
        return false;
    transfer job = {store, target, run, run->id, range.from, range.to, max_bytes};
    sql_begin(target);
    return transfer_run(&job, error) && sql_commit(target, error);
}

bool export_to_bytes(archive *store, const run_info *run, export_range range, size_t max_bytes,
                     camber_buffer *out, camber_error *error) {
    archive *target = archive_create_compact(NULL, error);
    bool done = target && export_fill(store, run, range, target, max_bytes, error);
    if (done) {
        sqlite3_int64 size;
        unsigned char *bytes = sqlite3_serialize(target->db, "main", &size, 0);
        if (bytes)
            camber_buffer_append(out, bytes, (size_t)size);
        done = (bytes && !out->failed) || error_no_memory(error);
        sqlite3_free(bytes);
    }
    archive_close(target);
    return done;
}

static bool export_is_one(const char *path) {
    archive *old = archive_open(path, NULL);
    bool one = old && SQL_RUN(old,
                              "SELECT page_size = ? AND journal_mode != 'wal'"
                              " AND (SELECT count(*) FROM runs) <= 1"
                              " FROM pragma_page_size, pragma_journal_mode",
                              sql_int(ARCHIVE_COMPACT_PAGE_BYTES));
    archive_close(old);
    return one;
}

/* An export may replace an earlier one, but no other database: least of all one that is newer,
 * damaged or locked, and so cannot say what it holds. */
static bool export_may_replace(archive *store, const char *path, camber_error *error) {
    struct stat source, target;
    if (stat(path, &target) != 0)
        return true;
    if (!S_ISREG(target.st_mode))
        return error_set(error, CAMBER_INVALID, "cannot write %s: it is not a plain file", path);
    if (stat(sqlite3_db_filename(store->db, "main"), &source) == 0 &&
        source.st_dev == target.st_dev && source.st_ino == target.st_ino)
        return error_set(error, CAMBER_INVALID, "cannot write %s: it is the file being read", path);
    return !archive_is_database(path) || export_is_one(path) ||
           error_set(error, CAMBER_INVALID,
                     "cannot write %s: it is a database and no export; `replay import` adds to one",
                     path);
}

bool export_to_file(archive *store, const run_info *run, export_range range, const char *path,
                    camber_error *error) {
    char unique[RUN_ID_SIZE], draft[PATH_MAX + RUN_ID_SIZE];
    run_mint_id(unique);
    snprintf(draft, sizeof draft, "%s.%s", path, unique);
    if (!export_may_replace(store, path, error))
        return false;
    archive *target = archive_create_compact(draft, error);
    if (!target)
        error_prefix(error, "cannot write %s", path);
    bool done = target && export_fill(store, run, range, target, 0, error);
    archive_close(target);
    if (done && rename(draft, path) != 0)
        done = error_set(error, CAMBER_ENVIRONMENT, "cannot write %s: %s", path, strerror(errno));
    if (!done)
        unlink(draft);
    return done;
}
