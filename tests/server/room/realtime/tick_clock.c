#include "server/room/realtime/tick_clock.h"
#include "tests/support/test.h"

#define SECOND UINT64_C(1000000000)

TEST(thirty_days_of_ticks_end_on_time) {
    tick_clock clock = tick_clock_of(60, 5);
    tick_clock_start(&clock, 1234 * SECOND + 567);
    uint64_t first_ns = tick_clock_due_ns(&clock);
    clock.next += UINT64_C(30) * 86400 * 60;
    ck_assert_uint_eq(tick_clock_due_ns(&clock) - first_ns, SECOND * 30 * 86400);
}

TEST(the_first_tick_comes_within_a_period) {
    for (uint32_t serial = 0; serial < 100; serial++) {
        uint64_t now_ns = 77 * SECOND + serial * UINT64_C(1234567);
        tick_clock clock = tick_clock_of(10 + serial, serial);
        tick_clock_start(&clock, now_ns);
        ck_assert_uint_ge(tick_clock_due_ns(&clock), now_ns);
        ck_assert_uint_le(tick_clock_due_ns(&clock), now_ns + SECOND / clock.rate + 1);
    }
}

TEST(rooms_are_spread_across_the_tick) {
    uint32_t in_tenth[10] = {0};
    for (uint32_t serial = 0; serial < 200; serial++)
        in_tenth[tick_clock_of(100, serial).offset_ns / 1000000]++;
    for (size_t i = 0; i < 10; i++)
        ck_assert(in_tenth[i] >= 18 && in_tenth[i] <= 22);
}

TEST(a_short_delay_is_made_up_and_a_long_one_forgiven) {
    tick_clock clock = tick_clock_of(100, 0);
    tick_clock_start(&clock, SECOND);
    ck_assert_uint_eq(tick_clock_forgive(&clock, SECOND + SECOND / 5), 0);
    ck_assert_uint_eq(tick_clock_forgive(&clock, 2 * SECOND + 1), 99);
    ck_assert_uint_eq(tick_clock_due_ns(&clock), 2 * SECOND);
}

TEST(the_phase_counts_from_the_last_tick_and_stays_under_1) {
    tick_clock clock = tick_clock_of(100, 0);
    tick_clock_start(&clock, SECOND);
    ck_assert_double_eq_tol(tick_clock_phase(&clock, SECOND + 2500000), 0.25, 1e-9);
    ck_assert_double_eq_tol(tick_clock_phase(&clock, SECOND - 15000000), -1.5, 1e-9);
    ck_assert_double_lt(tick_clock_phase(&clock, 2 * SECOND), 1);
}
