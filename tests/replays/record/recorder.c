#include "replays/transfer/export.h"
#include "tests/replays/disk.h"
#include "tests/replays/recording_rig.h"
#include "tests/support/allocation.h"

#include <pthread.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdatomic.h>
#include <sys/resource.h>

static recording_rig rig;
static atomic_int alerts, notices;

static void count_message(void *context, bool alert, const char *message) {
    (void)context;
    (void)message;
    alerts += alert;
    notices += !alert;
}

static void assert_verifies(const char *id, uint64_t ticks) {
    verify_verdict verdict = stored_verify("runs.db", id);
    ck_assert_msg(verify_passed(&verdict), "%s", verdict.obstacle.message);
    ck_assert_uint_eq(verdict.ticks, ticks);
}

/* For what the writer does in its own time. Check's timeout ends a wait that is in vain. */
static void await(const char *condition) {
    while (!stored_sql("runs.db", condition))
        sqlite3_sleep(20);
}

TEST(every_tick_comes_back_with_its_commands) {
    recorder *writer = record_open((recorder_options){0});
    record_begin(&rig, writer, fixture_world(3, 4, "highway"), (recording_options){.fresh = true});
    record_drive(&rig, 100);
    fixture_command(&rig.frame, "{'command': 'seat.leave', 'entityId': 'Car#3'}");
    fixture_command(&rig.frame, "{'command': 'roadSpawner.clear', 'entityId': 'Traffic'}");
    record_drive(&rig, 150);
    record_end(&rig);
    record_assert(recorder_close(writer, &record_error));

    stored_run file = stored_open("runs.db", NULL);
    ck_assert_int_eq(playback_step(file.cursor, NULL, NULL), PLAYBACK_JUMPED);
    for (uint64_t tick = 1; tick <= 250; tick++) {
        ck_assert_int_eq(playback_step(file.cursor, NULL, NULL), PLAYBACK_STEPPED);
        ck_assert_uint_eq(camber_world_hash(playback_world(file.cursor)), rig.hashes[tick]);
        ck_assert_uint_eq(camber_count(camber_frame_commands(playback_frame(file.cursor))),
                          tick == 101 ? 2 : 0);
    }
    ck_assert_int_eq(playback_step(file.cursor, NULL, NULL), PLAYBACK_ENDED);
    ck_assert(file.run.state == RUN_FINISHED && file.run.hash == rig.hashes[250]);
    stored_close(&file);
}

TEST(a_run_may_open_at_any_tick_and_remembers_its_parent) {
    camber_world *world = fixture_world(3, 2, "highway");
    while (camber_world_tick(world) < 500)
        camber_world_step(world, &(camber_frame){.inputs[0].throttle = 127}, NULL);
    recorder *writer = record_open((recorder_options){0});
    record_begin(&rig, writer, world, (recording_options){.parent = "elder", .parent_tick = 500});
    record_drive(&rig, 70);
    record_end(&rig);
    record_assert(recorder_close(writer, &record_error));

    stored_run file = stored_open("runs.db", rig.id);
    ck_assert_str_eq(file.run.parent, "elder");
    ck_assert(file.run.parent_tick == 500 && file.run.first_tick == 500);
    stored_assert_tick(&file, &rig, 570);
    stored_close(&file);
}

TEST(ordinary_ticks_allocate_nothing) {
    recorder *writer = record_open((recorder_options){0});
    record_begin(&rig, writer, fixture_world(3, 2, "highway"),
                 (recording_options){.fresh = true, .held = true});
    size_t before = allocation_count();
    record_drive(&rig, 150); /* two chunks, which is what may wait for a writer that keeps up */
    ck_assert_uint_eq(allocation_count(), before);
    record_end(&rig);
    record_assert(recorder_close(writer, &record_error));
}

TEST(a_room_that_stops_ticking_has_its_last_ticks_committed) {
    recorder *writer = record_open((recorder_options){0});
    record_begin(&rig, writer, fixture_world(3, 1, "highway"), (recording_options){0});
    record_drive(&rig, 17);
    await("SELECT count(*) FROM runs WHERE last_tick = 17 AND state = 'recording'");
    record_drive(&rig, 100);
    record_end(&rig);
    record_assert(recorder_close(writer, &record_error));
    assert_verifies(NULL, 117);
}

