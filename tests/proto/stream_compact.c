#include "proto/pack/pack.h"
#include "proto/stream/compact.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

static void assert_input(const compact_input *got, const compact_input *want) {
    ck_assert_uint_eq(got->tick, want->tick);
    ck_assert_mem_eq(&got->axes, &want->axes, sizeof got->axes);
}

TEST(inputs_have_the_documented_bytes_and_both_readers_take_them) {
    static const struct {
        compact_input input;
        const char *bytes;
        size_t size;
    } vectors[] = {
        {{121, {.throttle = 127, .steer = -32}}, "\x95\x01\x79\x7f\x00\xe0", 6},
        {{70000, {.throttle = -127, .brake = 255}},
         "\x95\x01\xce\x00\x01\x11\x70\xd0\x81\xcc\xff\x00",
         12},
        {{0, {.steer = 127}}, "\x95\x01\x00\x00\x00\x7f", 6},
    };
    for (size_t i = 0; i < sizeof vectors / sizeof *vectors; i++) {
        camber_buffer out = {0};
        compact_input_write(&vectors[i].input, 1, &out);
        ck_assert_uint_eq(out.size, vectors[i].size);
        ck_assert_mem_eq(out.data, vectors[i].bytes, out.size);

        compact_input got;
        for (size_t size = 0; size < out.size; size++)
            ck_assert_uint_eq(compact_input_scan(out.data, size, 1, &got), 0);
        ck_assert_uint_eq(compact_input_scan(out.data, out.size, 1, &got), out.size);
        assert_input(&got, &vectors[i].input);

        camber_buffer value = {0};
        got = (compact_input){0};
        ck_assert(pack_read(NULL, out.data, out.size, &value, NULL));
        ck_assert(compact_input_read(camber_value_in(&value), 1, &got, NULL));
        assert_input(&got, &vectors[i].input);
        camber_buffer_free(&value);
        camber_buffer_free(&out);
    }
}

TEST(a_wrong_input_is_refused_by_both_readers_with_its_place) {
    static const char *const cases[][2] = {
        {"[1, 5, 0, 0]", "input: must be [1, tick, throttle, brake, steer], got 4 items"},
        {"[1, -1, 0, 0, 0]", "input.tick: must be a whole number from 0"},
        {"[1, 5, 128, 0, 0]", "input.throttle: must be a whole number from -127 to 127"},
        {"[1, 5, 0, 256, 0]", "input.brake: must be a whole number from 0 to 255"},
        {"[1, 5, 0, 0, 0.5]", "input.steer"},
        {"[1, 5, 0, 0, 'left']", "input.steer"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        camber_value message = fixture_value("%s", cases[i][0]);
        compact_input input;
        camber_error error;
        ck_assert(!compact_input_read(message, 1, &input, &error));
        assert_contains(error.message, cases[i][1]);
        camber_buffer out = {0};
        pack_write(message, &out);
        ck_assert_uint_eq(compact_input_scan(out.data, out.size, 1, &input), 0);
        camber_buffer_free(&out);
    }
}
