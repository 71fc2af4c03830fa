#include "tests/fuzz/world.h"

#include "core/data/envelope.h"
#include "proto/export/gltf.h"
#include "proto/export/track_map.h"
#include "proto/pack/pack.h"
#include "proto/stream/decoder.h"
#include "proto/stream/stream.h"
#include "replays/search/random_command.h"
#include "replays/store/catalog.h"
#include "server/load/scenes.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

enum { WORD = 8, STIR_TICKS = 12, SCENE_TICKS = 30, TAKES = 3, MAX_DRAWN_M = 400 };

camber_scene *world_scene(size_t number) {
    static const char *const names[WORLD_SCENES] = {"tests/fuzz/seeds/scene/loop.json", "highway",
                                                    "classic", "skidpad",
                                                    "tests/fuzz/seeds/scene/arena.json"};
    static camber_scene *scenes[WORLD_SCENES];
    number %= WORLD_SCENES;
    if (!scenes[number])
        REQUIRE(scenes[number] = scenes_open(names[number], NULL, &fuzz_error));
    return scenes[number];
}

camber_world *world_open(size_t number) {
    camber_world_options options = {.seats = WORLD_SEATS};
    camber_world *world = camber_world_create(world_scene(number), &options, &fuzz_error);
    REQUIRE(world);
    return world;
}

const char *world_recorded_run(void) {
    static run_info run;
    archive *store = archive_open(WORLD_RECORDING, &fuzz_error);
    REQUIRE(store && catalog_find(store, NULL, &run, &fuzz_error));
    archive_close(store);
    return run.id;
}

void world_stir(camber_world *world, uint32_t ticks, uint64_t seed,
                void (*stepped)(void *context, const camber_frame *, const camber_world *),
                void *context) {
    camber_buffer catalogue = {0};
    camber_catalogue(&catalogue);
    random_commands commands = {.stream = seed, .catalogue = camber_value_in(&catalogue)};
    camber_frame frame = {0};
    camber_bot bots[WORLD_SEATS] = {0};
    for (uint32_t tick = 1; tick <= ticks; tick++) {
        for (uint32_t seat = 0; seat < WORLD_SEATS; seat++)
            frame.inputs[seat] = camber_bot_drive(&bots[seat], world, seat);
        camber_frame_clear_commands(&frame);
        if (tick % STIR_TICKS == 0)
            camber_frame_add(&frame, random_command_next(&commands, world), NULL);
        camber_world_step(world, &frame, NULL);
        if (stepped)
            stepped(context, &frame, world);
    }
    camber_frame_free(&frame);
    random_commands_free(&commands);
    camber_buffer_free(&catalogue);
}

/* ---- Trying one ---- */

static void world_try_stream(stream_subscriber *subscriber, decoder *client) {
    camber_buffer bytes = {0}, message = {0};
    if (stream_take(subscriber, NULL, &bytes)) {
        REQUIRE(pack_read(NULL, bytes.data, bytes.size, &message, &fuzz_error));
        REQUIRE(decoder_read(client, camber_value_in(&message), &fuzz_error));
        REQUIRE(!client->desynced);
    }
    camber_buffer_free(&bytes);
    camber_buffer_free(&message);
}

static void world_try_sensors(const camber_world *world) {
    static camber_sensors *sensors;
    static float *reading;
    if (!sensors) {
        REQUIRE(sensors = camber_sensors_create((camber_value){0}, &fuzz_error));
        REQUIRE(reading = calloc(camber_sensors_size(sensors), sizeof *reading));
    }
    camber_sensors_read(sensors, world, 0, reading);
    for (size_t i = 0; i < camber_sensors_size(sensors); i++)
        REQUIRE(isfinite(reading[i]));
}

static void world_try_writing(const camber_world *world) {
    static void (*const writers[])(const camber_world *, camber_buffer *) = {camber_world_describe,
                                                                             camber_world_inspect};
    camber_buffer out = {0};
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        writers[i](world, &out);
        REQUIRE(camber_value_check(out.data, out.size).at);
        camber_buffer_clear(&out);
    }
    camber_world_save(world, false, &out);
    camber_world *copy =
        camber_world_restore(camber_world_scene(world), out.data, out.size, &fuzz_error);
    REQUIRE(copy && camber_world_hash(copy) == camber_world_hash(world));
    camber_world_destroy(copy);
    camber_buffer_free(&out);
}

