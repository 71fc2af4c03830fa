#include "tests/replays/recording_rig.h"

#include <sqlite3.h>
#include <stdlib.h>

_Thread_local camber_error record_error;

recorder *record_open(recorder_options options) {
    if (!options.path)
        options.path = fixture_path("runs.db");
    recorder *writer = recorder_open(&options, &record_error);
    record_assert(writer);
    return writer;
}

void record_begin(recording_rig *rig, recorder *writer, camber_world *world,
                  recording_options options) {
    *rig = (recording_rig){.world = world,
                           .run = recording_begin(writer, world, &options, &record_error)};
    record_assert(rig->run);
    memcpy(rig->id, recording_id(rig->run), sizeof rig->id);
    rig->hashes[camber_world_tick(world)] = camber_world_hash(world);
}

static void rig_hear(void *run, const camber_event *event) {
    recording_hear(run, event);
}

void record_drive(recording_rig *rig, uint64_t ticks) {
    for (; ticks; ticks--) {
        for (uint32_t seat = 0; seat < camber_world_seats(rig->world); seat++)
            rig->frame.inputs[seat] = camber_bot_drive(&rig->bots[seat], rig->world, seat);
        camber_world_step(rig->world, &rig->frame, &(camber_listener){rig_hear, rig->run});
        recording_tick(rig->run, &rig->frame, rig->world);
        camber_frame_clear_commands(&rig->frame);
        if (camber_world_tick(rig->world) <= RECORD_MAX_TICKS)
            rig->hashes[camber_world_tick(rig->world)] = camber_world_hash(rig->world);
    }
}

void record_end(recording_rig *rig) {
    recording_end(rig->run);
    camber_frame_free(&rig->frame);
    camber_world_destroy(rig->world);
}

void record_highway(recording_rig *rig, uint64_t ticks) {
    recorder *writer = record_open((recorder_options){0});
    record_begin(rig, writer, fixture_world(7, 2, "highway"), (recording_options){.wait = true});
    record_drive(rig, ticks);
    record_end(rig);
    record_assert(recorder_close(writer, &record_error));
}

static stored_run stored_find(const char *name, const char *id) {
    stored_run file = {.store = archive_open(fixture_path(name), &record_error)};
    record_assert(file.store && catalog_find(file.store, id, &file.run, &record_error));
    return file;
}

stored_run stored_open(const char *name, const char *id) {
    stored_run file = stored_find(name, id);
    record_assert(file.cursor = playback_open(file.store, &file.run, &record_error));
    return file;
}

void stored_close(stored_run *file) {
    playback_close(file->cursor);
    archive_close(file->store);
}

verify_verdict stored_verify(const char *name, const char *id) {
    stored_run file = stored_find(name, id);
    verify_verdict verdict;
    record_assert(verify_run(file.store, &file.run, &(verify_options){.threads = 3}, &verdict,
                             &record_error));
    stored_close(&file);
    return verdict;
}

void stored_assert_tick(stored_run *file, const recording_rig *rig, uint64_t tick) {
    record_assert(playback_seek(file->cursor, tick, NULL, &record_error));
    ck_assert_uint_eq(camber_world_tick(playback_world(file->cursor)), tick);
    ck_assert_uint_eq(camber_world_hash(playback_world(file->cursor)), rig->hashes[tick]);
}

static int stored_keep_number(void *number, int count, char **values, char **names) {
    (void)names;
    *(int64_t *)number = count && values[0] ? strtoll(values[0], NULL, 10) : 0;
    return 0;
}

int64_t stored_sql(const char *name, const char *sql) {
    sqlite3 *db;
    int64_t number = 0;
    ck_assert_int_eq(sqlite3_open(fixture_path(name), &db), SQLITE_OK);
    sqlite3_busy_timeout(db, 30000);
    ck_assert_msg(sqlite3_exec(db, sql, stored_keep_number, &number, NULL) == SQLITE_OK, "%s",
                  sqlite3_errmsg(db));
    sqlite3_close(db);
    return number;
}
