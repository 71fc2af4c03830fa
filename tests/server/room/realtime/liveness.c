#include "server/room/realtime/liveness.h"

#include "tests/support/test.h"

/* Sends inputs from `from` to `to` seconds, both included. */
static void drive(liveness *driver, int from, int to, int a_second, bool steering) {
    for (int i = from * a_second; i <= to * a_second; i++)
        liveness_hear_input(driver, camber_input_of(1, 0, steering ? i % 2 : 0),
                            (double)i / a_second, 0);
}

static void ping(liveness *driver, int from, int to, bool promises_more) {
    for (int second = from; second <= to; second++)
        liveness_hear_ping(driver, promises_more, second);
}

TEST(the_last_input_holds_for_ever_after_pings_or_after_a_stream_of_changes) {
    liveness pinger = {0}, steerer = {0};
    drive(&pinger, 0, 0, 1, false);
    ping(&pinger, 0, 10, false);
    drive(&steerer, 0, 20, 60, true);
    ck_assert(!liveness_has_stopped(&pinger, 1000) && !liveness_has_stopped(&steerer, 1000));
}

TEST(a_repeated_input_may_pause_for_a_second_but_not_for_two) {
    liveness driver = {0};
    drive(&driver, 0, 2, 20, false);
    ck_assert(!liveness_has_stopped(&driver, 3) && liveness_has_stopped(&driver, 4));
    drive(&driver, 5, 5, 1, false);
    ck_assert(!liveness_has_stopped(&driver, 1000));
}

TEST(a_client_that_steers_and_pings_has_stopped_when_both_cease_at_once) {
    liveness driver = {0};
    for (int second = 0; second < 4; second++) {
        ping(&driver, second, second, false);
        drive(&driver, second, second + 1, 20, true);
    }
    ck_assert(!liveness_has_stopped(&driver, 7) && liveness_has_stopped(&driver, 8));
    ping(&driver, 5, 9, false);
    ck_assert(!liveness_has_stopped(&driver, 1000));
}

TEST(a_slow_rhythm_gets_more_patience) {
    liveness driver = {0}, pinger = {0};
    drive(&driver, 0, 4, 1, false);
    ck_assert(!liveness_has_stopped(&driver, 7) && liveness_has_stopped(&driver, 8));
    for (int second = 0; second <= 4; second += 2)
        liveness_hear_ping(&pinger, true, second);
    ck_assert(!liveness_has_stopped(&pinger, 9) && liveness_has_stopped(&pinger, 10));
}

TEST(inputs_that_were_sent_ahead_all_act) {
    liveness driver = {0};
    drive(&driver, 0, 2, 20, false);
    liveness_hear_input(&driver, camber_input_of(1, 0, 0), 2, 5);
    ck_assert(!liveness_has_stopped(&driver, 7) && liveness_has_stopped(&driver, 9));
}
