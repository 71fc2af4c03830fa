#include "replays/prune/removal.h"
#include "tests/replays/disk.h"
#include "tests/replays/recording_rig.h"

#include <sqlite3.h>

enum { MEGABYTE = 1000000 };

static recording_rig rig;
static disk *watch;
static archive *store;

/* Two runs of 12 MB, whose rows share their pages as those of two rooms do. The second is marked.
 */
static void fill(void) {
    record_highway(&rig, 10);
    record_highway(&rig, 10);
    stored_sql("runs.db",
               "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT 24000)"
               " INSERT INTO chunks(run, from_tick, data)"
               " SELECT 1 + i % 2, 100 + i, randomblob(950) FROM n;"
               "INSERT INTO marks(run, mark) VALUES (2, 1);"
               "INSERT INTO laps(run, tick, car) VALUES (1, 5, 'Car')");
    watch = disk_watch();
    record_assert(store =
                      archive_open_to_write(fixture_path("runs.db"), ARCHIVE_EDIT, &record_error));
}

static bool prune(demand asker, uint64_t runs) {
    retention_pass pass = {.keep.max_seconds = 1e-6};
    archive_heed(store, asker);
    bool done = retention_prune(store, &pass, &record_error);
    ck_assert_uint_eq(pass.runs, runs);
    return done;
}

static void assert_only_the_first_is_pruned(void) {
    archive_close(store);
    ck_assert_int_eq(stored_sql("runs.db", "SELECT count(*) FROM chunks WHERE run = 1"), 0);
    ck_assert_int_eq(stored_sql("runs.db", "SELECT count(*) FROM chunks WHERE run = 2"), 12001);
    ck_assert_int_eq(stored_sql("runs.db", "SELECT count(*) FROM laps"), 1);
    ck_assert_int_eq(stored_sql("runs.db", "PRAGMA freelist_count"), 0);
    ck_assert(stored_sql("runs.db", "SELECT integrity_check = 'ok' FROM pragma_integrity_check"));
}

TEST(the_log_stays_small_however_large_the_run) {
    fill();
    record_assert(prune((demand){0}, 1));
    ck_assert_int_lt(watch->longest_log_bytes, 3 * MEGABYTE);
    ck_assert_int_eq(watch->unguarded_checkpoints, 0);
    assert_only_the_first_is_pruned();
}

static bool is_before_the_tenth_step(void *context) {
    (void)context;
    return watch->checkpoints < 10;
}

TEST(a_removal_that_is_cut_short_leaves_no_damage_and_the_next_finishes_it) {
    fill();
    ck_assert(!prune((demand){is_before_the_tenth_step, NULL}, 1));
    ck_assert_int_gt(stored_sql("runs.db", "SELECT count(*) FROM chunks WHERE run = 1"), 0);
    ck_assert_int_eq(stored_sql("runs.db", "SELECT pruned FROM runs WHERE key = 1"), 1);
    record_assert(prune((demand){0}, 0));
    assert_only_the_first_is_pruned();
}

TEST(a_full_disk_is_named_and_a_nearly_full_one_is_enough) {
    fill();
    stored_sql("runs.db", "DELETE FROM chunks WHERE run = 1 AND from_tick > 500;"
                          "PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)");
    watch->max_log_bytes = 100;
    ck_assert(!prune((demand){0}, 0));
    ck_assert_str_eq(record_error.message, "the disk is full");
    watch->max_log_bytes = 120000;
    record_assert(prune((demand){0}, 1));
    assert_only_the_first_is_pruned();
}

/* Ends the read once pruning has been seen to wait for it. */
static bool end_read_in_time(void *reader) {
    static int64_t longest, checkpoints;
    if (longest != watch->longest_log_bytes) {
        longest = watch->longest_log_bytes;
        checkpoints = watch->checkpoints;
    }
    if (watch->checkpoints > checkpoints + 4 && !sqlite3_get_autocommit(reader))
        sqlite3_exec(reader, "COMMIT", NULL, NULL, NULL);
    return true;
}

TEST(pruning_waits_for_a_long_reader_and_does_not_fill_the_log) {
    fill();
    sqlite3 *reader;
    sqlite3_open(fixture_path("runs.db"), &reader);
    sqlite3_exec(reader, "BEGIN; SELECT count(*) FROM runs", NULL, NULL, NULL);
    record_assert(prune((demand){end_read_in_time, reader}, 1));
    ck_assert(sqlite3_get_autocommit(reader));
    ck_assert_int_lt(watch->longest_log_bytes, 7 * MEGABYTE);
    sqlite3_close(reader);
    assert_only_the_first_is_pruned();
}
