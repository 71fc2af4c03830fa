/* Where two things that have met are touching. */
#ifndef CORE_CAR_MANIFOLD_H
#define CORE_CAR_MANIFOLD_H

#include "core/car/sweep.h"

typedef struct manifold_point {
    vec2 arms[2]; /* to the point, from the middle of each of the two */
    double gap;   /* 0 for the point that met first */
} manifold_point;

/* The ends of the edge that lies against a face. For a blow at one point, both are that point. */
typedef struct manifold {
    vec2 normal; /* of the blow, from the first to the second */
    manifold_point points[2];
    vec2 parting; /* the unit vector along which the second must leave the first */
    double depth; /* and how far */
    bool glancing;
} manifold;

manifold manifold_of_hulls(const entity *a, const entity *b, const sweep *met);
manifold manifold_of_wall(const entity *car, vec2 outward, double depth);

/* Corners are round to a fast car. If the two only clip each other, this turns the blow aside, and
 * has them part sideways. */
void manifold_glance(manifold *touch, const entity *a, const entity *b, double tick_rate);

#endif
