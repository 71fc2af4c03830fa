#include "core/math/random.h"
#include "replays/prune/retention.h"
#include "replays/transfer/export.h"
#include "tests/replays/recording_rig.h"

static recording_rig rig;

/* Changes one byte in the middle of a row's data. */
#define SPOIL(table, where)                                                                        \
    "UPDATE " table " SET data = CAST(substr(data, 1, 40) || iif(substr(data, 41, 1) = x'41', "    \
    "'B', 'A') || substr(data, 42) AS BLOB) WHERE " where

TEST(seeking_reaches_any_tick_in_either_direction) {
    static const uint64_t edges[] = {7300, 0, 3600, 3601, 3599, 3599, 1, 7200, 60, 61};
    record_highway(&rig, 7300);
    stored_run file = stored_open("runs.db", NULL);
    uint64_t stream = 1;
    for (size_t i = 0; i < 20; i++)
        stored_assert_tick(&file, &rig, i < 10 ? edges[i] : random_below(&stream, 7301));
    ck_assert(!playback_seek(file.cursor, 7301, NULL, &record_error));
    assert_contains(record_error.message, "has ticks 0 to 7300");
    stored_close(&file);
}

TEST(a_run_that_is_pruned_under_a_reader_is_neither_damaged_nor_the_next_one) {
    record_highway(&rig, 100);
    stored_run file = stored_open("runs.db", NULL);
    archive *other = archive_open_to_write(fixture_path("runs.db"), ARCHIVE_EDIT, NULL);
    ck_assert(retention_prune(other, &(retention_pass){.keep.max_bytes = 1}, NULL));
    archive_close(other);
    record_highway(&rig, 100);

    ck_assert(!playback_seek(file.cursor, 50, NULL, &record_error));
    ck_assert_int_eq(record_error.status, CAMBER_INVALID);
    assert_contains(record_error.message, "was pruned");
    verify_verdict verdict;
    ck_assert(!verify_run(file.store, &file.run, &(verify_options){.threads = 1}, &verdict,
                          &record_error));
    assert_contains(record_error.message, "was pruned");
    stored_close(&file);
}

TEST(damage_names_its_ticks_and_both_sides_of_it_still_play) {
    record_highway(&rig, 4000);
    stored_sql("runs.db", SPOIL("chunks", "from_tick = 600"));
    verify_verdict verdict = stored_verify("runs.db", NULL);
    ck_assert(verdict.obstacle.status == CAMBER_DAMAGED && !verdict.diverged);
    assert_contains(verdict.obstacle.message, rig.id);
    assert_contains(verdict.obstacle.message, "ticks 601 to 660");
    ck_assert_uint_eq(verdict.ticks, 600 + 400);

    stored_run file = stored_open("runs.db", NULL);
    ck_assert(!playback_seek(file.cursor, 601, NULL, NULL));
    stored_assert_tick(&file, &rig, 3600);
    stored_assert_tick(&file, &rig, 600);
    ck_assert_int_eq(playback_step(file.cursor, NULL, NULL), PLAYBACK_SKIPPED);
    ck_assert_uint_eq(camber_world_hash(playback_world(file.cursor)), rig.hashes[3600]);
    stored_assert_tick(&file, &rig, 4000);
    stored_close(&file);
}

TEST(a_damaged_keyframe_is_reported_and_played_around) {
    record_highway(&rig, 3700);
    stored_sql("runs.db", SPOIL("keyframes", "tick = 3600"));
    verify_verdict verdict = stored_verify("runs.db", NULL);
    assert_contains(verdict.obstacle.message, "keyframe at tick 3600");
    stored_run file = stored_open("runs.db", NULL);
    stored_assert_tick(&file, &rig, 3700);
    stored_close(&file);
}

