#include "replays/transfer/export.h"
#include "core/math/random.h"
#include "replays/transfer/import.h"
#include "tests/replays/recording_rig.h"

static recording_rig rig;

static void clip(const char *from_name, uint64_t from, uint64_t to, const char *name) {
    stored_run file = stored_open(from_name, NULL);
    record_assert(export_to_file(file.store, &file.run, (export_range){from, to},
                                 fixture_path(name), &record_error));
    stored_close(&file);
}

static void assert_clip(const char *name, uint64_t from, uint64_t to) {
    verify_verdict verdict = stored_verify(name, rig.id);
    ck_assert_msg(verify_passed(&verdict), "%s", verdict.obstacle.message);
    ck_assert(verdict.ticks == to - from && verdict.hash == rig.hashes[to]);
    stored_run file = stored_open(name, NULL);
    stored_assert_tick(&file, &rig, from);
    ck_assert(!from || !playback_seek(file.cursor, from - 1, NULL, NULL));
    stored_close(&file);
}

TEST(a_clip_holds_exactly_the_ticks_asked_for) {
    static const uint64_t edges[][2] = {{0, 0},       {0, 1},       {59, 61},    {60, 120},
                                        {61, 62},     {77, 77},     {120, 120},  {3599, 3601},
                                        {3500, 3600}, {3600, 3700}, {3700, 3700}};
    record_highway(&rig, 3700);
    uint64_t stream = 5;
    for (size_t i = 0; i < 16; i++) {
        uint64_t from = i < 11 ? edges[i][0] : random_below(&stream, 1000);
        uint64_t to = i < 11 ? edges[i][1] : from + random_below(&stream, 300);
        clip("runs.db", from, to, "clip.db");
        assert_clip("clip.db", from, to);
    }
}

TEST(a_clip_can_be_clipped_again) {
    record_highway(&rig, 400);
    clip("runs.db", 31, 333, "outer.db");
    clip("outer.db", 40, 9999, "inner.db");
    assert_clip("inner.db", 40, 333);
}

TEST(a_clip_names_only_the_drivers_and_marks_of_its_ticks) {
    recorder *writer = record_open((recorder_options){0});
    record_begin(&rig, writer, fixture_world(3, 3, "highway"), (recording_options){0});
    recording_note_driver(rig.run, RECORDING_JOINED,
                          &(recording_driver){.car = "Car", .name = "Stays"});
    recording_note_driver(rig.run, RECORDING_JOINED,
                          &(recording_driver){.car = "Car#2", .name = "Gone"});
    record_drive(&rig, 50);
    recording_note_driver(rig.run, RECORDING_LEFT,
                          &(recording_driver){.car = "Car#2", .name = "Gone"});
    recording_add_mark(rig.run, &(recording_mark){.tick = 50}, NULL);
    record_drive(&rig, 150);
    recording_add_mark(rig.run, &(recording_mark){.tick = 120}, NULL);
    recording_note_driver(rig.run, RECORDING_JOINED,
                          &(recording_driver){.car = "Car#3", .name = "Later"});
    record_end(&rig);
    record_assert(recorder_close(writer, &record_error));
    clip("runs.db", 100, 150, "clip.db");
    ck_assert(stored_sql("clip.db", "SELECT group_concat(name) = 'Stays' FROM drivers"));
    ck_assert(stored_sql("clip.db", "SELECT group_concat(mark) = '2' FROM marks"));
}

TEST(an_export_to_memory_stops_at_its_limit) {
    record_highway(&rig, 7000);
    stored_run file = stored_open("runs.db", NULL);
    camber_buffer bytes = {0};
    ck_assert(
        !export_to_bytes(file.store, &file.run, EXPORT_WHOLE_RUN, 30000, &bytes, &record_error));
    ck_assert(record_error.status == CAMBER_LIMIT && bytes.size == 0);
    stored_close(&file);
}

static import_outcome import(const char *name) {
    stored_run file = stored_open(name, NULL);
    archive *target = archive_open_to_write(fixture_path("merged.db"), ARCHIVE_ADD, NULL);
    import_result result;
    record_assert(import_run(file.store, &file.run, target, &result, &record_error));
    archive_close(target);
    stored_close(&file);
    verify_verdict verdict = stored_verify("merged.db", result.id);
    ck_assert(verify_passed(&verdict));
    return result.outcome;
}

TEST(importing_clips_of_one_run_loses_no_tick_and_no_mark) {
    record_highway(&rig, 400);
    clip("runs.db", 10, 100, "early.db");
    clip("runs.db", 200, 300, "late.db");
    stored_sql("early.db", "INSERT INTO marks(run, mark, tick) VALUES (1, 1, 50)");
    ck_assert_int_eq(import("early.db"), IMPORT_ADDED);
    ck_assert_int_eq(import("early.db"), IMPORT_PRESENT);
    ck_assert_int_eq(import("late.db"), IMPORT_RENAMED);
    ck_assert_int_eq(import("late.db"), IMPORT_PRESENT);
    ck_assert_int_eq(import("runs.db"), IMPORT_EXTENDED);
    ck_assert_uint_eq(stored_verify("merged.db", rig.id).ticks, 400);
    ck_assert_int_eq(stored_sql("merged.db", "SELECT last_tick FROM marks JOIN runs ON run = key"),
                     400);
    ck_assert_int_eq(stored_sql("merged.db", "SELECT count(*) FROM runs"), 2);
    ck_assert_int_eq(stored_sql("merged.db", "SELECT count(*) FROM scenes"), 1);
}

TEST(a_damaged_run_is_not_imported_in_part) {
    record_highway(&rig, 400);
    stored_sql("runs.db", "DELETE FROM chunks WHERE from_tick = 300");
    stored_run file = stored_open("runs.db", NULL);
    archive *target = archive_open_to_write(fixture_path("merged.db"), ARCHIVE_ADD, NULL);
    ck_assert(!import_run(file.store, &file.run, target, &(import_result){0}, &record_error));
    assert_contains(record_error.message, "ticks 301 to 360");
    archive_close(target);
    stored_close(&file);
    ck_assert_int_eq(
        stored_sql("merged.db", "SELECT (SELECT count(*) FROM runs) + count(*) FROM chunks"), 0);
}
