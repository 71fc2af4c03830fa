#include "replays/store/checkpoint.h"
#include "tests/replays/disk.h"
#include "tests/replays/recording_rig.h"

static sqlite3 *other;
static int64_t acknowledged;

static void write_rows(int count) {
    for (; count; count--)
        acknowledged += sqlite3_exec(other, "INSERT INTO marks(state) VALUES (randomblob(3000))",
                                     NULL, NULL, NULL) == SQLITE_OK;
}

static void write_one_row(void) {
    write_rows(1);
}

/* The steps of sqlite.org/wal.html#walresetbug. */
TEST(a_write_that_comes_as_a_checkpoint_begins_loses_no_commit) {
    disk *watch = disk_watch();
    archive *store = archive_open_to_write(fixture_path("runs.db"), ARCHIVE_RECORD, NULL);
    sql_script(store, "SELECT * FROM marks");
    sqlite3_open(fixture_path("runs.db"), &other);
    write_rows(10);
    sqlite3_wal_checkpoint(other, NULL);

    watch->in_checkpoint = write_one_row;
    ck_assert_int_eq(checkpoint_run(store), SQLITE_OK);
    ck_assert(!watch->in_checkpoint);
    write_rows(20);
    ck_assert_int_eq(checkpoint_run(store), SQLITE_OK);
    sqlite3_close(other);
    archive_close(store);

    ck_assert_int_ge(acknowledged, 30);
    ck_assert_int_eq(stored_sql("runs.db", "SELECT count(*) FROM marks"), acknowledged);
    ck_assert(stored_sql("runs.db", "SELECT integrity_check = 'ok' FROM pragma_integrity_check"));
}

TEST(a_long_log_is_merged_and_only_under_the_write_lock) {
    disk *watch = disk_watch();
    archive *store = archive_open_to_write(fixture_path("runs.db"), ARCHIVE_RECORD, NULL);
    for (int megabytes = 0; megabytes < 12; megabytes++)
        sql_script(store, "INSERT INTO marks(state) VALUES (zeroblob(1000000))");
    ck_assert(sql_check(store, NULL));
    ck_assert_int_ge(watch->checkpoints, 2);
    ck_assert_int_eq(watch->unguarded_checkpoints, 0);
    ck_assert_int_lt(watch->longest_log_bytes, 6000000);
    archive_close(store);
}

TEST(no_checkpoint_runs_while_another_connection_writes) {
    disk *watch = disk_watch();
    archive *store = archive_open_to_write(fixture_path("runs.db"), ARCHIVE_RECORD, NULL);
    sqlite3_open(fixture_path("runs.db"), &other);
    write_rows(1);
    sqlite3_exec(other, "BEGIN IMMEDIATE", NULL, NULL, NULL);
    ck_assert_int_eq(checkpoint_run(store), SQLITE_BUSY);
    ck_assert_int_eq(watch->checkpoints, 0);
    sqlite3_close(other);
    archive_close(store);
}
