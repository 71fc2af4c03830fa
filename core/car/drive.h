/* The drive law of rules 1: how a car's controls and handling change its heading and velocity. */
#ifndef CORE_CAR_DRIVE_H
#define CORE_CAR_DRIVE_H

#include "core/world/world.h"

/* The two calls of a car_law. Cars with holdZ need only the first. */
bool drive_begin(const camber_world *world, entity *car);
void drive_roll_all(const camber_world *world, entity *const *cars, size_t count);

#endif