TEST(rows_that_are_missing_or_altered_are_damage_not_divergence) {
    static const char *const edits[][2] = {
        {"DELETE FROM chunks WHERE from_tick = 60", "ticks 61 to 120"},
        {"DELETE FROM chunks WHERE from_tick >= 120", "ticks 121 to 200"},
        {"UPDATE chunks SET hash = hash + 1 WHERE from_tick = 60", "ticks 61 to 120"},
        {"UPDATE chunks SET to_tick = 119 WHERE from_tick = 60", "ticks 61 to 119"},
        {"DELETE FROM keyframes", "keyframe at tick 0"},
        {"UPDATE runs SET seed = seed + 1", "its row"},
        {"UPDATE runs SET seats = 200", "its row"},
        {"UPDATE runs SET last_tick = 180", "its row"},
        {"UPDATE scenes SET json = replace(json, 'Car', 'Cat')", "its scene"},
        {"DROP TABLE chunks", "no such table"},
        {"ALTER TABLE chunks RENAME TO c; CREATE VIEW chunks AS SELECT * FROM c", "view"}};
    record_highway(&rig, 200);
    stored_run file = stored_open("runs.db", NULL);
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        record_assert(export_to_file(file.store, &file.run, EXPORT_WHOLE_RUN,
                                     fixture_path("copy.db"), &record_error));
        stored_sql("copy.db", edits[i][0]);
        verify_verdict verdict = stored_verify("copy.db", NULL);
        ck_assert_msg(verdict.obstacle.status == CAMBER_DAMAGED && !verdict.diverged, "%s",
                      edits[i][0]);
        assert_contains(verdict.obstacle.message, edits[i][1]);
    }
    stored_close(&file);
}

TEST(no_flipped_byte_passes_for_divergence_or_changes_what_plays) {
    record_highway(&rig, 70);
    stored_run file = stored_open("runs.db", NULL);
    camber_buffer bytes = {0};
    record_assert(
        export_to_bytes(file.store, &file.run, EXPORT_WHOLE_RUN, 1 << 20, &bytes, &record_error));
    stored_close(&file);

    size_t refused = 0, tried = 0;
    for (size_t at = 0; at < bytes.size; at += 29, tried++) {
        bytes.data[at] ^= (uint8_t)(1 << at % 8);
        archive *store = archive_open(fixture_file("flipped.db", bytes.data, bytes.size), NULL);
        bytes.data[at] ^= (uint8_t)(1 << at % 8);
        verify_verdict verdict = {0};
        bool passed = store && catalog_find(store, NULL, &file.run, NULL) &&
                      verify_run(store, &file.run, &(verify_options){0}, &verdict, NULL) &&
                      verify_passed(&verdict);
        ck_assert_msg(!verdict.diverged && (!passed || verdict.hash == rig.hashes[70]), "byte %zu",
                      at);
        refused += !passed;
        archive_close(store);
    }
    ck_assert_uint_gt(refused, tried / 4); /* Most of the rest is the empty part of pages. */
    camber_buffer_free(&bytes);
}

TEST(threads_that_share_a_long_run_name_its_first_damage) {
    record_highway(&rig, 32000);
    ck_assert_uint_eq(stored_verify("runs.db", NULL).ticks, 32000);
    stored_sql("runs.db", "DELETE FROM chunks WHERE from_tick IN (14340, 14400, 30000)");
    verify_verdict verdict = stored_verify("runs.db", NULL);
    assert_contains(verdict.obstacle.message, "ticks 14341 to");
}

static bool is_before_tick_100(void *cursor) {
    return camber_world_tick(playback_world(cursor)) < 100;
}

TEST(playing_stops_at_the_next_chunk_once_nobody_wants_it) {
    record_highway(&rig, 600);
    stored_run file = stored_open("runs.db", NULL);
    stored_assert_tick(&file, &rig, 0);
    archive_heed(file.store, (demand){is_before_tick_100, file.cursor});
    ck_assert(!playback_seek(file.cursor, 600, NULL, &record_error));
    ck_assert_int_eq(record_error.status, CAMBER_ENVIRONMENT);
    ck_assert_uint_eq(camber_world_tick(playback_world(file.cursor)), 120);
    stored_close(&file);
}
