/* The options that make a fresh world, read back from one at tick 0. */
#ifndef REPLAYS_PLAY_OPENING_H
#define REPLAYS_PLAY_OPENING_H

#include "core/camber.h"

/* The result points into `taken`. */
camber_world_options opening_options(const camber_world *world, bool taken[CAMBER_MAX_SEATS]);

/* Whether those options make this very world. */
bool opening_is_fresh(const camber_world *world);

#endif
