/* What a blow does to two rigid bodies. It conserves their momentum, and never adds energy. */
#ifndef CORE_CAR_IMPULSE_H
#define CORE_CAR_IMPULSE_H

#include "core/car/manifold.h"

/* All zero is a wall. */
typedef struct rigid_body {
    vec2 velocity;
    double yaw_rate;
    vec2 give;        /* 1 / mass along each axis; 0 where it cannot move */
    double turn_give; /* 1 / inertia */
} rigid_body;

typedef struct impulse_surface {
    double bounce, friction;
} impulse_surface;

typedef struct impulse_outcome {
    double closing; /* m/s before the blow, at the point that met first */
    double size;    /* N s */
    vec2 arm;       /* where it fell, from the first one's middle */
} impulse_outcome;

/* Changes the velocities and yaw rates of the two. */
impulse_outcome impulse_apply(rigid_body two[2], const manifold *touch, impulse_surface surface,
                              double tick_rate);

#endif
