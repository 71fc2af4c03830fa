/* Where seats start. Each has a place with room for any car that it can have. */
#ifndef CORE_ROAD_GRID_H
#define CORE_ROAD_GRID_H

#include "core/world/world.h"

/* Lays the places out round what already stands in a new world, and an open track's start line
 * ahead of them. Fails with CAMBER_LIMIT, saying how many fit, if the seats do not. */
bool grid_lay(camber_world *world, camber_error *error);

/* Stands a seat's car on its own place, or on that of `seat`, whatever else is there now. */
void grid_place(const camber_world *world, entity *car);
void grid_place_as(const camber_world *world, entity *car, uint32_t seat);

#endif
