#include "core/car/sweep.h"

/* Two boxes overlap just while their shadows overlap on all four of their axes. So they meet if the
 * last shadow to touch does so before the first one parts, and that last axis is the face. */
sweep sweep_hulls(const entity *a, const entity *b) {
    vec2 start = {b->from.x - a->from.x, b->from.z - a->from.z};
    vec2 end = {b->body.x - a->body.x, b->body.z - a->body.z};
    sin_cos p = a->heading, q = b->heading;
    double with = fabs(p.sin * q.sin + p.cos * q.cos),
           against = fabs(p.sin * q.cos - p.cos * q.sin);
    const hull *m = &a->hull, *n = &b->hull;
    const vec2 axes[] = {{p.sin, p.cos}, {p.cos, -p.sin}, {q.sin, q.cos}, {q.cos, -q.sin}};
    const double reaches[] = {m->half_depth + n->half_depth * with + n->half_width * against,
                              m->half_width + n->half_width * with + n->half_depth * against,
                              n->half_depth + m->half_depth * with + m->half_width * against,
                              n->half_width + m->half_width * with + m->half_depth * against};

    sweep result = {.time = -DBL_MAX, .gap = -DBL_MAX};
    double parting = 1;
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        double before = start.x * axes[i].x + start.z * axes[i].z, sign = before < 0 ? -1 : 1;
        double after = sign * (end.x * axes[i].x + end.z * axes[i].z), reach = reaches[i];
        double gap_before = sign * before - reach, gap_after = after - reach;
        result.gap = real_max(result.gap, fabs(after) - reach);
        if (gap_before > 0 && gap_after > 0) {
            parting = -DBL_MAX;
            continue;
        }
        /* Shadows that overlap from the start rank below the rest, the shallowest highest. */
        double meeting = gap_before > 0 ? gap_before / (gap_before - gap_after) : gap_before;
        if (after < -reach)
            parting = real_min(parting, (gap_before + 2 * reach) / (gap_before - gap_after));
        else if (gap_after > 0)
            parting = real_min(parting, gap_before / (gap_before - gap_after));
        if (meeting > result.time) {
            result.time = meeting;
            result.normal = (vec2){sign * axes[i].x, sign * axes[i].z};
            result.on_second = i >= 2;
            result.depth = -gap_after;
        }
    }
    result.time = real_max(result.time, 0);
    result.hit = result.time <= parting && result.depth > 0;
    return result;
}
