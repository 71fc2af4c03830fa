/* Cars that contact cannot free. Such a car stays where it began the tick, or it would squeeze
 * through in the end. It stops, and nothing moves it for the rest of the tick. */
#ifndef CORE_CAR_WEDGE_H
#define CORE_CAR_WEDGE_H

#include "core/world/world.h"

void wedge_stop(const camber_world *world, entity *car);

/* Whether the tick would take the car through a wall, or leave it in one. Only a car that was
 * `still_moving` in the last pass can be left in one. */
bool wedge_is_in_wall(const camber_world *world, const entity *car, bool still_moving);

/* Stops the cars that are crushed in a pile with something immovable behind it. world->found must
 * hold the tick's touches. Returns whether there were any. */
bool wedge_stop_crushed(const camber_world *world);

#endif
