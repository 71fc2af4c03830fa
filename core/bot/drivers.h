/* Who drives each car: its seat's input, its Driver, the keeper of traffic's lanes, or nobody. */
#ifndef CORE_BOT_DRIVERS_H
#define CORE_BOT_DRIVERS_H

#include "core/world/world.h"

/* Each sets every car's controls for the tick in hand. */
void drivers_step(camber_world *world);
void drivers_step_1(camber_world *world);

#endif
