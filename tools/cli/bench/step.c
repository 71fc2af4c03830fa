/* Stepping, with no network and no disk. A tick is the bots' driving, the step and the hash. */
#include "tools/cli/bench/workload.h"

#include "core/data/error.h"
#include "server/load/scenes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { USUAL_SEATS = 8, TRAFFIC = 12, RUNS = 3, WARM_UP_TICKS = 600, TICKS_PER_LOOK = 100 };

typedef struct bench_world {
    uint32_t extra_cars, extra_patches; /* added to the highway */
    double circuit_m;                   /* above 0, a generated circuit in place of the highway */
} bench_world;

typedef struct bench_result {
    double cars; /* in the world, on average */
    double ticks_per_second, car_updates_per_second;
} bench_result;

/* Opens the entity `id` and its components. Close both marks. */
static size_t bench_open_entity(camber_buffer *out, const char *id, size_t *components) {
    size_t entity = camber_open_map(out, id);
    *components = camber_open_map(out, "components");
    return entity;
}

static void bench_put_component(camber_buffer *out, const char *name, const char *prop,
                                double value) {
    size_t props = camber_open_map(out, name);
    camber_put_number(out, prop, value);
    camber_close(out, props);
}

/* A car-sized box `across` the highway's centre at `z`. */
static void bench_put_mesh(camber_buffer *out, double z, double across) {
    size_t mesh = camber_open_map(out, "MeshPrimitive");
    camber_put_number(out, "width", 1.8);
    camber_put_number(out, "depth", 4);
    size_t position = camber_open_map(out, "position");
    camber_put_number(out, "x", 14 * sin(z * (2 * 3.141592653589793 / 420)) + across);
    camber_put_number(out, "z", z);
    camber_close(out, position);
    camber_close(out, mesh);
}

/* Two files of traffic, 30 m apart, at speeds that make each car mind the one ahead. */
static void bench_put_car(camber_buffer *out, uint32_t number) {
    char id[32];
    size_t components;
    snprintf(id, sizeof id, "Extra%u", number);
    size_t entity = bench_open_entity(out, id, &components);
    bench_put_component(out, "CarDrive", "cruiseSpeed", 30 + number % 7);
    bench_put_mesh(out, 600 + 15.0 * number, number % 2 ? 2 : -2);
    camber_close(out, components);
    camber_close(out, entity);
}

static void bench_put_patch(camber_buffer *out, uint32_t number) {
    char id[32];
    size_t components;
    snprintf(id, sizeof id, "Patch%u", number);
    size_t entity = bench_open_entity(out, id, &components);
    bench_put_component(out, "SurfacePatch", "halfWidth", 1.5);
    bench_put_mesh(out, 200 + 100.0 * number, 3.0 * (number % 5) - 6);
    camber_close(out, components);
    camber_close(out, entity);
}

static void bench_put_circuit(camber_buffer *out, double length_m) {
    size_t components, entity = bench_open_entity(out, "Course", &components);
    size_t track = camber_open_map(out, "Track");
    bench_put_component(out, "generate", "length", length_m);
    camber_close(out, track);
    bench_put_component(out, "TrackSurface", "tile", 4);
    bench_put_component(out, "Race", "laps", 100000);
    camber_close(out, components);
    camber_close(out, entity);
}

static camber_scene *bench_scene(const bench_world *workload, camber_error *error) {
    camber_scene *highway = scenes_open("highway", NULL, error);
    if (!highway)
        return NULL;
    camber_value bundled = camber_scene_document(highway);
    camber_buffer document = {0};
    size_t map = camber_open_map(&document, NULL);
    if (workload->circuit_m > 0) {
        camber_put(&document, "Car", camber_get(bundled, "Car"));
        bench_put_circuit(&document, workload->circuit_m);
    } else {
        CAMBER_EACH (item, bundled)
            camber_put(&document, item.key, item.value);
    }
    for (uint32_t number = 0; number < workload->extra_cars; number++)
        bench_put_car(&document, number);
    for (uint32_t number = 0; number < workload->extra_patches; number++)
        bench_put_patch(&document, number);
    camber_close(&document, map);

    camber_scene *scene = NULL;
    if (document.failed)
        error_no_memory(error);
    else
        scene = camber_scene_load(camber_value_in(&document), NULL, error);
    camber_buffer_free(&document);
    camber_scene_release(highway);
    return scene;
}

