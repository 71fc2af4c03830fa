/* Oriented boxes, seen from above, and whether one meets something on its way. */
#ifndef CORE_ROAD_OBB_H
#define CORE_ROAD_OBB_H

#include "core/scene/entity.h"
#include "core/track/vector.h"

typedef struct obb {
    vec2 centre;
    sin_cos heading;
    vec2 half; /* its width and its depth */
} obb;

static inline obb obb_of(const entity *e) {
    return (obb){{e->body.x, e->body.z}, e->heading, {e->hull.half_width, e->hull.half_depth}};
}

static inline obb obb_grown(obb of, double margin) {
    return (obb){of.centre, of.heading, {of.half.x + margin, of.half.z + margin}};
}

static inline vec2 obb_forward(obb of) {
    return (vec2){of.heading.sin, of.heading.cos};
}

static inline vec2 obb_side(obb of) {
    return (vec2){of.heading.cos, -of.heading.sin};
}

/* Half the length of the box's shadow on `axis`. */
static inline double obb_shadow(obb of, vec2 axis) {
    return of.half.x * fabs(vec2_dot(obb_side(of), axis)) +
           of.half.z * fabs(vec2_dot(obb_forward(of), axis));
}

/* Whether `moving` touches the other shape at any point of a straight move by `travel`. */
bool obb_meets(obb moving, vec2 travel, obb other);
bool obb_meets_disc(obb moving, vec2 travel, vec2 centre, double radius);

#endif
