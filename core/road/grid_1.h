/* The grid of rules 1, which is laid for the first seat's size and looks at nothing in its way. */
#ifndef CORE_ROAD_GRID_1_H
#define CORE_ROAD_GRID_1_H

#include "core/world/world.h"

bool grid_lay_1(camber_world *world, camber_error *error);
void grid_place_1(const camber_world *world, entity *car);

/* Stands a car at or behind `along`, where no car or obstacle is in its way. */
void grid_place_behind_1(const camber_world *world, entity *car, double along);

bool grid_is_clear_1(const camber_world *world, const entity *car);

#endif
