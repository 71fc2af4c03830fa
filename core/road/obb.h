/* Oriented boxes, seen from above, and whether one meets something on its way. */
#ifndef CORE_ROAD_OBB_H
#define CORE_ROAD_OBB_H

#include "core/scene/entity.h"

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

/* Whether `moving` touches the other shape at any point of a straight move by `travel`. */
bool obb_meets(obb moving, vec2 travel, obb other);
bool obb_meets_disc(obb moving, vec2 travel, vec2 centre, double radius);

#endif
