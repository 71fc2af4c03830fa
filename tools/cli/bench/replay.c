/* Recordings of the standard room: their size, and the time that it takes to read them. */
#include "tools/cli/bench/workload.h"

#include "core/data/error.h"
#include "core/math/random.h"
#include "core/math/real.h"
#include "replays/play/playback.h"
#include "replays/play/verify.h"
#include "replays/record/recorder.h"
#include "replays/store/catalog.h"
#include "replays/transfer/export.h"
#include "server/load/scenes.h"
#include "tools/cli/bench/folder.h"
#include "tools/cli/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <uv.h>

enum { USUAL_SEATS = 8, TREMOR = 2, CLIP_SECONDS = 10, VERIFICATIONS = 3, SEEKS = 201 };

/* A run on disk. */
typedef struct bench_recording {
    char path[BENCH_FOLDER_BYTES + sizeof "/camber.db"];
    uint32_t threads;
    double changed_share; /* of inputs that differ from the tick before */
    archive *store;
    run_info run;
} bench_recording;

typedef bool bench_reader(const bench_recording *recorded, camber_buffer *figures,
                          camber_error *error);

/* Bots hold an input for half of the ticks, which flatters a recording. A thumb on a stick
 * trembles. */
static camber_input bench_tremble(camber_input input, uint64_t *stream) {
    double steer = input.steer + (double)random_below(stream, 2 * TREMOR + 1) - TREMOR;
    input.steer = (int8_t)real_clamp(steer, -INT8_MAX, INT8_MAX);
    return input;
}

static void bench_drive(bench_recording *recorded, camber_world *world, recording *run,
                        uint64_t ticks) {
    camber_bot bots[CAMBER_MAX_SEATS] = {0};
    camber_frame frame = {0};
    uint32_t seats = camber_world_seats(world);
    uint64_t stream = random_stream(0, 0), changes = 0;
    progress bar = progress_start("ticks", ticks);
    for (uint64_t tick = 0; tick < ticks; tick++) {
        for (uint32_t seat = 0; seat < seats; seat++) {
            camber_input input = bench_tremble(camber_bot_drive(&bots[seat], world, seat), &stream);
            changes += memcmp(&input, &frame.inputs[seat], sizeof input) != 0;
            frame.inputs[seat] = input;
        }
        camber_world_step(world, &frame, NULL);
        recording_tick(run, &frame, world);
        progress_update(&bar, tick);
    }
    progress_clear(&bar);
    recorded->changed_share = (double)changes / (double)(ticks * seats);
}

static bool bench_record(bench_recording *recorded, uint32_t seats, uint64_t minutes,
                         camber_error *error) {
    camber_scene *scene = scenes_open("highway", NULL, error);
    camber_world *world =
        scene ? camber_world_create(scene, &(camber_world_options){.seats = seats}, error) : NULL;
    recorder *writer =
        world ? recorder_open(&(recorder_options){.path = recorded->path}, error) : NULL;
    recording_options options = {.scene = "highway", .fresh = true, .wait = true};
    recording *run = writer ? recording_begin(writer, world, &options, error) : NULL;
    bool begun = run != NULL;
    if (begun)
        bench_drive(recorded, world, run, minutes * 60 * camber_scene_about(scene).tick_rate);
    recording_end(run);
    camber_world_destroy(world);
    camber_scene_release(scene);
    return recorder_close(writer, error) && begun;
}

static bool bench_with_tape(const bench_settings *settings, int64_t minutes, bench_reader *read,
                            camber_buffer *figures, camber_error *error) {
    char folder[BENCH_FOLDER_BYTES];
    uint32_t seats = settings->seats == OPTION_ABSENT ? USUAL_SEATS : (uint32_t)settings->seats;
    bench_recording recorded = {.threads = (uint32_t)real_max((double)settings->threads, 1)};
    if (!bench_folder_make(folder, error))
        return false;
    snprintf(recorded.path, sizeof recorded.path, "%s/camber.db", folder);
    bool measured = bench_record(&recorded, seats, (uint64_t)minutes, error) &&
                    (recorded.store = archive_open(recorded.path, error)) &&
                    catalog_find(recorded.store, NULL, &recorded.run, error) &&
                    read(&recorded, figures, error);
    archive_close(recorded.store);
    bench_folder_remove(folder);
    return measured;
}

static double bench_milliseconds_since(uint64_t start_ns) {
    return (double)(uv_hrtime() - start_ns) / 1e6;
}

