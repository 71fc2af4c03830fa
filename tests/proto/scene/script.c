#include "proto/scene/script.h"

#include "core/math/real.h"
#include "tests/support/allocation.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

#include <stdio.h>

static char warning[512];

static void note_warning(void *context, const char *message) {
    (void)context;
    snprintf(warning, sizeof warning, "%s", message);
}

/* Reads for a world with the seats Car and Car#2. `text` uses ' for ". */
static bool read_script(script *lines, const char *text, bool strict, camber_error *error) {
    camber_world *world = fixture_world(0, 2, "{'Car': {'tags': ['player']}}");
    camber_buffer bytes = {0};
    for (; *text; text++)
        camber_buffer_append(&bytes, *text == '\'' ? "\"" : text, 1);
    bool read = script_read(lines, bytes.data, bytes.size, world,
                            &(camber_load_options){.warn = note_warning, .strict = strict}, error);
    camber_buffer_free(&bytes);
    camber_world_destroy(world);
    return read;
}

static void assert_input(camber_input input, int throttle, int brake, int steer) {
    ck_assert_int_eq(input.throttle, throttle);
    ck_assert_int_eq(input.brake, brake);
    ck_assert_int_eq(input.steer, steer);
}

TEST(an_input_holds_until_the_next_and_an_omitted_axis_is_zero) {
    script lines = {0};
    camber_frame frame = {0};
    ck_assert(read_script(&lines,
                          "{'tick': 2, 'throttle': 9, 'steer': -1}\n"
                          "{'tick': 3, 'car': 'Car#2', 'steer': 1}\n"
                          "{'tick': 3, 'car': 'Car#2', 'throttle': -1e300}\n"
                          "{'tick': 4, 'car': 'Car', 'brake': 1}",
                          true, NULL));
    ck_assert(lines.last_tick == 4 && lines.drives[0] && lines.drives[1] && !lines.drives[2]);
    ck_assert(script_play(&lines, 1, &frame, NULL));
    assert_input(frame.inputs[0], 0, 0, 0);
    ck_assert(script_play(&lines, 2, &frame, NULL) && script_play(&lines, 3, &frame, NULL));
    assert_input(frame.inputs[0], 127, 0, -127);
    assert_input(frame.inputs[1], -127, 0, 0);
    ck_assert(script_play(&lines, 4, &frame, NULL));
    assert_input(frame.inputs[0], 0, 255, 0);
    script_free(&lines);
}

TEST(commands_enter_their_tick_in_order_whatever_stands_around_them) {
    script lines = {0};
    camber_frame frame = {0};
    ck_assert(read_script(&lines,
                          "\xef\xbb\xbf# title\r\n\r\n/* a\r\n b */\r\n"
                          "{'command': 'seat.leave', 'tick': 5, 'entityId': 'Car',}, // out\r\n"
                          "\t{'tick': 5.0, 'command': 'seat.take', 'entityId': 'Car'} \r\n\r\n",
                          true, NULL));
    ck_assert(script_play(&lines, 4, &frame, NULL) && !camber_frame_commands(&frame).at);
    ck_assert(script_play(&lines, 5, &frame, NULL) && !lines.drives[0]);
    ck_assert_str_eq(fixture_text(camber_frame_commands(&frame)),
                     "[{'command':'seat.leave','entityId':'Car'},"
                     "{'command':'seat.take','entityId':'Car'}]");
    camber_frame_free(&frame);
    script_free(&lines);
}

TEST(errors_name_the_line_and_the_cause) {
    static const char *const cases[][2] = {
        {"{'tick': 1}\n\n{'tick': 2 'steer': 1}", "line 3, column 12: "},
        {"{'tick': 1, 'tick': 2}", "line 1, column 13: tick: duplicate key"},
        {"{'tick': 1} {'tick': 2}", "line 1, column 13: end of file expected"},
        {"[\n{'tick': 1}\n]", "one whole map on each line"},
        {"{\n'tick': 1\n}", "one whole map on each line"},
        {"[{'tick': 1}]", "line 1: must be a map"},
        {"{'throttle': 1}", "line 1: needs \"tick\""},
        {"{'command': 'roadSpawner.clear'}", "line 1: needs \"tick\""},
        {"{'tick': 0}", "line 1: tick: must be at least 1, got 0"},
        {"{'tick': 1.5}", "tick: must be a whole number"},
        {"{'tick': 1e300}", "tick: must be at most"},
        {"{'tick': 9}\n{'tick': 8}", "line 2: tick: lines must be in tick order, but 8 follows 9"},
        {"{'tick': 1, 'steer': '1'}", "line 1: steer: must be a number, got \"1\""},
        {"{'tick': 1, 'steer': null}", "steer: must be a number"},
        {"{'tick': 1, 'steer': NaN}", "numbers must be finite"},
        {"{'tick': 1, 'steer': 1e999}", "overflow"},
        {"{'tick': 1, 'car': 'Car#3'}", "line 1: car: no seat is called \"Car#3\""},
        {"{'tick': 1, 'car': 2}", "car: must be text"},
        {"{'tick': 1, 'throtle': 1}", "line 1: throtle: unknown key; the nearest known name is"},
        {"\n{'tick': 1, 'command': 'roadSpawner.cler'}", "roadSpawner.clear"},
        {"\n{'tick': 1, 'command': 'seat.take'}", "line 2: "}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        script lines = {0};
        camber_error error;
        ck_assert_msg(!read_script(&lines, cases[i][0], true, &error), "%s", cases[i][0]);
        assert_contains(error.message, cases[i][1]);
        script_free(&lines);
    }
}

TEST(an_unknown_key_is_a_warning_unless_strict) {
    script lines = {0};
    ck_assert(read_script(&lines, "\n{'tick': 1, 'stear': 1}", false, NULL));
    ck_assert_str_eq(warning,
                     "line 2: stear: unknown key, ignored; the nearest known name is \"steer\"");
    script_free(&lines);
}

TEST(too_many_commands_for_one_frame_are_found_before_the_run) {
    for (int spread = 0; spread < 2; spread++) {
        static char text[100 * 1100];
        for (int i = 0, used = 0; i < 100; i++)
            used += snprintf(text + used, sizeof text - (size_t)used,
                             "{'tick': %d, 'command': 'game.emit', 'name': 'n', 'data': '%999s'}\n",
                             1 + i * spread, "");
        script lines = {0};
        camber_error error;
        ck_assert_int_eq(read_script(&lines, text, true, &error), spread);
        ck_assert(spread || error.status == CAMBER_LIMIT);
        script_free(&lines);
    }
}

TEST(a_failed_allocation_is_reported) {
    camber_world *world = fixture_world(0, 0, "{'Car': {'tags': ['player']}}");
    for (size_t n = 0;; n++) {
        script lines = {0};
        camber_error error;
        allocation_fail_after(n);
        bool read = script_read(
            &lines, LITERAL("{\"tick\": 1}\n{\"tick\": 1, \"command\": \"roadSpawner.clear\"}"),
            world, NULL, &error);
        script_free(&lines);
        if (!allocation_stop_failing()) {
            ck_assert(read);
            break;
        }
        ck_assert(!read && error.status == CAMBER_NO_MEMORY);
    }
    camber_world_destroy(world);
}
