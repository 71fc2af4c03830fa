/* What a game's script costs. Bots race once, and only the steps of their frames are timed. */
#include "tools/cli/bench/workload.h"

#include "core/data/error.h"
#include "server/load/scenes.h"

#include <stdlib.h>
#include <string.h>

enum { DRIVERS = 8, TICKS = 7200 };

typedef struct bench_race {
    camber_world *opening;
    camber_input inputs[TICKS][DRIVERS];
    double least_seconds;
} bench_race;

static void bench_copy_less_script(const char *key, camber_value value, camber_buffer *out) {
    if (camber_kind_of(value) != CAMBER_MAP) {
        camber_put(out, key, value);
        return;
    }
    size_t map = camber_open_map(out, key);
    CAMBER_EACH (item, value)
        if (strcmp(item.key, "source") != 0)
            bench_copy_less_script(item.key, item.value, out);
    camber_close(out, map);
}

static camber_scene *bench_less_script(const camber_scene *scene, camber_error *error) {
    camber_buffer document = {0};
    bench_copy_less_script(NULL, camber_scene_document(scene), &document);
    camber_scene *bare =
        document.failed ? NULL : camber_scene_load(camber_value_in(&document), NULL, error);
    if (document.failed)
        error_no_memory(error);
    camber_buffer_free(&document);
    return bare;
}

/* With `bots` they drive, and their inputs are kept. */
static bool bench_play(bench_race *race, camber_bot *bots, camber_error *error) {
    camber_world *world = camber_world_clone(race->opening);
    if (!world)
        return error_no_memory(error);
    camber_frame frame = {0};
    double start = bench_processor_seconds();
    for (int tick = 0; tick < TICKS; tick++) {
        for (uint32_t seat = 0; bots && seat < DRIVERS; seat++)
            race->inputs[tick][seat] = camber_bot_drive(&bots[seat], world, seat);
        memcpy(frame.inputs, race->inputs[tick], sizeof race->inputs[tick]);
        camber_world_step(world, &frame, NULL);
        volatile uint64_t hash = camber_world_hash(world);
        (void)hash;
    }
    double spent = bench_processor_seconds() - start;
    if (bots || spent < race->least_seconds)
        race->least_seconds = spent;
    camber_world_destroy(world);
    return true;
}

static bool bench_open_race(bench_race *race, camber_scene *scene, camber_error *error) {
    race->opening = camber_world_create(scene, &(camber_world_options){.seats = DRIVERS}, error);
    return race->opening && bench_play(race, (camber_bot[DRIVERS]){0}, error);
}

/* The two take turns, and each counts its quickest. */
static bool bench_game(const bench_settings *settings, camber_buffer *figures,
                       camber_error *error) {
    bench_race *races = calloc(2, sizeof *races);
    if (!races)
        return error_no_memory(error);
    camber_scene *scene = scenes_open(settings->scene ? settings->scene : "karts", NULL, error);
    camber_scene *bare = scene ? bench_less_script(scene, error) : NULL;
    bool fine =
        bare && bench_open_race(&races[0], scene, error) && bench_open_race(&races[1], bare, error);
    double end = bench_processor_seconds() + settings->seconds;
    do
        fine = fine && bench_play(&races[0], NULL, error) && bench_play(&races[1], NULL, error);
    while (fine && bench_processor_seconds() < end);
    if (fine) {
        camber_put_number(figures, "microsecondsPerTick", 1e6 * races[0].least_seconds / TICKS);
        camber_put_number(figures, "microsecondsWithoutScript",
                          1e6 * races[1].least_seconds / TICKS);
    }
    camber_world_destroy(races[0].opening);
    camber_world_destroy(races[1].opening);
    camber_scene_release(scene);
    camber_scene_release(bare);
    free(races);
    return fine;
}

const bench_workload bench_game_workloads[] = {
    {"game", "stepping karts with 8 drivers, with its script and without", bench_game, 0, 1.5},
    {0},
};
