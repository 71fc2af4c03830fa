/* What clients send, as talk.h describes it, to a server that records. */
#include "proto/text/print.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/talk.h"
#include "tests/fuzz/world.h"

#include <stdlib.h>

enum { KEPT_BYTES = 64 << 20 };

static recorder *writer;

static void messages_sow_one(camber_buffer *text) {
    talk_pack(text);
    fuzz_seed(text);
}

static void messages_sow(void) {
    /* JSON has no bytes, so here is one driver's action: three float32. */
    static const char step[] = "\x82\xa4type\xaa"
                               "batch.step\xa7"
                               "actions\xc4\x0c\0\0\x80\x3f\0\0\0\0\0\0\0\x3f";
    static const char create[] = "{\"type\": \"batch.create\", \"scene\": \"skidpad\", "
                                 "\"maxTicks\": 2, \"record\": true}";
    camber_buffer bytes = {0};
    camber_buffer_append(&bytes, create, sizeof create - 1);
    talk_pack(&bytes);
    for (int i = 0; i < 3; i++)
        camber_buffer_append(&bytes, step, sizeof step - 1);
    fuzz_seed(&bytes);
    print_into(
        &bytes,
        "{\"type\": \"join\", \"stream\": \"delta\", \"create\": {\"replay\": \"%s\"}}\n5\n"
        "{\"type\": \"playback\", \"seek\": 9, \"step\": 2, \"speed\": 4, \"paused\": false}\n"
        "5\n{\"type\": \"takeover\", \"car\": \"Car\"}\n5\n",
        world_recorded_run());
    messages_sow_one(&bytes);
    fuzz_seed_files("tests/fuzz/seeds/messages/*.jsonl", messages_sow_one);
}

static void messages_finish(void) {
    REQUIRE(recorder_close(writer, &fuzz_error));
}

static void messages_run(const uint8_t *bytes, size_t size) {
    if (!writer) {
        recorder_options options = {.path = fuzz_path("runs.db"), .keep.max_bytes = KEPT_BYTES};
        REQUIRE((writer = recorder_open(&options, &fuzz_error)) && atexit(messages_finish) == 0);
    }
    staged *stage = staged_open(writer, WORLD_RECORDING);
    staged_host(stage, world_scene(0));
    talk_play(stage, bytes, size);
    staged_close(stage);
}

const fuzz_target fuzz_messages = {"messages", messages_sow, messages_run, .of_values = true};