TEST(an_export_after_a_flush_has_the_mark_and_its_tick) {
    recorder *writer = record_open((recorder_options){0});
    record_begin(&rig, writer, fixture_world(3, 1, "highway"), (recording_options){0});
    record_drive(&rig, 95);
    ck_assert_uint_eq(recording_add_mark(rig.run, &(recording_mark){.tick = 95}, NULL), 1);
    record_drive(&rig, 3);
    record_assert(recorder_flush(writer, &record_error));

    stored_run live = stored_open("runs.db", NULL);
    ck_assert_int_eq(live.run.state, RUN_RECORDING);
    camber_buffer bytes = {0};
    record_assert(
        export_to_bytes(live.store, &live.run, EXPORT_WHOLE_RUN, 1 << 20, &bytes, &record_error));
    fixture_file("export.db", bytes.data, bytes.size);
    ck_assert_int_eq(stored_sql("export.db", "SELECT tick FROM marks"), 95);
    ck_assert_uint_eq(stored_verify("export.db", NULL).hash, rig.hashes[98]);
    camber_buffer_free(&bytes);
    stored_close(&live);
    record_end(&rig);
    record_assert(recorder_close(writer, &record_error));
}

/* Once the trouble is over: the run resumes, and all on either side of the one gap is whole. */
static void assert_resumes_after_a_gap(recorder *writer) {
    record_assert(recorder_flush(writer, &record_error));
    uint64_t resumed = camber_world_tick(rig.world) + 1;
    record_drive(&rig, 100);
    record_end(&rig);
    recorder_flush(writer, NULL);
    recorder_flush(writer, NULL);
    recorder_health health = recorder_health_of(writer);
    ck_assert(!recorder_close(writer, &record_error));
    assert_contains(record_error.message, "lost");
    ck_assert(alerts == 1 && notices == 1 && health.gaps == 1 && !health.failing);

    uint64_t from = (uint64_t)stored_sql("runs.db", "SELECT from_tick FROM gaps");
    ck_assert_int_eq(stored_sql("runs.db", "SELECT to_tick FROM gaps"), (int64_t)resumed);
    ck_assert_uint_eq(health.lost_ticks, resumed - from);
    assert_verifies(NULL, from + 99);

    stored_run file = stored_open("runs.db", NULL);
    stored_assert_tick(&file, &rig, from);
    ck_assert_int_eq(playback_step(file.cursor, NULL, NULL), PLAYBACK_JUMPED);
    ck_assert(!playback_seek(file.cursor, from + 1, NULL, &record_error));
    assert_contains(record_error.message, "gap");
    stored_assert_tick(&file, &rig, resumed);
    stored_assert_tick(&file, &rig, resumed + 99);
    export_range inside = {from + 1, resumed + 50};
    record_assert(
        export_to_file(file.store, &file.run, inside, fixture_path("clip.db"), &record_error));
    ck_assert_uint_eq(stored_verify("clip.db", NULL).ticks, 50);
    record_assert(export_to_file(file.store, &file.run, EXPORT_WHOLE_RUN, fixture_path("all.db"),
                                 &record_error));
    ck_assert_uint_eq(stored_verify("all.db", NULL).ticks, from + 99);
    stored_close(&file);
}

static recorder *begin_with_a_small_queue(void) {
    recorder *writer = record_open((recorder_options){.queue_bytes = 32768, .log = count_message});
    record_begin(&rig, writer, fixture_world(3, 8, "highway"), (recording_options){0});
    record_drive(&rig, 120);
    record_assert(recorder_flush(writer, &record_error));
    return writer;
}

