#include "core/car/manifold.h"

#include "core/track/vector.h"

#define CORNER_SHARE 0.5 /* of the smaller half width, that a corner is rounded by */
#define GLANCE_S 0.03    /* and by no more than the two close in this time */
#define HAIR_M 1e-6      /* so that rounding cannot make them meet again */
#define HEAD_ON 0.7      /* the cosine above which a blow would stop a car, and not turn it aside */

static vec2 manifold_forward(const entity *e) {
    return (vec2){e->heading.sin, e->heading.cos};
}

static vec2 manifold_beside(vec2 direction) {
    return (vec2){direction.z, -direction.x};
}

/* How far the box reaches from its middle along a unit vector. */
static double manifold_reach(const entity *e, vec2 direction) {
    vec2 forward = manifold_forward(e);
    return e->hull.half_depth * fabs(vec2_dot(forward, direction)) +
           e->hull.half_width * fabs(vec2_cross(forward, direction));
}

/* The ends of the box's edge that faces most against `normal`, from its middle. They are cut to
 * what lies between `low` and `high`, measured beside the normal. */
static void manifold_edge(const entity *e, vec2 normal, double low, double high, vec2 ends[2]) {
    vec2 forward = manifold_forward(e), side = manifold_beside(forward);
    bool end_on = fabs(vec2_dot(forward, normal)) >= fabs(vec2_dot(side, normal));
    vec2 out = end_on ? forward : side, along = end_on ? side : forward;
    double to_edge = end_on ? e->hull.half_depth : e->hull.half_width;
    double half = end_on ? e->hull.half_width : e->hull.half_depth;
    vec2 middle = vec2_scale(out, vec2_dot(out, normal) > 0 ? -to_edge : to_edge);
    double at = vec2_dot(middle, manifold_beside(normal));
    double slant = vec2_dot(along, manifold_beside(normal)); /* never under 0.7 in size */
    ends[0] = vec2_step(middle, along, real_clamp((low - at) / slant, -half, half));
    ends[1] = vec2_step(middle, along, real_clamp((high - at) / slant, -half, half));
}

/* The edge is that of side `own`, whose middle is `offset` from the other's. */
static manifold manifold_of_edge(vec2 normal, double depth, int own, const vec2 ends[2],
                                 vec2 offset) {
    manifold touch = {.normal = normal, .parting = normal, .depth = depth};
    double rise = vec2_dot(vec2_sub(ends[1], ends[0]), normal) * (own ? 1 : -1);
    for (int i = 0; i < 2; i++) {
        touch.points[i].arms[own] = ends[i];
        touch.points[i].arms[!own] = vec2_step(offset, ends[i], 1);
        touch.points[i].gap = real_max(i ? rise : -rise, 0);
    }
    return touch;
}

manifold manifold_of_hulls(const entity *a, const entity *b, const sweep *met) {
    const entity *face = met->on_second ? b : a, *edge = met->on_second ? a : b;
    vec2 normal = vec2_scale(met->normal, met->on_second ? -1 : 1), ends[2];
    vec2 offset =
        vec2_lerp(vec2_sub(edge->from, face->from),
                  (vec2){edge->body.x - face->body.x, edge->body.z - face->body.z}, met->time);
    double at = vec2_dot(offset, manifold_beside(normal));
    double half = manifold_reach(face, manifold_beside(normal));
    manifold_edge(edge, normal, -half - at, half - at, ends);
    return manifold_of_edge(met->normal, met->depth, !met->on_second, ends, offset);
}

manifold manifold_of_wall(const entity *car, vec2 outward, double depth) {
    vec2 ends[2];
    manifold_edge(car, vec2_scale(outward, -1), -FIELD_FAR, FIELD_FAR, ends);
    return manifold_of_edge(outward, depth, 0, ends, (vec2){0, 0});
}

void manifold_glance(manifold *touch, const entity *a, const entity *b, double tick_rate) {
    vec2 start = vec2_sub(b->from, a->from);
    vec2 closed = vec2_sub(start, (vec2){b->body.x - a->body.x, b->body.z - a->body.z});
    double travel = real_length(closed.x, closed.z);
    if (!(vec2_dot(closed, touch->normal) > HEAD_ON * travel))
        return;
    vec2 aside = vec2_scale(manifold_beside(closed), 1 / travel);
    aside = vec2_scale(aside, vec2_dot(start, aside) < 0 ? -1 : 1);
    double overlap = manifold_reach(a, aside) + manifold_reach(b, aside) - vec2_dot(start, aside);
    double width = entity_runs(b, PART_CAR_DRIVE) ? real_min(a->hull.half_width, b->hull.half_width)
                                                  : a->hull.half_width;
    double corner = real_min(CORNER_SHARE * width, GLANCE_S * travel * tick_rate);
    if (!(overlap > 0 && overlap < corner))
        return;
    touch->points[0] = touch->points[1] = touch->points[touch->points[0].gap > 0];
    touch->normal = vec2_unit(vec2_lerp(aside, touch->normal, overlap / corner), aside);
    touch->parting = aside;
    touch->depth = overlap + HAIR_M;
    touch->glancing = true;
}