static int bench_compare_times(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* The clip ends with the run, which is as far from a keyframe as one can be. */
static bool bench_clip(const bench_recording *recorded, camber_buffer *figures,
                       camber_error *error) {
    const run_info *run = &recorded->run;
    export_range range = {run->last_tick - (uint64_t)CLIP_SECONDS * run->tick_rate, run->last_tick};
    camber_buffer clip = {0};
    uint64_t start_ns = uv_hrtime();
    bool cut = export_to_bytes(recorded->store, run, range, SIZE_MAX, &clip, error);
    camber_put_number(figures, "clipMilliseconds", bench_milliseconds_since(start_ns));
    camber_put_number(figures, "clipBytes", (double)clip.size);
    camber_buffer_free(&clip);
    return cut;
}

static bool bench_read_size(const bench_recording *recorded, camber_buffer *figures,
                            camber_error *error) {
    const run_info *run = &recorded->run;
    struct stat file;
    if (stat(recorded->path, &file) != 0)
        return error_set(error, CAMBER_ENVIRONMENT, "%s has gone", recorded->path);
    double driver_minutes = run->seats * (double)run->last_tick / run->tick_rate / 60;
    camber_put_number(figures, "bytesPerDriverMinute", (double)file.st_size / driver_minutes);
    camber_put_number(figures, "shareOfInputsChanged", recorded->changed_share);
    return bench_clip(recorded, figures, error);
}

static bool bench_read_all(const bench_recording *recorded, camber_buffer *figures,
                           camber_error *error) {
    double times[VERIFICATIONS];
    for (size_t i = 0; i < VERIFICATIONS; i++) {
        verify_verdict verdict;
        uint64_t start_ns = uv_hrtime();
        if (!verify_run(recorded->store, &recorded->run,
                        &(verify_options){.threads = recorded->threads}, &verdict, error))
            return false;
        times[i] = bench_milliseconds_since(start_ns);
        if (!verify_passed(&verdict))
            return error_set(error, CAMBER_MISMATCH, "the run does not verify");
    }
    qsort(times, VERIFICATIONS, sizeof *times, bench_compare_times);
    camber_put_number(figures, "threads", recorded->threads);
    camber_put_number(figures, "milliseconds", times[VERIFICATIONS / 2]);
    return true;
}

/* As `replay show` does it: the file is opened afresh. */
static bool bench_seek_once(const bench_recording *recorded, uint64_t tick, camber_error *error) {
    archive *store = archive_open(recorded->path, error);
    playback *cursor = store ? playback_open(store, &recorded->run, error) : NULL;
    bool reached = cursor && playback_seek(cursor, tick, NULL, error) &&
                   !playback_explain_divergence(cursor, error);
    playback_close(cursor);
    archive_close(store);
    return reached;
}

static bool bench_read_here_and_there(const bench_recording *recorded, camber_buffer *figures,
                                      camber_error *error) {
    double times[SEEKS];
    uint64_t stream = random_stream(0, 1);
    for (size_t i = 0; i < SEEKS; i++) {
        uint64_t tick = (uint64_t)(random_unit(&stream) * (double)recorded->run.last_tick);
        uint64_t start_ns = uv_hrtime();
        if (!bench_seek_once(recorded, tick, error))
            return false;
        times[i] = bench_milliseconds_since(start_ns);
    }
    qsort(times, SEEKS, sizeof *times, bench_compare_times);
    camber_put_number(figures, "medianMilliseconds", times[SEEKS / 2]);
    camber_put_number(figures, "worstMilliseconds", times[SEEKS - 1]);
    return bench_clip(recorded, figures, error);
}

static bool bench_size(const bench_settings *settings, camber_buffer *figures,
                       camber_error *error) {
    return bench_with_tape(settings, settings->size, bench_read_size, figures, error);
}

static bool bench_verify(const bench_settings *settings, camber_buffer *figures,
                         camber_error *error) {
    return bench_with_tape(settings, settings->size, bench_read_all, figures, error);
}

static bool bench_seek(const bench_settings *settings, camber_buffer *figures,
                       camber_error *error) {
    return bench_with_tape(settings, 60 * settings->size, bench_read_here_and_there, figures,
                           error);
}

const bench_workload bench_replay_workloads[] = {
    {"recording", "the file of N minutes of the standard room, and a 10 s clip", bench_size, 60, 0},
    {"verify", "verifying N minutes of the standard room", bench_verify, 60, 0},
    {"seek", "opening N hours of the standard room at a random tick", bench_seek, 24, 0},
    {0},
};