TEST(a_locked_database_costs_a_realtime_run_a_gap_and_no_wait) {
    recorder *writer = begin_with_a_small_queue();
    sqlite3 *other;
    sqlite3_open(fixture_path("runs.db"), &other);
    sqlite3_busy_timeout(other, 30000);
    ck_assert_int_eq(sqlite3_exec(other, "BEGIN IMMEDIATE", NULL, NULL, NULL), SQLITE_OK);
    record_drive(&rig, 6000);
    ck_assert_uint_eq(recorder_health_of(writer).gaps, 1);
    sqlite3_close(other);
    recorder_flush(writer, NULL);
    assert_resumes_after_a_gap(writer);
}

/* Check's own notes go to a file too, so the limit leaves them some room. */
static void limit_file_size(rlim_t bytes) {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    limit.rlim_cur = bytes ? bytes : limit.rlim_max;
    signal(SIGXFSZ, SIG_IGN);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &limit), 0);
}

TEST(a_full_disk_gives_one_alert_and_recording_resumes_from_a_keyframe) {
    recorder *writer = begin_with_a_small_queue();
    limit_file_size(16384);
    for (int i = 0; i < 6; i++) {
        record_drive(&rig, 1000);
        ck_assert(!recorder_flush(writer, &record_error));
    }
    recorder_health health = recorder_health_of(writer);
    ck_assert(health.failing && health.failed_commits >= 6 && health.queued_bytes < 2 * 32768);
    ck_assert(recorder_has_room(writer));
    limit_file_size(0);
    assert_resumes_after_a_gap(writer);
}

TEST(a_disk_that_recovers_before_the_queue_fills_loses_nothing) {
    recorder *writer = begin_with_a_small_queue();
    limit_file_size(16384);
    record_drive(&rig, 200);
    ck_assert(!recorder_flush(writer, NULL));
    record_drive(&rig, 200);
    limit_file_size(0);
    record_end(&rig);
    record_assert(recorder_close(writer, &record_error));
    assert_verifies(NULL, 520);
}

typedef struct lane {
    recorder *writer;
    camber_world *world;
    recording_rig rig;
} lane;

static void *drive_lane(void *context) {
    lane *self = context;
    record_begin(&self->rig, self->writer, self->world, (recording_options){.wait = true});
    record_drive(&self->rig, 4000);
    record_end(&self->rig);
    return NULL;
}

TEST(runs_that_wait_lose_nothing_through_a_tiny_queue_from_many_threads) {
    enum { LANES = 4 };
    static lane lanes[LANES];
    pthread_t threads[LANES];
    recorder *writer = record_open((recorder_options){.queue_bytes = 8192});
    for (uint32_t i = 0; i < LANES; i++) {
        lanes[i].writer = writer;
        lanes[i].world = fixture_world(i, 2, "highway");
        ck_assert_int_eq(pthread_create(&threads[i], NULL, drive_lane, &lanes[i]), 0);
    }
    for (uint32_t i = 0; i < LANES; i++)
        pthread_join(threads[i], NULL);
    record_assert(recorder_close(writer, &record_error));
    for (uint32_t i = 0; i < LANES; i++)
        assert_verifies(lanes[i].rig.id, 4000);
    ck_assert_int_eq(stored_sql("runs.db", "SELECT count(*) FROM scenes"), 1);
}

TEST(a_held_run_is_kept_only_if_it_is_ended_or_marked) {
    recorder *writer = record_open((recorder_options){0});
    for (uint64_t seed = 0; seed < 30; seed++) {
        record_begin(&rig, writer, fixture_world(seed, 1, "highway"),
                     (recording_options){.fresh = true, .held = true});
        record_drive(&rig, 70);
        if (seed == 11)
            recording_add_mark(rig.run, &(recording_mark){.tick = 1}, NULL);
        if (seed % 10) {
            recording_discard(rig.run);
            rig.run = NULL;
        }
        record_end(&rig);
    }
    record_assert(recorder_flush(writer, &record_error));
    ck_assert_uint_eq(recorder_health_of(writer).queued_bytes, 0);
    record_assert(recorder_close(writer, &record_error));
    ck_assert_int_eq(stored_sql("runs.db", "SELECT group_concat(seed, '') = '0101120' FROM runs"),
                     1);
    ck_assert_int_lt(stored_sql("runs.db", "SELECT max(length(data)) FROM keyframes"), 32);
    assert_verifies(NULL, 70);
}