void world_try(camber_world *world, script *lines, uint32_t ticks, bool forged) {
    uint32_t seats = camber_world_seats(world);
    stream_source *source = stream_source_create();
    stream_source_open(source, world, NULL);
    camber_listener listener = stream_source_listener(source);
    /* One stream for each world, since any more would leave the fuzzer little time for worlds. */
    stream_options options = {.kind = (stream_kind)((camber_world_hash(world) + ticks) % 3),
                              .rate = 1,
                              .seat = seats ? 0 : CAMBER_EVERY_SEAT};
    stream_subscriber *subscriber = stream_subscribe(source, &options);
    decoder client;
    decoder_init(&client);
    camber_frame frame = {0};
    camber_bot bots[CAMBER_MAX_SEATS] = {0};
    for (uint32_t left = ticks; left--;) {
        for (uint32_t seat = 0; seat < seats; seat++)
            if (!lines || !lines->drives[seat])
                frame.inputs[seat] = camber_bot_drive(&bots[seat], world, seat);
        camber_frame_clear_commands(&frame);
        if (lines)
            REQUIRE(script_play(lines, camber_world_tick(world) + 1, &frame, &fuzz_error));
        camber_world_step(world, &frame, &listener);
        stream_source_advance(source, &frame);
        if (left % (ticks / TAKES + 1) == 0) {
            REQUIRE(forged || camber_world_check(world, &fuzz_error));
            world_try_stream(subscriber, &client);
        }
    }
    if (seats)
        world_try_sensors(world);
    world_try_writing(world);
    camber_frame_free(&frame);
    decoder_free(&client);
    stream_unsubscribe(subscriber);
    stream_source_destroy(source);
}

/* Even a small mesh takes as long as a hundred worlds, so most scenes go without. */
static void world_try_drawing(const camber_scene *scene, uint64_t hash) {
    const camber_track *track = camber_scene_about(scene).track;
    camber_buffer out = {0};
    if (!track || camber_track_length(track) > MAX_DRAWN_M || hash % 8)
        return;
    track_map_write(scene, "", &out);
    if (!gltf_write(scene, &out, &fuzz_error))
        fuzz_require_refusal();
    camber_buffer_free(&out);
}

void world_try_scene(camber_scene *scene, uint32_t seats) {
    camber_buffer first = {0}, second = {0};
    camber_scene_encode(scene, &first);
    camber_scene *copy = camber_scene_decode(first.data, first.size, &fuzz_error);
    REQUIRE(copy);
    camber_scene_encode(copy, &second);
    REQUIRE(first.size == second.size && memcmp(first.data, second.data, first.size) == 0);

    camber_world *world =
        camber_world_create(copy, &(camber_world_options){.seats = seats}, &fuzz_error);
    if (world)
        world_try(world, NULL, SCENE_TICKS, false);
    else
        fuzz_require_refusal();
    world_try_drawing(copy, bytes_load(first.data + first.size - WORD, WORD));
    camber_world_destroy(world);
    camber_scene_release(copy);
    camber_buffer_free(&first);
    camber_buffer_free(&second);
}

/* ---- Forging ---- */

/* The linker sends calls here, so that a forger can learn what hash a restore expects. */
uint64_t __real_camber_world_hash(const camber_world *world);
uint64_t __wrap_camber_world_hash(const camber_world *world);

static _Thread_local uint64_t last_hash;

uint64_t __wrap_camber_world_hash(const camber_world *world) {
    return last_hash = __real_camber_world_hash(world);
}

static void world_seal(uint8_t *state, size_t size) {
    envelope_end(&(camber_buffer){state, size - WORD, size, .fixed = true}, 0);
}

void world_mend(camber_scene *scene, uint8_t *state, size_t size) {
    if (size < 2 * WORD)
        return;
    world_seal(state, size);
    camber_world_destroy(camber_world_restore(scene, state, size, NULL));
    bytes_store(state + size - 2 * WORD, last_hash, WORD);
    world_seal(state, size);
}
