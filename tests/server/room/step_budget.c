#include "server/room/step_budget.h"
#include "tests/support/test.h"

#define MS UINT64_C(1000000)
#define PERIOD (10 * MS)

TEST(a_room_that_fills_its_ticks_or_has_one_slow_step_keeps_up) {
    step_budget budget = {0};
    for (uint64_t tick = 1; tick < 10000; tick++) {
        uint64_t cost = tick % 100 == 0 ? 100 * MS : 9 * MS;
        ck_assert_int_eq(step_budget_charge(&budget, cost, PERIOD, tick * PERIOD), STEP_KEEPS_UP);
    }
    ck_assert_uint_eq(budget.rest_until_ns, 0);
}

TEST(slow_steps_rest_for_three_times_their_cost_and_quick_ones_make_up_for_them) {
    step_budget budget = {0};
    ck_assert_int_eq(step_budget_charge(&budget, 70 * MS, PERIOD, 70 * MS), STEP_KEEPS_UP);
    ck_assert_int_eq(step_budget_charge(&budget, 70 * MS, PERIOD, 140 * MS), STEP_FALLS_BEHIND);
    ck_assert_uint_eq(budget.rest_until_ns, 350 * MS);
    /* It is 120 ms over, and each of these saves 10. */
    ck_assert_int_eq(step_budget_charge(&budget, 0, PERIOD, 350 * MS), STEP_GIVES_WAY);
    ck_assert_int_eq(step_budget_charge(&budget, 0, PERIOD, 360 * MS), STEP_KEEPS_UP);
    ck_assert_uint_eq(budget.rest_until_ns, 350 * MS);
}

/* When a room whose every step costs the same is given up. */
static uint64_t given_up_at(uint64_t cost) {
    step_budget budget = {0};
    uint64_t now = cost;
    while (step_budget_charge(&budget, cost, PERIOD, now) != STEP_HOPELESS)
        now = (budget.rest_until_ns > now ? budget.rest_until_ns : now) + cost;
    return now;
}

TEST(a_room_is_given_up_two_seconds_over_or_after_ten_of_giving_way) {
    ck_assert_uint_eq(given_up_at(3000 * MS), 3000 * MS);
    ck_assert_uint_eq(given_up_at(510 * MS), (1 + 4 * 4) * 510 * MS); /* at its fifth step */
    /* 101 steps take it past 100 ms over. Then each comes 44 ms after the last. */
    ck_assert_uint_eq(given_up_at(11 * MS), (101 * 11 + 228 * 44) * MS);
}
