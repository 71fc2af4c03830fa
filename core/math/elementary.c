#include "core/math/elementary.h"

#include "core/math/series.h"

/* For |r| up to about 1, turned into `quadrant`. */
static inline sin_cos sin_cos_reduced(double r, int64_t quadrant) {
    double r2 = r * r, r4 = r2 * r2, r8 = r4 * r4;
    double s = SERIES_SIN(r, r2, r4, r8), c = SERIES_COS(r2, r4, r8);
    const double cycle[] = {s, c, -s, -c, s};
    return (sin_cos){cycle[quadrant & 3], cycle[(quadrant & 3) + 1]};
}

sin_cos real_sin_cos(double radians) {
    if (fabs(radians) <= REAL_PI / 4)
        return sin_cos_reduced(radians, 0);
    double x = real_clamp(radians, -1e15, 1e15);
    double quadrant = real_round(x * (2 / REAL_PI));
    double r = x - quadrant * HALF_PI_HIGH;
    if (fabs(quadrant) > 2) /* up to 2, the product above is exact */
        r -= real_product_error(quadrant, HALF_PI_HIGH);
    return sin_cos_reduced(r - quadrant * HALF_PI_LOW, (int64_t)quadrant);
}

sin_cos real_sin_cos_turns(double turns) {
    double quarters = real_clamp(turns * 4, -0x1p50, 0x1p50);
    double quadrant = real_round(quarters);
    return sin_cos_reduced((quarters - quadrant) * HALF_PI_HIGH, (int64_t)quadrant);
}

/* For x in [0, 1]: atan x = atan c + atan((x - c) / (1 + x c)), with c the nearest quarter. */
static double atan_unit(double x) {
    static const double at_quarter[] = {0, 0.24497866312686414, 0.4636476090008061,
                                        0.6435011087932844, 0.7853981633974483};
    double quarter = real_round(x * 4);
    double t = (x - quarter / 4) / (1 + x * quarter / 4), t2 = t * t, t4 = t2 * t2;
    double series = (-1.0 / 3 + t2 * (1.0 / 5)) + t4 * (-1.0 / 7 + t2 * (1.0 / 9)) +
                    t4 * t4 * ((-1.0 / 11 + t2 * (1.0 / 13)) + t4 * (-1.0 / 15 + t2 * (1.0 / 17)));
    return at_quarter[(int)quarter] + (t + t * t2 * series);
}

double real_atan2(double y, double x) {
    double rise = fabs(y), run = fabs(x);
    double ratio = real_clamp(real_min(rise, run) / real_max(rise, run), 0, 1);
    double angle = rise > run ? HALF_PI_HIGH - atan_unit(ratio) : atan_unit(ratio);
    if (x < 0)
        angle = REAL_PI - angle;
    return y < 0 ? -angle : angle;
}

double real_atan(double x) {
    return real_atan2(x, 1);
}
