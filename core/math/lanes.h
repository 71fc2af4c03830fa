/* Four doubles at a time, with AVX2. Each lane gets the very bits that real.h and elementary.h
 * would give it, so a world does not depend on which path its processor took.
 *
 * Code that uses this stands under `#if LANES`, is marked LANES_CODE, and runs only if
 * lanes_available(). It always has a portable twin, which is the definition. */
#ifndef CORE_MATH_LANES_H
#define CORE_MATH_LANES_H

/* On Windows, gcc spills these to a stack that it cannot align for them (its bug 54412). */
#if !defined(__x86_64__) || defined(_WIN32)
#define LANES 0
#else
#define LANES 4
#define LANES_CODE __attribute__((target("avx2")))

#include "core/math/real.h"
#include "core/math/series.h"

#include <immintrin.h>

/* +, -, * and / work on these, and take a double on either side. */
typedef __m256d lanes;

/* LANES_OF(cars, ->body.x) gathers cars[0]->body.x to cars[3]->body.x. */
#define LANES_OF(array, member) /* NOLINTNEXTLINE(bugprone-macro-parentheses) */                   \
    ((lanes){(array)[0] member, (array)[1] member, (array)[2] member, (array)[3] member})

/* Comparisons give masks: all ones in a lane where they hold. */
#define LANES_COMPARE(a, relation, b) _mm256_cmp_pd(a, b, _CMP_##relation##_OQ)

static inline bool lanes_available(void) {
    return __builtin_cpu_supports("avx2");
}

LANES_CODE static inline lanes lanes_all(double x) {
    return _mm256_set1_pd(x);
}

LANES_CODE static inline lanes lanes_pick(lanes mask, lanes yes, lanes no) {
    return _mm256_blendv_pd(no, yes, mask);
}

/* A bit for each lane of a mask. */
LANES_CODE static inline unsigned lanes_bits(lanes mask) {
    return (unsigned)_mm256_movemask_pd(mask);
}

LANES_CODE static inline lanes lanes_abs(lanes x) {
    return _mm256_andnot_pd(lanes_all(-0.0), x);
}

LANES_CODE static inline lanes lanes_min(lanes a, lanes b) {
    return _mm256_min_pd(a, b);
}

LANES_CODE static inline lanes lanes_max(lanes a, lanes b) {
    return _mm256_max_pd(a, b);
}

LANES_CODE static inline lanes lanes_clamp(lanes x, lanes low, lanes high) {
    return lanes_min(lanes_max(x, low), high);
}

/* Clamps to +-`most`. */
LANES_CODE static inline lanes lanes_limit(lanes x, double most) {
    return lanes_clamp(x, lanes_all(-most), lanes_all(most));
}

LANES_CODE static inline lanes lanes_sqrt(lanes x) {
    return _mm256_sqrt_pd(x);
}

/* `x`, negated in the lanes where `by` is below 0. */
LANES_CODE static inline lanes lanes_flip(lanes x, lanes by) {
    return lanes_pick(LANES_COMPARE(by, LT, lanes_all(0)), -x, x);
}

LANES_CODE static inline lanes lanes_round(lanes x) {
    return (x + 0x1.8p52) - 0x1.8p52;
}

typedef struct lanes_sin_cos {
    lanes sin, cos;
} lanes_sin_cos;

/* A mask's top bit is all that lanes_pick looks at. */
LANES_CODE static inline lanes lanes_bit_of(lanes whole, int bit) {
    return (lanes)_mm256_slli_epi64((__m256i)(whole + 0x1.8p52), 63 - bit);
}

LANES_CODE static inline lanes_sin_cos lanes_sin_cos_reduced(lanes r, lanes quadrant) {
    lanes r2 = r * r, r4 = r2 * r2, r8 = r4 * r4;
    lanes s = SERIES_SIN(r, r2, r4, r8), c = SERIES_COS(r2, r4, r8);
    lanes odd = lanes_bit_of(quadrant, 0), opposite = lanes_bit_of(quadrant, 1);
    lanes sin = lanes_pick(odd, c, s), cos = lanes_pick(odd, -s, c);
    return (lanes_sin_cos){lanes_pick(opposite, -sin, sin), lanes_pick(opposite, -cos, cos)};
}

/* real_sin_cos, for angles in [-pi, pi]. */
LANES_CODE static inline lanes_sin_cos lanes_sin_cos_wrapped(lanes radians) {
    lanes quadrant = lanes_round(radians * (2 / REAL_PI));
    return lanes_sin_cos_reduced((radians - quadrant * HALF_PI_HIGH) - quadrant * HALF_PI_LOW,
                                 quadrant);
}

LANES_CODE static inline lanes_sin_cos lanes_sin_cos_turns(lanes turns) {
    lanes quarters = lanes_limit(turns * 4, 0x1p50), quadrant = lanes_round(quarters);
    return lanes_sin_cos_reduced((quarters - quadrant) * HALF_PI_HIGH, quadrant);
}

#endif
#endif
