/* The drive law of rules 1: how a car's controls and handling change its heading and velocity. */
#ifndef CORE_CAR_DRIVE_H
#define CORE_CAR_DRIVE_H

#include "core/world/world.h"

#define DRIVE_GRIP_M_S2 30.0       /* the sideways acceleration that a grip of 1 gives */
#define DRIVE_FULL_STEER_M_S 5.0   /* below this speed, steering fades to nothing at rest */
#define DRIVE_STRAFE_M_PER_RAD 6.0 /* with holdZ, steerRate times this is the speed across */
#define DRIVE_GRAVITY_M_S2 9.81

/* The two calls of a car_law. Cars with holdZ need only the first. */
bool drive_begin(const camber_world *world, entity *car);
void drive_roll_all(const camber_world *world, entity *const *cars, size_t count);

#endif