TEST(marks_and_uploads_stop_at_their_limits) {
    static char large[RECORDING_MAX_UPLOAD_BYTES + 1];
    recorder *writer = record_open((recorder_options){0});
    record_begin(&rig, writer, fixture_world(3, 1, "skidpad"), (recording_options){0});
    memset(large, 'a', RECORDING_MAX_NOTE_BYTES + 1);
    ck_assert(!recording_add_mark(rig.run, &(recording_mark){.note = large}, &record_error));
    assert_contains(record_error.message, "RECORDING_MAX_NOTE_BYTES");
    ck_assert(!recording_add_mark(
        rig.run, &(recording_mark){.state = large, .state_size = sizeof large}, &record_error));
    assert_contains(record_error.message, "RECORDING_MAX_UPLOAD_BYTES");

    recording_mark upload = {.state = large, .state_size = 100};
    for (uint32_t number = 1; number <= RECORDING_MAX_MARKS; number++) {
        if (number == RECORDING_MAX_UPLOADS + 1) {
            ck_assert(!recording_add_mark(rig.run, &upload, NULL));
            upload.state = NULL;
        }
        ck_assert_uint_eq(recording_add_mark(rig.run, &upload, NULL), number);
    }
    ck_assert(!recording_add_mark(rig.run, &upload, &record_error));
    ck_assert_int_eq(record_error.status, CAMBER_LIMIT);
    record_end(&rig);
    record_assert(recorder_close(writer, &record_error));
    ck_assert_int_eq(stored_sql("runs.db", "SELECT count(*) FROM marks"), RECORDING_MAX_MARKS);
    ck_assert_int_eq(stored_sql("runs.db", "SELECT count(state) FROM marks"),
                     RECORDING_MAX_UPLOADS);
}

TEST(network_trouble_is_kept_beside_the_ticks) {
    recorder *writer = record_open((recorder_options){0});
    record_begin(&rig, writer, fixture_world(3, 2, "highway"), (recording_options){0});
    recording_driver ana = {.car = "Car#2", .name = "Ana"};
    recording_note_driver(rig.run, RECORDING_JOINED, &ana);
    recording_note_round_trip(rig.run, 1, 47.2);
    record_drive(&rig, 69);
    recording_note_late_input(rig.run, 1);
    recording_note_late_input(rig.run, 1);
    record_drive(&rig, 11);
    recording_note_driver(rig.run, RECORDING_DISCONNECTED, &ana);
    record_drive(&rig, 20);
    record_end(&rig);
    record_assert(recorder_close(writer, &record_error));

    stored_run file = stored_open("runs.db", NULL);
    for (uint64_t tick = 1; tick <= 100; tick++) {
        catalog_seat seat;
        stored_assert_tick(&file, &rig, tick);
        ck_assert_uint_eq(playback_link_of(file.cursor, 0).late_inputs, 0);
        ck_assert_uint_eq(playback_link_of(file.cursor, 1).late_inputs, tick == 70 ? 2 : 0);
        ck_assert_uint_eq(playback_link_of(file.cursor, 1).round_trip_ms, 48);
        ck_assert(catalog_seat_at(file.store, &file.run, "Car#2", tick, &seat, NULL));
        ck_assert(strcmp(seat.driver, "Ana") == 0 && seat.disconnected == (tick >= 80));
    }
    stored_close(&file);
}

