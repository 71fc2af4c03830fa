#include "core/math/power.h"

#include "core/math/real.h"

/* The sum of two doubles, the second too small to change the first. */
typedef struct twofold {
    double high, low;
} twofold;

static const twofold log_of_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

static twofold twofold_of(double x) {
    return (twofold){x, 0};
}

static twofold twofold_sum(double a, double b) {
    double sum = a + b, from_b = sum - a;
    return (twofold){sum, (a - (sum - from_b)) + (b - from_b)};
}

static twofold twofold_add(twofold a, twofold b) {
    twofold sum = twofold_sum(a.high, b.high);
    return twofold_sum(sum.high, sum.low + (a.low + b.low));
}

static twofold twofold_multiply(twofold a, twofold b) {
    return twofold_sum(a.high * b.high,
                       real_product_error(a.high, b.high) + (a.high * b.low + a.low * b.high));
}

static twofold twofold_divide(twofold a, twofold b) {
    double first = a.high / b.high;
    twofold rest = twofold_add(a, twofold_multiply(b, twofold_of(-first)));
    return twofold_sum(first, rest.high / b.high);
}

static double power_of_2(int exponent) {
    return real_from_bits((uint64_t)(exponent + 1023) << 52);
}

/* Of a finite x above 0. With m near 1, log m = 2 atanh((m - 1) / (m + 1)). */
static twofold power_log(double x) {
    int twos = x < DBL_MIN ? -64 : 0;
    x *= power_of_2(-twos);
    int shift = (int)((real_bits(x) + (UINT64_C(5) << 49)) >> 52) - 1023;
    double m = x * power_of_2(-(shift / 2)) * power_of_2(shift / 2 - shift);
    twofold s = twofold_divide(twofold_of(m - 1), twofold_sum(m, 1));
    twofold square = twofold_multiply(s, s), series = {0};
    for (int odd = 41; odd > 0; odd -= 2)
        series = twofold_add(twofold_multiply(series, square),
                             twofold_divide(twofold_of(2), twofold_of(odd)));
    return twofold_add(twofold_multiply(series, s),
                       twofold_multiply(log_of_2, twofold_of(twos + shift)));
}

static double power_exp(twofold x) {
    if (!(fabs(x.high) < 750))
        return x.high < 0 ? 0 : x.high * INFINITY;
    double twos = real_round(x.high / log_of_2.high);
    twofold rest = twofold_add(x, twofold_multiply(log_of_2, twofold_of(-twos))), series = {1, 0};
    for (int n = 22; n > 0; n--)
        series = twofold_add(twofold_of(1),
                             twofold_divide(twofold_multiply(series, rest), twofold_of(n)));
    int half = (int)twos / 2;
    return series.high * power_of_2(half) * power_of_2((int)twos - half);
}

static bool power_is_ordinary(double x) {
    return x > 0 && x <= DBL_MAX;
}

double real_exp(double x) {
    return power_exp(twofold_of(x));
}

double real_log(double x) {
    return power_is_ordinary(x) ? power_log(x).high : x == 0 ? -INFINITY : x > 0 ? x : NAN;
}

double real_log_to(double base, double x) {
    return power_is_ordinary(x) ? twofold_divide(power_log(x), power_log(base)).high : real_log(x);
}

double real_cube_root(double x) {
    if (!power_is_ordinary(fabs(x)))
        return x;
    return (x < 0 ? -1 : 1) * power_exp(twofold_divide(power_log(fabs(x)), twofold_of(3)));
}

double real_pow(double x, double y) {
    double size = fabs(x);
    if (y == 0 || y == 2)
        return y == 0 ? 1 : x * x;
    if (isnan(x) || isnan(y) || (size == 1 && !real_finite(y)) ||
        (x < 0 && real_finite(x) && y != floor(y)))
        return NAN;
    double sign = real_bits(x) >> 63 && fabs(real_remainder(y, 2)) == 1 ? -1 : 1;
    if (size == 1)
        return sign;
    if (!power_is_ordinary(size) || fabs(y) > 1e20)
        return sign * ((size > 1) == (y > 0) ? INFINITY : 0);
    return sign * power_exp(twofold_multiply(power_log(size), twofold_of(y)));
}

double real_remainder(double x, double y) {
    double rest = fabs(x), divisor = fabs(y), step = divisor;
    if (!real_finite(x) || !(divisor > 0))
        return NAN;
    if (rest < 0x1p32 && divisor < 0x1p32 && rest == (uint32_t)rest && divisor == (uint32_t)divisor)
        rest = (uint32_t)rest % (uint32_t)divisor;
    while (step * 2 <= rest)
        step *= 2;
    while (rest >= divisor) { /* long division, in which each subtraction is exact */
        rest -= rest >= step ? step : 0;
        step /= 2;
    }
    return real_bits(x) >> 63 ? -rest : rest;
}
