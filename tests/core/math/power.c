#include "core/math/power.h"

#include "core/math/random.h"
#include "core/math/real.h"
#include "tests/support/test.h"

enum { SAMPLES = 20000 };

static double any_size(uint64_t *stream, double most_twos) {
    return exp2(random_between(stream, -most_twos, most_twos));
}

/* Half a unit in the last place, and a little for the error of libm's long double. */
static void assert_rounded(double got, long double wanted, double x) {
    double nearest = fabs((double)wanted), unit = nextafter(nearest, INFINITY) - nearest;
    long double allowed = (LDBL_MANT_DIG > DBL_MANT_DIG && nearest >= DBL_MIN ? 0.51L : 1) * unit;
    if (got != (double)wanted && !(fabsl(got - wanted) <= allowed))
        ck_abort_msg("at %a: got %a, wanted %La", x, got, wanted);
}

static void assert_same(double got, double wanted, double x, double y) {
    if (real_bits(got) != real_bits(wanted) && !(isnan(got) && isnan(wanted)))
        ck_abort_msg("at %a and %a: got %a, wanted %a", x, y, got, wanted);
}

TEST(powers_roots_and_logarithms_are_rounded_to_the_nearest) {
    uint64_t stream = 1;
    for (int i = 0; i < SAMPLES; i++) {
        double x = any_size(&stream, i % 2 ? 1023 : 1), small = random_between(&stream, -750, 712);
        assert_rounded(real_exp(small), expl(small), small);
        assert_rounded(real_log(x), logl(x), x);
        assert_rounded(real_log_to(2, x), log2l(x), x);
        assert_rounded(real_log_to(10, x), log10l(x), x);
        assert_rounded(real_cube_root(-x), cbrtl(-x), x);
        assert_rounded(real_pow(x, small / log(x)), powl(x, small / log(x)), x);
    }
}

TEST(a_result_that_a_double_can_hold_is_exact) {
    for (int twos = -1074; twos < 1024; twos++) {
        assert_same(real_pow(2, twos), ldexp(1, twos), 2, twos);
        assert_same(real_log_to(2, ldexp(1, twos)), twos, 2, twos);
    }
    double power = 1;
    for (int tens = 0; tens <= 22; tens++) {
        assert_same(real_pow(-10, tens), tens % 2 ? -power : power, -10, tens);
        assert_same(real_log_to(10, power), tens, 10, power);
        power *= 10;
    }
    for (int n = 1; n < 1000; n++) {
        assert_same(real_cube_root(n * n * n), n, n, 3);
        assert_same(real_pow(n * n, 0.5), n, n, 0.5);
    }
}

TEST(special_cases_are_those_of_c_but_for_one_to_no_finite_power) {
    static const double sizes[] = {0, 0.25, 1, 4, 0x1p70, INFINITY, NAN};
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        double x = i % 2 ? -sizes[i / 2] : sizes[i / 2];
        if (!(x > 0 && isfinite(x)))
            assert_same(real_log(x), log(x), x, 0);
        if (x == 0 || !(fabs(x) < 1000))
            assert_same(real_exp(x), exp(x), x, 0);
        for (size_t j = 0; j < 2 * COUNT_OF(sizes); j++) {
            double y = j % 2 ? -sizes[j / 2] : sizes[j / 2];
            assert_same(real_pow(x, y), fabs(x) == 1 && !isfinite(y) ? NAN : pow(x, y), x, y);
            assert_same(real_remainder(x, y), fmod(x, y), x, y);
        }
    }
}

TEST(a_remainder_is_exact) {
    uint64_t stream = 2;
    for (int i = 0; i < SAMPLES; i++) {
        double x = -any_size(&stream, i % 2 ? 1023 : 34), y = any_size(&stream, i % 2 ? 1023 : 34);
        assert_same(real_remainder(x, y), fmod(x, y), x, y);
        assert_same(real_remainder(floor(-x), ceil(y)), fmod(floor(-x), ceil(y)), x, y);
    }
}
