/* How fast a built-in driver dares to go. */
#ifndef CORE_BOT_PACE_1_H
#define CORE_BOT_PACE_1_H

#include "core/bot/perception_1.h"

/* The speed, up to `top`, from which the car can still brake for every bend ahead and for the end
 * of the track. `nerve` is the share of its grip that it is willing to use. */
double pace_for_bends_1(const camber_world *world, const entity *car, double top, double nerve);

/* The speed from which it can still drop in behind something solid. */
double pace_behind_1(const entity *car, const sighting_1 *solid);

/* The speed from which it can slow enough to hold the road across a patch. */
double pace_over_1(const entity *car, const sighting_1 *hazard);

#endif
