/* A scene: as JSON, or as the packed value inside its binary form, which gets its envelope here. */
#include "core/data/envelope.h"
#include "proto/scene/scene_read.h"
#include "server/load/scenes.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/world.h"

static void scene_sow_packed(camber_scene *scene) {
    camber_buffer packed = {0};
    REQUIRE(scene);
    camber_put(&packed, NULL, camber_scene_document(scene));
    camber_scene_release(scene);
    fuzz_seed(&packed);
}

static void scene_sow_both(camber_buffer *json) {
    scene_sow_packed(scene_read_json(json->data, json->size, NULL, NULL, &fuzz_error));
    fuzz_seed(json);
}

/* A bundled scene is opened by its name, which finds its script. */
static void scene_sow(void) {
    for (const scenes_bundled *bundled = scenes_bundle; bundled->name; bundled++)
        scene_sow_packed(scenes_open(bundled->name, NULL, &fuzz_error));
    fuzz_seed_files("server/scenes/*.json", fuzz_seed);
    fuzz_seed_files("tests/fuzz/seeds/scene/*.json", scene_sow_both);
}

static camber_scene *scene_decode(const uint8_t *bytes, size_t size) {
    camber_buffer binary = {0};
    size_t mark = envelope_begin(&(envelope){"CMBS", 1, ""}, &binary);
    camber_buffer_append(&binary, bytes, size);
    envelope_end(&binary, mark);
    camber_scene *scene = camber_scene_decode(binary.data, binary.size, &fuzz_error);
    camber_buffer_free(&binary);
    return scene;
}

static void scene_ignore(void *context, const char *warning) {
    (void)context, (void)warning;
}

static void scene_run(const uint8_t *bytes, size_t size) {
    scene_options options = {.load.warn = scene_ignore};
    camber_scene *scene = size && bytes[0] == '\t' /* which is also the tag of a packed map */
                              ? scene_decode(bytes, size)
                              : scene_read_json(bytes, size, &options, NULL, &fuzz_error);
    if (scene)
        world_try_scene(scene, camber_scene_about(scene).seats ? size % 4 : 0);
    else
        fuzz_require_refusal();
    camber_scene_release(scene);
}

const fuzz_target fuzz_scene = {"scene", scene_sow, scene_run, .of_values = true};
