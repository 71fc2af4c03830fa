#include "server/room/realtime/input_queue.h"
#include "tests/support/test.h"

static input_queue queue;
static camber_input applied;

static input_timing send(uint64_t tick, int8_t steer, uint64_t present, double phase) {
    return input_queue_add(&queue, (compact_input){tick, {.steer = steer}}, present, phase);
}

static int take(uint64_t tick) {
    input_queue_take(&queue, tick, &applied);
    return applied.steer;
}

TEST(an_early_input_waits_and_a_missing_one_repeats_the_last) {
    ck_assert_int_eq(send(12, 5, 10, 0), INPUT_IN_TIME);
    ck_assert_int_eq(take(11), 0);
    ck_assert_int_eq(take(12), 5);
    ck_assert_int_eq(take(13), 5);
    ck_assert_uint_eq(queue.feedback.tick, 12);
}

TEST(inputs_act_by_their_stamps_and_the_last_for_a_tick_replaces_the_others) {
    for (int8_t steer = 40; steer > 0; steer--)
        send(10 + (uint64_t)steer, (int8_t)-steer, 10, 0);
    for (int8_t steer = 1; steer <= 40; steer += 2)
        send(10 + (uint64_t)steer, steer, 10, 0);
    for (int steer = 1; steer <= 40; steer++)
        ck_assert_int_eq(take(10 + (uint64_t)steer), steer % 2 ? steer : -steer);
}

TEST(retracted_inputs_never_act_and_those_before_them_do) {
    send(11, 1, 10, 0);
    send(12, 2, 10, 0);
    send(10 + INPUT_QUEUE_TICKS, 3, 10, 0);
    input_queue_retract(&queue, 12);
    for (uint64_t tick = 11; tick <= 10 + INPUT_QUEUE_TICKS; tick++)
        ck_assert_int_eq(take(tick), 1);
}

TEST(of_several_that_are_due_the_newest_wins) {
    ck_assert_int_eq(send(9, 1, 10, 0), INPUT_LATE);
    send(10, 2, 10, 0);
    send(8, 3, 10, 0);
    ck_assert_int_eq(take(11), 2);
    send(12, 4, 11, 0);
    send(0, 5, 11, 0);
    send(11, 6, 11, 0);
    ck_assert_int_eq(take(12), 5);
    ck_assert_int_eq(take(13), 5);
    ck_assert_uint_eq(queue.feedback.late, 4);
}

TEST(the_lead_is_that_of_the_worst_input) {
    send(14, 0, 10, 0.5);
    send(12, 0, 10, 0.75);
    send(15, 0, 10, 0.75);
    ck_assert_double_eq(queue.feedback.lead, 1.25);
    send(10, 0, 10, 0.75);
    ck_assert_double_eq(queue.feedback.lead, -0.75);
}

TEST(an_input_acts_once_however_far_ahead_it_was) {
    ck_assert_int_eq(send(INPUT_QUEUE_TICKS + 1, 1, 0, 0), INPUT_TOO_EARLY);
    ck_assert_int_eq(send(INPUT_QUEUE_TICKS, 2, 0, 0), INPUT_IN_TIME);
    for (uint64_t tick = 1; tick <= 3 * INPUT_QUEUE_TICKS; tick++) {
        applied.steer = 0;
        ck_assert_int_eq(take(tick), tick == INPUT_QUEUE_TICKS ? 2 : 0);
    }
}
