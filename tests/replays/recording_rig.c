#include "tests/replays/recording_rig.h"

#include <sqlite3.h>
#include <stdlib.h>

_Thread_local camber_error taping_error;

recorder *taping_recorder(recorder_options options) {
    if (!options.path)
        options.path = fixture_path("runs.db");
    recorder *writer = recorder_open(&options, &taping_error);
    taping_assert(writer);
    return writer;
}

void taping_begin(taping *tape, recorder *writer, camber_world *world, recording_options options) {
    *tape =
        (taping){.world = world, .run = recording_begin(writer, world, &options, &taping_error)};
    taping_assert(tape->run);
    memcpy(tape->id, recording_id(tape->run), sizeof tape->id);
    tape->hashes[camber_world_tick(world)] = camber_world_hash(world);
}

static void taping_hear(void *run, const camber_event *event) {
    recording_hear(run, event);
}

void taping_drive(taping *tape, uint64_t ticks) {
    for (; ticks; ticks--) {
        for (uint32_t seat = 0; seat < camber_world_seats(tape->world); seat++)
            tape->frame.inputs[seat] = camber_bot_drive(&tape->bots[seat], tape->world, seat);
        camber_world_step(tape->world, &tape->frame, &(camber_listener){taping_hear, tape->run});
        recording_tick(tape->run, &tape->frame, tape->world);
        camber_frame_clear_commands(&tape->frame);
        if (camber_world_tick(tape->world) <= TAPING_MAX_TICKS)
            tape->hashes[camber_world_tick(tape->world)] = camber_world_hash(tape->world);
    }
}

void taping_end(taping *tape) {
    recording_end(tape->run);
    camber_frame_free(&tape->frame);
    camber_world_destroy(tape->world);
}

void taping_highway(taping *tape, uint64_t ticks) {
    recorder *writer = taping_recorder((recorder_options){0});
    taping_begin(tape, writer, fixture_world(7, 2, "highway"), (recording_options){.wait = true});
    taping_drive(tape, ticks);
    taping_end(tape);
    taping_assert(recorder_close(writer, &taping_error));
}

static taped taped_find(const char *name, const char *id) {
    taped file = {.store = archive_open(fixture_path(name), &taping_error)};
    taping_assert(file.store && catalog_find(file.store, id, &file.run, &taping_error));
    return file;
}

taped taped_open(const char *name, const char *id) {
    taped file = taped_find(name, id);
    taping_assert(file.cursor = playback_open(file.store, &file.run, &taping_error));
    return file;
}

void taped_close(taped *file) {
    playback_close(file->cursor);
    archive_close(file->store);
}

verify_verdict taped_verify(const char *name, const char *id) {
    taped file = taped_find(name, id);
    verify_verdict verdict;
    taping_assert(verify_run(file.store, &file.run, &(verify_options){.threads = 3}, &verdict,
                             &taping_error));
    taped_close(&file);
    return verdict;
}

void taped_assert_tick(taped *file, const taping *tape, uint64_t tick) {
    taping_assert(playback_seek(file->cursor, tick, NULL, &taping_error));
    ck_assert_uint_eq(camber_world_tick(playback_world(file->cursor)), tick);
    ck_assert_uint_eq(camber_world_hash(playback_world(file->cursor)), tape->hashes[tick]);
}

static int taped_keep_number(void *number, int count, char **values, char **names) {
    (void)names;
    *(int64_t *)number = count && values[0] ? strtoll(values[0], NULL, 10) : 0;
    return 0;
}

int64_t taped_sql(const char *name, const char *sql) {
    sqlite3 *db;
    int64_t number = 0;
    ck_assert_int_eq(sqlite3_open(fixture_path(name), &db), SQLITE_OK);
    sqlite3_busy_timeout(db, 30000);
    ck_assert_msg(sqlite3_exec(db, sql, taped_keep_number, &number, NULL) == SQLITE_OK, "%s",
                  sqlite3_errmsg(db));
    sqlite3_close(db);
    return number;
}
