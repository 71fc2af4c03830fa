/* A script, which is played. Its size picks the scene. */
#include "proto/text/json.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/world.h"

enum { STIRRED_TICKS = 96, TICKS_IN_ONE = 4, SEEDS = 10 * WORLD_SCENES, MAX_TICKS = 60, AFTER = 6 };

static void script_write_commands(void *out, const camber_frame *frame, const camber_world *world) {
    uint64_t tick = camber_world_tick(world) / TICKS_IN_ONE;
    CAMBER_EACH (command, camber_frame_commands(frame)) {
        camber_buffer line = {0};
        size_t map = camber_open_map(&line, NULL);
        camber_put_number(&line, "tick", (double)tick);
        CAMBER_EACH (item, command.value)
            camber_put(&line, item.key, item.value);
        camber_close(&line, map);
        json_write(camber_value_in(&line), out);
        camber_buffer_append(out, "\n", 1);
        camber_buffer_free(&line);
    }
}

static void script_sow(void) {
    fuzz_seed_files("replays/corpus/*.jsonl", fuzz_seed);
    for (size_t seed = 0; seed < SEEDS; seed++) {
        static const char first[] =
            "{\"tick\": 1, \"car\": \"Car\", \"throttle\": 1, \"steer\": 0.5}\n";
        camber_buffer text = {0};
        camber_world *world = world_open(seed);
        camber_buffer_append(&text, first, sizeof first - 1);
        world_stir(world, STIRRED_TICKS, seed, script_write_commands, &text);
        for (text.size--; (text.size + 1) % WORLD_SCENES != seed % WORLD_SCENES;)
            camber_buffer_append(&text, " ", 1);
        camber_buffer_append(&text, "\n", 1);
        fuzz_seed(&text);
        camber_world_destroy(world);
    }
}

static void script_run(const uint8_t *bytes, size_t size) {
    camber_world *world = world_open(size);
    script lines = {0};
    if (script_read(&lines, bytes, size, world, NULL, &fuzz_error))
        world_try(world, &lines, (uint32_t)real_min((double)lines.last_tick, MAX_TICKS) + AFTER,
                  false);
    else
        fuzz_require_refusal();
    script_free(&lines);
    camber_world_destroy(world);
}

const fuzz_target fuzz_script = {"script", script_sow, script_run, .of_values = true};
