/* A game's script, in a small world that has something for each part of the API. */
#include "core/data/text.h"
#include "proto/text/json.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

enum { SEATS = 2, TICKS = 3 };

static const char game_entities[] =
    "{\"Car\": {\"tags\": [\"player\"], \"components\": {\"CarDrive\": {}, \"Vars\": {\"health\": "
    "9, \"item\": \"none\", \"armed\": true, \"laps\": [0, 0, 0], \"names\": [\"a\", \"b\"]}}}, "
    "\"Shot\": {\"components\": {\"Pool\": {\"name\": \"shot\", \"size\": 2}, \"Projectile\": {}, "
    "\"Vars\": {\"owner\": \"\"}}}, \"Road\": {\"components\": {\"RoadTreadmill\": {}}}}";

/* Each paragraph by itself, since a short script is more often sound after a change. */
static void game_sow_paragraphs(camber_buffer *file) {
    camber_buffer_append(file, "", 1);
    for (const char *at = (const char *)file->data, *end; *at; at = end + strspn(end, "\n")) {
        end = strstr(at, "\n\n");
        end = end ? end : at + strlen(at);
        camber_buffer paragraph = {0};
        camber_buffer_append(&paragraph, at, (size_t)(end - at));
        fuzz_seed(&paragraph);
    }
    camber_buffer_free(file);
}

static void game_sow(void) {
    fuzz_seed_files("server/scenes/*.js", game_sow_paragraphs);
    fuzz_seed_files("tests/fuzz/seeds/game/*.txt", game_sow_paragraphs);
}

static camber_scene *game_load(const char *source) {
    static camber_buffer entities;
    if (!entities.size)
        REQUIRE(json_read(game_entities, strlen(game_entities), &entities, &fuzz_error));
    camber_buffer out = {0};
    size_t all = camber_open_map(&out, NULL);
    CAMBER_EACH (item, camber_value_in(&entities))
        camber_put(&out, item.key, item.value);
    size_t match = camber_open_map(&out, "Match"), parts = camber_open_map(&out, "components");
    size_t game = camber_open_map(&out, "Game"), buttons = camber_open_list(&out, "buttons");
    camber_put_text(&out, NULL, "fire");
    camber_close(&out, buttons);
    camber_put_bool(&out, "match", true);
    camber_put_text(&out, "source", source);
    camber_close(&out, game);
    camber_close(&out, parts);
    camber_close(&out, match);
    camber_close(&out, all);
    camber_scene *scene = camber_scene_load(camber_value_in(&out), NULL, &fuzz_error);
    camber_buffer_free(&out);
    return scene;
}

static void game_hear(void *context, const camber_event *event) {
    (void)context;
    REQUIRE(camber_value_check(event->body.at, camber_value_size(event->body)).at);
}

/* A world that is restored before each step must keep up, or the script has state of its own. */
static void game_play(camber_scene *scene) {
    camber_world *world =
        camber_world_create(scene, &(camber_world_options){.seats = SEATS}, &fuzz_error);
    REQUIRE(world);
    camber_frame frame = {0};
    camber_bot bot = {0};
    for (int tick = 0; tick < TICKS; tick++) {
        camber_buffer saved = {0};
        camber_world_save(world, false, &saved);
        camber_world *twin = camber_world_restore(scene, saved.data, saved.size, &fuzz_error);
        REQUIRE(twin);
        frame.inputs[0].buttons = tick == 1;
        frame.inputs[1] = camber_bot_drive(&bot, world, 1);
        camber_world_step(world, &frame, &(camber_listener){game_hear, NULL});
        camber_world_step(twin, &frame, NULL);
        REQUIRE(camber_world_check(world, &fuzz_error));
        REQUIRE(camber_world_hash(twin) == camber_world_hash(world));
        camber_world_destroy(twin);
        camber_buffer_free(&saved);
    }
    camber_frame_free(&frame);
    camber_world_destroy(world);
}

static void game_run(const uint8_t *bytes, size_t size) {
    char *source = calloc(size + 1, 1);
    REQUIRE(source);
    memcpy(source, bytes, text_valid_prefix((const char *)bytes, size));
    camber_scene *scene = game_load(source);
    if (scene)
        game_play(scene);
    else
        fuzz_require_refusal();
    camber_scene_release(scene);
    free(source);
}

const fuzz_target fuzz_game = {"game", game_sow, game_run, .of_tokens = true};
