/* Which cars are on a patch or a trigger. */
#ifndef CORE_SURFACE_FOOTPRINT_H
#define CORE_SURFACE_FOOTPRINT_H

#include "core/road/obb.h"
#include "core/world/roster.h"

/* Half the width and depth of the box around a footprint. */
static inline vec2 footprint_size(const footprint *shape) {
    return shape->shape == SHAPE_DISC ? (vec2){shape->radius, shape->radius}
                                      : (vec2){shape->half_width, shape->half_depth};
}

/* The cars worth trying with a footprint_test. */
static inline car_range footprint_cars_near(const camber_world *world, entity *e,
                                            const footprint *shape) {
    vec2 size = footprint_size(shape);
    sin_cos h = e->heading;
    double reach = world->road.sweep_x ? size.x * fabs(h.cos) + size.z * fabs(h.sin)
                                       : size.x * fabs(h.sin) + size.z * fabs(h.cos);
    return roster_cars_near(world, e, reach);
}

static inline bool footprint_takes(const footprint *shape, const entity *car) {
    return !shape->target_tag[0] || entity_tagged(car, shape->target_tag);
}

/* Whether a box touches the footprint of `e` at any point of a straight move by `travel`. */
bool footprint_meets(const entity *e, const footprint *shape, obb box, vec2 travel);

/* Each tells whether a car with the right tag is on the footprint, edge included. */
typedef bool footprint_test(const camber_world *world, const entity *e, const footprint *shape,
                            const entity *car);

/* Its centre is inside, or has passed right through during this tick. */
footprint_test footprint_holds;

/* Any of its body has touched it during this tick. */
footprint_test footprint_touches;

#endif
