/* record FILE: plays each bundled scene, and one of single-track cars, with bots, random inputs and
 * commands, writes the sessions to FILE, and prints the hashes that every platform must match. */
#include "core/math/random.h"
#include "core/math/real.h"
#include "core/scene/scene.h"
#include "proto/text/json.h"
#include "server/load/file.h"
#include "server/load/scenes.h"
#include "tests/cross/session.h"

enum { TICKS = 7200, SEATS = 6, BOTS = 4, INPUT_TICKS = 25, COMMAND_TICKS = 90 };

typedef struct player {
    camber_world *world;
    camber_frame frame;
    camber_bot bots[BOTS];
    uint64_t stream;
} player;

/* Makes up one command about a seat's car. Those that do not suit a scene test refusal. */
static void record_word_command(player *self, char *json, size_t size) {
    const char *id = camber_world_seat_id(self->world, random_below(&self->stream, SEATS));
    double unit = random_unit(&self->stream);
    camber_entity car = {0};
    if (!camber_world_find(self->world, id, &car)) {
        snprintf(json, size, "{\"command\": \"seat.take\", \"entityId\": \"%s\"}", id);
        return;
    }
    switch (random_below(&self->stream, 9)) {
    case 0:
        snprintf(json, size, "{\"command\": \"seat.leave\", \"entityId\": \"%s\"}", id);
        break;
    case 1:
        snprintf(json, size, "{\"command\": \"car.reset\", \"entityId\": \"%s\"}", id);
        break;
    case 2:
        snprintf(json, size,
                 "{\"command\": \"set\", \"entityId\": \"%s\", \"component\": \"CarDrive\","
                 " \"props\": {\"grip\": %.17g, \"maxSpeed\": %.17g}}",
                 id, 0.3 + 0.7 * unit, 20 + 40 * unit);
        break;
    case 3:
        snprintf(json, size, "{\"command\": \"entity.move\", \"entityId\": \"%s\", \"yaw\": %.17g}",
                 id, car.yaw + unit - 0.5);
        break;
    case 4:
        snprintf(json, size,
                 "{\"command\": \"entity.add\", \"entityId\": \"Spill\", \"components\": {"
                 "\"MeshPrimitive\": {\"position\": [%.17g, %.17g, %.17g], \"rotation\": %.17g},"
                 " \"SurfacePatch\": {\"surface\": \"oil\"}}}",
                 car.x + car.vx, car.y, car.z + car.vz, unit);
        break;
    case 5:
        snprintf(json, size, "{\"command\": \"entity.remove\", \"entityId\": \"Spill\"}");
        break;
    case 6:
        snprintf(json, size,
                 "{\"command\": \"car.effect\", \"entityId\": \"%s\", \"name\": \"e%.0f\","
                 " \"seconds\": 9, \"gripScale\": %.17g}",
                 id, 3 * unit, 0.5 + unit);
        break;
    case 7:
        snprintf(json, size,
                 "{\"command\": \"car.impulse\", \"entityId\": \"%s\", \"y\": %.17g, \"spin\": 2}",
                 id, 6 * unit);
        break;
    default:
        snprintf(json, size, "{\"command\": \"roadSpawner.clear\"}");
    }
}

static void record_fill_frame(player *self) {
    for (uint32_t seat = 0; seat < SEATS; seat++) {
        if (seat < BOTS) {
            self->frame.inputs[seat] = camber_bot_drive(&self->bots[seat], self->world, seat);
        } else if (random_below(&self->stream, INPUT_TICKS) == 0) {
            double throttle = random_between(&self->stream, -0.6, 2);
            double brake = random_between(&self->stream, -4, 1);
            double steer = random_between(&self->stream, -0.7, 0.7);
            self->frame.inputs[seat] = camber_input_of(throttle, brake, steer);
            uint32_t press = random_below(&self->stream, 16);
            self->frame.inputs[seat].buttons = press < 2    ? CAMBER_HANDBRAKE
                                               : press == 2 ? CAMBER_RESCUE
                                               : press < 8  ? CAMBER_RESCUE << 1 /* a game's own */
                                                            : 0;
        }
    }
    camber_frame_clear_commands(&self->frame);
    if (random_below(&self->stream, COMMAND_TICKS) != 0)
        return;
    char json[512];
    camber_buffer command = {0};
    camber_error error;
    record_word_command(self, json, sizeof json);
    session_require(json_read(json, strlen(json), &command, &error) &&
                        camber_frame_add(&self->frame, camber_value_in(&command), &error),
                    &error);
    camber_buffer_free(&command);
}

static void record_frames(const char *name, camber_scene *scene, uint64_t seed,
                          camber_buffer *frames) {
    camber_error error;
    player self = {.stream = seed};
    self.world =
        camber_world_create(scene, &(camber_world_options){.seed = seed, .seats = SEATS}, &error);
    session_require(self.world, &error);
    uint64_t digest = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        camber_input previous[SEATS];
        memcpy(previous, self.frame.inputs, sizeof previous);
        record_fill_frame(&self);
        camber_frame_encode(&self.frame, previous, SEATS, frames);
        session_step(name, self.world, &self.frame, &digest);
    }
    camber_frame_free(&self.frame);
    camber_world_destroy(self.world);
}

static void record_session(const char *name, uint64_t seed, camber_buffer *out) {
    camber_buffer document = {0}, binary = {0}, frames = {0};
    camber_error error;
    camber_scene *read = scenes_open(name, NULL, &error);
    session_require(read, &error);
    camber_put(&document, NULL, camber_value_in(&read->authored)); /* which has its script inside */
    camber_scene_release(read);
    session_draw_scenes(name, camber_value_in(&document), seed);
    camber_scene *scene =
        camber_scene_load(camber_value_in(&document), &(camber_load_options){.seed = seed}, &error);
    session_require(scene, &error);
    camber_scene_encode(scene, &binary);
    record_frames(name, scene, seed, &frames);

    size_t map = camber_open_map(out, NULL);
    camber_put_text(out, "name", name);
    camber_put_number(out, "seed", (double)seed);
    camber_put_number(out, "seats", SEATS);
    camber_put(out, "document", camber_value_in(&document));
    camber_put_bytes(out, "scene", binary.data, binary.size);
    camber_put_bytes(out, "frames", frames.data, frames.size);
    camber_close(out, map);
    session_require(!binary.failed && !frames.failed && !out->failed, NULL);
    camber_scene_release(scene);
    camber_buffer_free(&document);
    camber_buffer_free(&binary);
    camber_buffer_free(&frames);
}

int main(int count, char **words) {
    static const uint64_t seeds[] = {0, CAMBER_MAX_SEED - SESSION_TRACK_SEEDS};
    session_require(count == 2, &(camber_error){.message = "usage: record FILE"});
    camber_buffer out = {0};
    size_t list = camber_open_list(&out, NULL);
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        for (const scenes_bundled *bundled = scenes_bundle; bundled->name; bundled++)
            record_session(bundled->name, seeds[i], &out);
        record_session("tests/cross/single_track.json", seeds[i], &out);
    }
    camber_close(&out, list);
    camber_error error;
    session_require(file_write(words[1], out.data, out.size, &error), &error);
    camber_buffer_free(&out);
    return EXIT_SUCCESS;
}
