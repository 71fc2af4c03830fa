/* The arcade law of rules 1, in which the nose turns at once and a slide costs nothing. */
#ifndef CORE_CAR_ARCADE_1_H
#define CORE_CAR_ARCADE_1_H

#include "core/world/world.h"

/* A car_law. */
void arcade_roll_all_1(const camber_world *world, entity **cars, size_t all);

#endif
