/* Flight: a car leaves a track wherever the ground falls away faster than gravity can follow.
 * Without a track the ground is level, and a car flies only once it has been thrown. */
#ifndef CORE_CAR_FLIGHT_H
#define CORE_CAR_FLIGHT_H

#include "core/world/world.h"

/* One goes before motion_step, and the other after it. */
void flight_prepare(camber_world *world);
void flight_step(camber_world *world);

/* Adds to a car's climb. The ground takes what would go down into it. */
void flight_throw(camber_world *world, entity *car, double climb);

/* Moves an airborne car for one tick, in place of its law. */
void flight_glide(const camber_world *world, entity *car);

#endif
