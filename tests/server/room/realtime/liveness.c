#include "server/room/realtime/liveness.h"

#include "tests/support/test.h"

/* Sends inputs from `from` to `to` seconds, both included. */
static void drive(liveness *driver, int from, int to, int a_second, bool steering) {
    for (int i = from * a_second; i <= to * a_second; i++)
        liveness_hear_input(driver, camber_input_of(1, 0, steering ? i % 2 : 0),
                            (double)i / a_second, 0);
}

TEST(one_input_holds_for_ever_and_so_it_does_after_a_burst_of_pings) {
    liveness driver = {0};
    for (int i = 0; i < 8; i++)
        liveness_hear_ping(&driver, i * 0.1);
    drive(&driver, 1, 1, 1, false);
    ck_assert(!liveness_has_stopped(&driver, 1000, false));
}

TEST(a_stream_of_inputs_may_pause_for_a_second_but_not_for_two) {
    for (int steering = 0; steering < 2; steering++) {
        liveness driver = {0};
        drive(&driver, 0, 2, 20, steering);
        ck_assert(!liveness_has_stopped(&driver, 3, false));
        ck_assert(liveness_has_stopped(&driver, 4, false));
        ck_assert(liveness_has_stopped(&driver, 4, true) == !steering);
        drive(&driver, 5, 5, 1, steering);
        ck_assert(!liveness_has_stopped(&driver, 1000, false));
    }
}

TEST(a_client_that_sends_only_changes_is_known_by_its_pauses) {
    liveness driver = {0};
    drive(&driver, 0, 0, 1, false);
    drive(&driver, 1, 20, 60, true);
    ck_assert(!liveness_has_stopped(&driver, 1000, false));
    drive(&driver, 30, 32, 60, false);
    ck_assert(liveness_has_stopped(&driver, 34, false));
}

TEST(a_slow_rhythm_gets_more_patience) {
    liveness driver = {0}, pinger = {0};
    drive(&driver, 0, 4, 1, false);
    ck_assert(!liveness_has_stopped(&driver, 7, false) && liveness_has_stopped(&driver, 8, false));
    for (int second = 0; second <= 4; second += 2)
        liveness_hear_ping(&pinger, second);
    ck_assert(!liveness_has_stopped(&pinger, 9, true) && liveness_has_stopped(&pinger, 10, true));
}

TEST(inputs_that_were_sent_ahead_all_act) {
    liveness driver = {0};
    drive(&driver, 0, 2, 20, false);
    liveness_hear_input(&driver, camber_input_of(1, 0, 0), 2, 5);
    ck_assert(!liveness_has_stopped(&driver, 7, false) && liveness_has_stopped(&driver, 9, false));
}
