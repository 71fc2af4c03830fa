/* Arithmetic that gives the same bits everywhere. Every file of the core that computes includes it.
 *
 * Of libm the core uses sqrt, floor and fabs alone, which IEEE 754 defines exactly. */
#ifndef CORE_MATH_REAL_H
#define CORE_MATH_REAL_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "fast-math changes results, so recordings would not replay"
#endif
#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16 /* 16 differs from 0 for _Float16 alone */
#error "doubles must be evaluated as doubles; on 32-bit x86, build with -msse2 -mfpmath=sse"
#endif

#define REAL_PI 3.141592653589793
#define REAL_TAU 6.283185307179586

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* fmin and fmax may return either zero for (0, -0). These do not vary. */
static inline double real_min(double a, double b) {
    return a < b ? a : b;
}

static inline double real_max(double a, double b) {
    return a > b ? a : b;
}

/* NaN gives `low`. */
static inline double real_clamp(double x, double low, double high) {
    return real_min(real_max(x, low), high);
}

/* Moves `x` towards `target` by at most `step`, and lands on it exactly. */
static inline double real_approach(double x, double target, double step) {
    return real_clamp(target, x - step, x + step);
}

static inline double real_lerp(double a, double b, double t) {
    return a + (b - a) * t;
}

static inline double real_length(double x, double z) {
    return sqrt(x * x + z * z);
}

static inline bool real_finite(double x) {
    return fabs(x) <= DBL_MAX;
}

/* The nearest whole number, ties to even, for |x| below 2^51. */
static inline double real_round(double x) {
    return (x + 0x1.8p52) - 0x1.8p52;
}

/* Rounds down. Clamps first, since casting a double that does not fit is undefined. */
static inline int64_t real_floor_int(double x) {
    return (int64_t)floor(real_clamp(x, -0x1p53, 0x1p53));
}

/* The upper 26 bits of x. Products of such halves are exact. */
static inline double real_upper_half(double x) {
    double scaled = x * (0x1p27 + 1);
    return scaled - (scaled - x);
}

/* What rounding took from a * b. */
static inline double real_product_error(double a, double b) {
    double a1 = real_upper_half(a), a2 = a - a1;
    double b1 = real_upper_half(b), b2 = b - b1;
    return (((a1 * b1 - a * b) + a1 * b2) + a2 * b1) + a2 * b2;
}

static inline uint64_t real_bits(double x) {
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static inline double real_from_bits(uint64_t bits) {
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

#endif