TEST(results_name_the_account_and_those_who_did_not_finish) {
    camber_world *world = fixture_world(
        0, 0,
        "{'Race': {'components': {'Race': {'distance': 60, 'countdownSeconds': 0, "
        "'timeLimitSeconds': 8}}},"
        " 'Fast': {'tags': ['player'], 'components': {'MeshPrimitive': {}, 'CarDrive': {}}},"
        " 'Slow': {'tags': ['player'], 'components': {'MeshPrimitive': {'position': [9, 0, 0]},"
        "  'CarDrive': {'maxSpeed': 1}}}}");
    recorder *writer = record_open((recorder_options){0});
    record_begin(&rig, writer, world, (recording_options){0});
    recording_note_driver(rig.run, RECORDING_JOINED,
                          &(recording_driver){"Fast", "Old", "u0", .bot = false});
    recording_note_driver(rig.run, RECORDING_LEFT,
                          &(recording_driver){"Fast", "Old", "u0", .bot = false});
    recording_note_driver(rig.run, RECORDING_JOINED,
                          &(recording_driver){"Fast", "Ana", "u1", .bot = false});
    record_drive(&rig, 600);
    camber_standing winner;
    ck_assert(camber_world_standing(world, 0, &winner) && winner.finished);
    record_end(&rig);
    record_assert(recorder_close(writer, &record_error));

    stored_run file = stored_open("runs.db", NULL);
    camber_buffer out = {0};
    record_assert(catalog_results(file.store, &file.run, &out, &record_error));
    camber_value results = camber_get(camber_value_in(&out), "results");
    assert_contains(fixture_text(results),
                    "{'position':1,'car':'Fast','name':'Ana','account':'u1'");
    assert_contains(fixture_text(results),
                    "{'position':2,'car':'Slow','name':null,'account':null,'bot':false,"
                    "'finished':false,'seconds':null,'laps':0,'bestLapSeconds':null,'score':null,'"
                    "ending':'unfinished'}");
    camber_item first = camber_items(results);
    ck_assert(camber_next(&first) &&
              camber_number(camber_get(first.value, "seconds")) == winner.finish_seconds);
    bool drove;
    ck_assert(catalog_drove(file.store, &file.run, "u0", &drove, NULL) && drove);
    ck_assert(catalog_drove(file.store, &file.run, "Ana", &drove, NULL) && !drove);
    camber_buffer_free(&out);
    stored_close(&file);
}

TEST(the_writer_prunes_old_runs_but_not_marked_or_live_ones) {
    for (int i = 0; i < 3; i++)
        record_highway(&rig, 10);
    stored_sql("runs.db", "UPDATE runs SET started_at = '2020', ended_at = '2020';"
                          "INSERT INTO marks(run, mark, tick) VALUES (2, 1, 5)");
    recorder *writer = record_open((recorder_options){.keep.max_bytes = 1});
    record_begin(&rig, writer, fixture_world(3, 1, "skidpad"), (recording_options){0});
    record_drive(&rig, 10);
    record_assert(recorder_flush(writer, &record_error));
    while (recorder_health_of(writer).pruned_runs < 2)
        sqlite3_sleep(20);

    archive *other = archive_open_to_write(fixture_path("runs.db"), ARCHIVE_EDIT, NULL);
    retention_pass pass = {.keep.max_bytes = 1};
    ck_assert(retention_prune(other, &pass, NULL) && pass.runs == 0);
    archive_close(other);
    ck_assert_int_eq(stored_sql("runs.db", "SELECT count(DISTINCT run) FROM chunks"), 2);
    record_end(&rig);
    record_assert(recorder_close(writer, &record_error));
}

TEST(a_live_run_that_outgrows_the_bound_keeps_its_last_hour) {
    enum { MINUTE = 3600, TICKS = 63 * MINUTE + 30 };
    recorder *writer = record_open((recorder_options){0});
    camber_world *world = fixture_world(3, 1, "skidpad");
    recording *run = recording_begin(writer, world, &(recording_options){.wait = true}, NULL);
    for (camber_frame frame = {.inputs[0].throttle = 9}; camber_world_tick(world) < TICKS;) {
        camber_world_step(world, &frame, NULL);
        recording_tick(run, &frame, world);
    }
    record_assert(recorder_flush(writer, &record_error));

    archive *other = archive_open_to_write(fixture_path("runs.db"), ARCHIVE_EDIT, NULL);
    ck_assert(
        retention_prune(other, &(retention_pass){.keep = {1e-9, 1 << 30}, .cuts = true}, NULL));
    ck_assert_int_eq(stored_sql("runs.db", "SELECT first_tick FROM runs"), 0);
    stored_sql("runs.db", "UPDATE runs SET started_at = '2020-01-01T00:00:00.000Z'");
    recorder *bounded = record_open((recorder_options){.keep.max_bytes = 1});
    await("SELECT first_tick >= 3 * 3600 FROM runs");
    record_assert(recorder_close(bounded, &record_error));
    recording_end(run);
    record_assert(recorder_close(writer, &record_error));

    run_info kept;
    verify_verdict verdict;
    ck_assert(catalog_find(other, NULL, &kept, NULL));
    ck_assert(verify_run(other, &kept, &(verify_options){.threads = 1}, &verdict, NULL));
    ck_assert(verify_passed(&verdict) && verdict.hash == camber_world_hash(world));
    ck_assert_uint_eq(kept.first_tick, 3 * MINUTE);
    ck_assert(stored_sql("runs.db", "SELECT started_at = '2020-01-01T00:03:00.000Z' FROM runs"));
    ck_assert_int_eq(stored_sql("runs.db", "SELECT min(from_tick) FROM chunks"), 3 * MINUTE);
    archive_close(other);
    camber_world_destroy(world);
}

