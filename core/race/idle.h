/* Ends a race in which nobody is getting anywhere, so that an idle driver cannot hold it open. */
#ifndef CORE_RACE_IDLE_H
#define CORE_RACE_IDLE_H

#include "core/world/world.h"

/* Runs after race_step. */
void idle_step(camber_world *world);

#endif
