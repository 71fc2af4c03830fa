/* A circuit file, of any kind. */
#include "proto/scene/scene_read.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/world.h"

enum { MAX_DRIVEN_M = 2000 }; /* a longer track is slower, and no different */

static void circuit_sow_both(camber_buffer *utf8) {
    camber_buffer utf16 = {0};
    camber_buffer_append(&utf16, "\xff\xfe", 2);
    for (size_t i = 0; i < utf8->size; i++)
        camber_buffer_append(&utf16, (uint8_t[]){utf8->data[i], 0}, 2);
    fuzz_seed(&utf16);
    fuzz_seed(utf8);
}

static void circuit_sow(void) {
    fuzz_seed_files("tests/fuzz/seeds/circuit/*", circuit_sow_both);
}

static void circuit_run(const uint8_t *bytes, size_t size) {
    camber_scene *scene = scene_read_circuit(bytes, size, NULL, &fuzz_error);
    if (!scene)
        fuzz_require_refusal();
    else if (camber_track_length(camber_scene_about(scene).track) < MAX_DRIVEN_M && size % 8 == 0)
        world_try_scene(scene, 2);
    camber_scene_release(scene);
}

const fuzz_target fuzz_circuit = {"circuit", circuit_sow, circuit_run, .of_values = false};
