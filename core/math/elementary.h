/* Sine, cosine, arctangent and exponential from +, -, * and / alone.
 *
 * The C library's differ between platforms, and between processors in one binary. These are within
 * a few units in the last place of the true value, and the same everywhere. */
#ifndef CORE_MATH_ELEMENTARY_H
#define CORE_MATH_ELEMENTARY_H

#include "core/math/real.h"

typedef struct sin_cos {
    double sin, cos;
} sin_cos;

/* Accurate up to 1e15 radians. Larger arguments are clamped. */
sin_cos real_sin_cos(double radians);

/* The same for an angle in whole turns, which reduces exactly at any size. */
sin_cos real_sin_cos_turns(double turns);

double real_atan(double x);

/* In [-pi, pi], and 0 at the origin. The yaw of a direction is real_atan2(x, z). */
double real_atan2(double y, double x);

/* The same direction, in [-pi, pi]. An angle in that range keeps its bits. */
static inline double real_wrap_angle(double radians) {
    if (fabs(radians) <= REAL_PI)
        return radians;
    return real_clamp(radians - REAL_TAU * real_round(radians / REAL_TAU), -REAL_PI, REAL_PI);
}

#endif
