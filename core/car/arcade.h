/* The arcade law: how a car's controls and six handling numbers change its heading and velocity. */
#ifndef CORE_CAR_ARCADE_H
#define CORE_CAR_ARCADE_H

#include "core/world/world.h"

/* The time constant with which the yaw rate follows the steering. */
#define ARCADE_STEER_LAG_S 0.1

/* The share of the way to its target that the steered yaw rate goes in a tick. */
static inline double arcade_steer_share(const camber_world *world) {
    return world->dt / (ARCADE_STEER_LAG_S + world->dt / 2);
}

/* A car_law. */
void arcade_roll_all(const camber_world *world, entity **cars, size_t all);

#endif
