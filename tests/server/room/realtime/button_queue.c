#include "server/room/realtime/button_queue.h"
#include "tests/support/test.h"

#include <string.h>

static button_queue queue;
static button_latch latch;
static uint64_t present = 10;

static void send(uint64_t tick, uint16_t held) {
    button_queue_add(&queue, tick, held, &latch);
}

/* Runs a tick for each digit, which is the mask that it must have. */
static void expect(const char *masks) {
    char got[64] = "";
    for (size_t i = 0; masks[i]; i++) {
        button_queue_take(&queue, ++present, &latch);
        got[i] = (char)('0' + button_latch_next(&latch));
    }
    ck_assert_str_eq(got, masks);
}

TEST(buttons_in_time_act_on_their_ticks_in_whatever_order_they_came) {
    send(15, 2);
    send(12, 1);
    send(13, 3);
    send(17, 0);
    expect("01332200");
}

TEST(a_press_and_its_release_for_one_tick_last_for_one) {
    send(12, 1);
    send(12, 0);
    expect("0100");
}

TEST(late_presses_follow_each_other) {
    for (uint64_t tick = 3; tick <= 8; tick++)
        send(tick, tick % 2);
    expect("1010100");
}

TEST(a_short_release_parts_two_presses) {
    send(11, 1);
    expect("11");
    send(13, 0);
    send(13, 1);
    expect("0111");
}

TEST(one_buttons_backlog_does_not_hold_another_back) {
    for (uint64_t tick = 3; tick <= 6; tick++)
        send(tick, tick % 2);
    send(11, 2);
    expect("32322");
}

TEST(a_repeated_input_is_no_second_press) {
    for (int copy = 0; copy < 2; copy++) {
        send(11, 1);
        send(12, 0);
    }
    expect("1");
    send(11, 1);
    send(12, 0);
    expect("00");
    send(11, 1);
    send(12, 0);
    expect("000");
}

TEST(stamps_may_start_again_after_a_flush) {
    send(11, 0);
    send(400, 1);
    expect("0");
    button_queue_flush(&queue, &latch);
    send(9, 0);
    send(10, 1);
    expect("10111");
}

TEST(a_flood_keeps_the_last_state_and_as_many_presses_as_may_wait) {
    for (int i = 0; i <= 4 * BUTTON_QUEUE_INPUTS; i++)
        send(11, i % 2 == 0);
    button_queue_take(&queue, 11, &latch);
    int presses = 0;
    for (int tick = 0, held = 0; tick < 1000; tick++) {
        int was = held;
        held = button_latch_next(&latch);
        presses += held && !was;
    }
    ck_assert_int_eq(presses, 128);
    expect("111");
}
