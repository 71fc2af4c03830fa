#include "core/math/elementary.h"
#include "core/math/random.h"
#include "tests/support/test.h"

TEST(sine_and_cosine_match_libm_up_to_1e15) {
    uint64_t stream = 1;
    double worst = 0;
    for (int i = 0; i < 100000; i++) {
        double x = random_between(&stream, -1, 1) * pow(10, i % 19 - 3);
        sin_cos got = real_sin_cos(x);
        worst = fmax(worst, fmax(fabs(got.sin - sin(x)), fabs(got.cos - cos(x))));
    }
    ck_assert_double_lt(worst, 5e-16);
}

TEST(whole_turns_reduce_exactly) {
    sin_cos near = real_sin_cos_turns(0.3125), far = real_sin_cos_turns(1e12 + 0.3125);
    ck_assert_double_eq_tol(near.sin, sin(0.3125 * REAL_TAU), 5e-16);
    ck_assert_double_eq(far.sin, near.sin);
    ck_assert_double_eq(far.cos, near.cos);
}

TEST(arctangent_matches_libm_in_every_quadrant) {
    uint64_t stream = 2;
    double worst = 0;
    for (int i = 0; i < 100000; i++) {
        double y = random_between(&stream, -1, 1) * pow(10, i % 13 - 6);
        double x = random_between(&stream, -1, 1);
        worst = fmax(worst, fabs(real_atan2(y, x) - atan2(y, x)));
    }
    ck_assert_double_lt(worst, 1e-15);
    ck_assert_double_eq(real_atan2(0, 0), 0);
}

TEST(random_streams_follow_splitmix64) {
    uint64_t stream = 0;
    ck_assert_uint_eq(random_next(&stream), UINT64_C(0xe220a8397b1dcdaf));
    ck_assert_uint_eq(random_next(&stream), UINT64_C(0x6e789e6aa1b965f4));
}
