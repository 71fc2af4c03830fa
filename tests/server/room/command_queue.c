#include "server/room/command_queue.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

static command_queue queue;
static camber_error error;

static bool add(uint64_t tick, const char *name) {
    return command_queue_add(&queue, tick,
                             fixture_value("{'command': 'game.emit', 'name': '%s'}", name),
                             CAMBER_RULES, &error);
}

/* The first letter of each command's name. */
static const char *take(uint64_t tick) {
    static char letters[8];
    camber_frame frame = {0};
    memset(letters, 0, sizeof letters);
    command_queue_take(&queue, tick, &frame);
    CAMBER_EACH (item, camber_frame_commands(&frame))
        letters[item.index] = camber_text(camber_get(item.value, "name"))[0];
    camber_frame_free(&frame);
    return letters;
}

TEST(commands_leave_at_their_ticks_in_the_order_they_came) {
    ck_assert(add(5, "a") && add(3, "b") && add(5, "c") && add(9, "d"));
    ck_assert_str_eq(take(2), "");
    ck_assert_str_eq(take(3), "b");
    ck_assert_str_eq(take(5), "ac");
    ck_assert(add(6, "e"));
    ck_assert_str_eq(take(6), "e");
    ck_assert_str_eq(take(9), "d");
    command_queue_free(&queue);
}

TEST(a_full_tick_still_fits_its_frame) {
    camber_value command = fixture_value("{'command': 'game.emit', 'name': 'a'}");
    size_t count = 0;
    while (command_queue_add(&queue, 1, command, CAMBER_RULES, &error))
        count++;
    ck_assert_int_eq(error.status, CAMBER_LIMIT);
    ck_assert(add(2, "b"));
    camber_frame frame = {0};
    command_queue_take(&queue, 1, &frame);
    ck_assert_uint_eq(camber_count(camber_frame_commands(&frame)), count);
    camber_frame_free(&frame);
    command_queue_free(&queue);
}
