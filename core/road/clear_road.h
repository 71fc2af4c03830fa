/* Finding road for a car to stand on, among what is in the world.
 *
 * A search can be long, so each adds to world->road_looks what it has looked at, and a script pays
 * for that. */
#ifndef CORE_ROAD_CLEAR_ROAD_H
#define CORE_ROAD_CLEAR_ROAD_H

#include "core/road/obb.h"
#include "core/world/world.h"

#define CLEAR_ROAD_TOUCH_M 1e-6 /* things that overlap by less only touch */
#define CLEAR_ROAD_NOTICE_S 1.0 /* that a car which is coming needs */

/* The box of a car that stands at the station, facing forward. */
obb clear_road_box(const road *way, const camber_station *station, double across, hull car);

/* Whether an obstacle, or a car that is no seat, is in a box on road of height `y`. */
bool clear_road_has_fixture(const camber_world *world, obb box, double y);

/* Whether no car or obstacle is where this car stands, nor will be within `seconds`. */
bool clear_road_holds(camber_world *world, const entity *car, double seconds);

/* Stands a car on the nearest clear road at or behind `along`: where nothing is or is coming, and
 * if there is such a place nearby, where nothing harms or blocks its first few lengths. A car that
 * never advances looks ahead instead. Returns false, with the car at `along`, if there is none. */
bool clear_road_find(camber_world *world, entity *car, double along);

#endif