TEST(a_live_runs_old_ticks_go_before_a_recent_run) {
    record_highway(&rig, 10);
    recorder *writer = record_open((recorder_options){0});
    record_begin(&rig, writer, fixture_world(3, 1, "skidpad"), (recording_options){0});
    record_drive(&rig, 3700);
    record_assert(recorder_flush(writer, &record_error));
    stored_sql("runs.db",
               "UPDATE runs SET last_tick = last_tick + 60 * 86400 WHERE key = 2;"
               "UPDATE chunks SET data = zeroblob(9000) WHERE run = 2 AND from_tick < 3600;"
               "UPDATE runs SET bytes = bytes + 60 * 9000 WHERE key = 2");

    archive *other = archive_open_to_write(fixture_path("runs.db"), ARCHIVE_EDIT, NULL);
    retention_pass pass = {.keep.max_bytes = 300000, .cuts = true};
    record_assert(retention_prune(other, &pass, &record_error));
    ck_assert(pass.runs == 0 && pass.excess_bytes == 0);
    ck_assert_int_eq(stored_sql("runs.db", "SELECT first_tick FROM runs WHERE key = 2"), 3600);
    archive_close(other);
    record_end(&rig);
    record_assert(recorder_close(writer, &record_error));
}

TEST(whichever_allocation_fails_what_is_stored_verifies) {
    camber_world *opening = fixture_world(3, 2, "highway");
    recorder *writer = record_open((recorder_options){0});
    for (size_t successes = 0;; successes++) {
        rig = (recording_rig){.world = camber_world_clone(opening)};
        allocation_fail_after(successes);
        rig.run = recording_begin(writer, rig.world, &(recording_options){0}, &record_error);
        ck_assert(rig.run || record_error.status == CAMBER_NO_MEMORY);
        memcpy(rig.id, recording_id(rig.run), strlen(recording_id(rig.run)) + 1);
        record_drive(&rig, 130);
        record_end(&rig);
        recorder_flush(writer, NULL);
        bool failed = allocation_stop_failing();
        record_assert(recorder_flush(writer, &record_error));
        if (*rig.id) { /* the last chunk is lost if its allocation was the one to fail */
            uint64_t hash = stored_verify("runs.db", rig.id).hash;
            ck_assert(hash == rig.hashes[130] || (failed && hash == rig.hashes[120]));
        }
        if (!failed)
            break;
    }
    recorder_close(writer, NULL);
    camber_world_destroy(opening);
}

TEST(every_commit_is_synced_so_a_power_cut_loses_what_a_kill_does) {
    disk *watch = disk_watch();
    recorder *writer = record_open((recorder_options){0});
    record_begin(&rig, writer, fixture_world(3, 1, "highway"), (recording_options){0});
    for (int commits = 0; commits < 3; commits++) {
        int64_t before = watch->longest_log_bytes;
        record_drive(&rig, 30);
        record_assert(recorder_flush(writer, &record_error));
        ck_assert_int_gt(watch->longest_log_bytes, before);
        ck_assert_int_eq(watch->unsynced_log_writes, 0);
    }
    record_end(&rig);
    record_assert(recorder_close(writer, &record_error));
}
