/* RoadTreadmill: rings of slabs that keep pace with their drivers. */
#ifndef CORE_ROAD_TREADMILL_H
#define CORE_ROAD_TREADMILL_H

#include "core/world/world.h"

/* Brings every ring to its anchor without scrolling the road, as for tick 0. */
void treadmill_catch_up(camber_world *world);

void treadmill_step(camber_world *world);

/* Asks for the opening layout and a zero odometer in this tick's treadmill_step. */
void treadmill_reset(entity *e);

/* Keeps the slabs in place, as far as can be, after the props have changed from `before`. */
void treadmill_retune(camber_world *world, entity *e, const treadmill *before);

static inline double treadmill_stretch_z(const treadmill *slabs, int64_t stretch) {
    return slabs->state.origin + (double)stretch * slabs->segment_length;
}

/* The lowest z that the centre of a slab may have, for a ring that rides at `anchor_z`. */
static inline double treadmill_threshold(const treadmill *slabs, double anchor_z) {
    return anchor_z - slabs->recycle_behind - slabs->segment_length / 2;
}

#endif