double bench_processor_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void bench_advance(camber_world *world, camber_bot *bots, int ticks) {
    camber_frame frame = {0};
    uint32_t seats = camber_world_seats(world);
    for (int tick = 0; tick < ticks; tick++) {
        for (uint32_t seat = 0; seat < seats; seat++)
            frame.inputs[seat] = camber_bot_drive(&bots[seat], world, seat);
        camber_world_step(world, &frame, NULL);
        volatile uint64_t hash = camber_world_hash(world);
        (void)hash;
    }
}

static uint32_t bench_count_cars(const camber_world *world) {
    uint32_t cars = 0;
    camber_entity car;
    for (uint32_t at = 0; camber_world_next(world, CAMBER_ROLE_CAR, &at, &car);)
        cars++;
    return cars;
}

static bench_result bench_run(camber_world *world, double seconds) {
    camber_bot bots[CAMBER_MAX_SEATS] = {0};
    double ticks = 0, updates = 0, spent = 0;
    bench_advance(world, bots, WARM_UP_TICKS);
    for (double start = bench_processor_seconds(); spent < seconds;) {
        bench_advance(world, bots, TICKS_PER_LOOK);
        ticks += TICKS_PER_LOOK;
        updates += TICKS_PER_LOOK * bench_count_cars(world);
        spent = bench_processor_seconds() - start;
    }
    return (bench_result){updates / ticks, ticks / spent, updates / spent};
}

static int bench_compare(const void *a, const void *b) {
    double x = ((const bench_result *)a)->car_updates_per_second,
           y = ((const bench_result *)b)->car_updates_per_second;
    return (x > y) - (x < y);
}

/* The median of three runs, in processor time. */
static bool bench_step(bench_world workload, const bench_settings *settings, camber_buffer *figures,
                       camber_error *error) {
    camber_scene *scene = bench_scene(&workload, error);
    uint32_t seats = settings->seats == OPTION_ABSENT ? USUAL_SEATS : (uint32_t)settings->seats;
    bench_result runs[RUNS];
    size_t done = 0;
    for (; scene && done < RUNS; done++) {
        camber_world *world = camber_world_create(
            scene, &(camber_world_options){.seed = done, .seats = seats}, error);
        if (!world)
            break;
        runs[done] = bench_run(world, settings->seconds / RUNS);
        camber_world_destroy(world);
    }
    camber_scene_release(scene);
    if (done < RUNS)
        return false;
    qsort(runs, RUNS, sizeof runs[0], bench_compare);
    camber_put_number(figures, "cars", runs[RUNS / 2].cars);
    camber_put_number(figures, "microsecondsPerTick", 1e6 / runs[RUNS / 2].ticks_per_second);
    camber_put_number(figures, "carUpdatesPerSecond", runs[RUNS / 2].car_updates_per_second);
    return true;
}

static bool bench_standard(const bench_settings *settings, camber_buffer *figures,
                           camber_error *error) {
    return bench_step((bench_world){0}, settings, figures, error);
}

static bool bench_cars(const bench_settings *settings, camber_buffer *figures,
                       camber_error *error) {
    int64_t extra = settings->size - USUAL_SEATS - TRAFFIC;
    return bench_step((bench_world){.extra_cars = extra > 0 ? (uint32_t)extra : 0}, settings,
                      figures, error);
}

static bool bench_patches(const bench_settings *settings, camber_buffer *figures,
                          camber_error *error) {
    return bench_step((bench_world){.extra_patches = (uint32_t)settings->size}, settings, figures,
                      error);
}

static bool bench_circuit(const bench_settings *settings, camber_buffer *figures,
                          camber_error *error) {
    return bench_step((bench_world){.circuit_m = 1000 * (double)settings->size}, settings, figures,
                      error);
}

const bench_workload bench_step_workloads[] = {
    {"standard", "stepping the highway with 8 bots, 12 traffic cars and hazards", bench_standard, 0,
     1.5},
    {"cars", "stepping the highway with N cars", bench_cars, 200, 1.5},
    {"patches", "stepping the highway with N more patches", bench_patches, 400, 1.5},
    {"circuit", "stepping 8 bots round a circuit of N km", bench_circuit, 1, 1.5},
    {0},
};
