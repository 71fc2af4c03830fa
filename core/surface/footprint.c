#include "core/surface/footprint.h"

#include "core/road/road.h"

static vec2 footprint_local(const entity *e, const footprint *shape, double dx, double dz) {
    if (shape->shape == SHAPE_DISC)
        return (vec2){dx, dz};
    return (vec2){dx * e->heading.cos - dz * e->heading.sin,
                  dx * e->heading.sin + dz * e->heading.cos};
}

static bool footprint_contains(const footprint *shape, vec2 p) {
    if (shape->shape == SHAPE_DISC)
        return p.x * p.x + p.z * p.z <= shape->radius * shape->radius;
    return fabs(p.x) <= shape->half_width && fabs(p.z) <= shape->half_depth;
}

/* Whether the line between two points outside the footprint cuts it. */
static bool footprint_cut(const footprint *shape, vec2 from, vec2 to) {
    vec2 size = footprint_size(shape), step = {to.x - from.x, to.z - from.z};
    if (real_min(from.x, to.x) > size.x || real_max(from.x, to.x) < -size.x ||
        real_min(from.z, to.z) > size.z || real_max(from.z, to.z) < -size.z)
        return false;
    if (shape->shape == SHAPE_BOX) /* the one axis left that could part them: the line's normal */
        return fabs(from.x * step.z - from.z * step.x) <=
               size.x * fabs(step.z) + size.z * fabs(step.x);
    double nearest = real_clamp(
        -(from.x * step.x + from.z * step.z) / (step.x * step.x + step.z * step.z), 0, 1);
    return footprint_contains(shape, (vec2){from.x + step.x * nearest, from.z + step.z * nearest});
}

static bool footprint_applies(const camber_world *world, const entity *e, const footprint *shape,
                              const entity *car) {
    vec2 size = footprint_size(shape);
    return car != e && footprint_takes(shape, car) &&
           !road_legs_differ(world, car, e, size.x + size.z + world->car_reach);
}

bool footprint_holds(const camber_world *world, const entity *e, const footprint *shape,
                     const entity *car) {
    vec2 now = footprint_local(e, shape, car->body.x - e->body.x, car->body.z - e->body.z);
    if (!footprint_contains(shape, now)) {
        vec2 before = footprint_local(e, shape, car->from.x - e->from.x, car->from.z - e->from.z);
        if (footprint_contains(shape, before) || !footprint_cut(shape, before, now))
            return false;
    }
    return footprint_applies(world, e, shape, car);
}

bool footprint_meets(const entity *e, const footprint *shape, obb box, vec2 travel) {
    vec2 centre = {e->body.x, e->body.z};
    if (shape->shape == SHAPE_DISC)
        return obb_meets_disc(box, travel, centre, shape->radius);
    return obb_meets(box, travel, (obb){centre, e->heading, footprint_size(shape)});
}

/* The car goes back over its way, as the footprint saw it. */
bool footprint_touches(const camber_world *world, const entity *e, const footprint *shape,
                       const entity *car) {
    vec2 back = {car->from.x - car->body.x - (e->from.x - e->body.x),
                 car->from.z - car->body.z - (e->from.z - e->body.z)};
    return footprint_meets(e, shape, obb_of(car), back) && footprint_applies(world, e, shape, car);
}
