#include "core/road/obb.h"

/* What a box sweeps is convex, so some edge of it or of the other box parts the two if any does. */
bool obb_meets(obb moving, vec2 travel, obb other) {
    vec2 apart = vec2_sub(other.centre, vec2_step(moving.centre, travel, 0.5));
    const vec2 axes[] = {obb_forward(moving), obb_side(moving), obb_forward(other), obb_side(other),
                         vec2_turn(travel)};
    for (const vec2 *axis = axes; axis < axes + COUNT_OF(axes); axis++)
        if (fabs(vec2_dot(apart, *axis)) > obb_shadow(moving, *axis) + obb_shadow(other, *axis) +
                                               fabs(vec2_dot(travel, *axis)) / 2)
            return false;
    return true;
}

/* A box with round corners is two crossed boxes and four discs. */
bool obb_meets_disc(obb moving, vec2 travel, vec2 centre, double radius) {
    if (!obb_meets(moving, travel, (obb){centre, moving.heading, {radius, radius}}))
        return false;
    if (obb_meets(moving, travel, (obb){centre, moving.heading, {radius, 0}}) ||
        obb_meets(moving, travel, (obb){centre, moving.heading, {0, radius}}))
        return true;
    for (int corner = 0; corner < 4; corner++) {
        vec2 from =
            vec2_step(moving.centre, obb_side(moving), (corner & 1 ? 1 : -1) * moving.half.x);
        from = vec2_step(from, obb_forward(moving), (corner & 2 ? 1 : -1) * moving.half.z);
        vec2 nearest =
            vec2_step(from, travel, vec2_nearest(from, vec2_step(from, travel, 1), centre));
        if (vec2_distance_squared(nearest, centre) <= radius * radius)
            return true;
    }
    return false;
}
