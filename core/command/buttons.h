/* The buttons that each seat holds: their events, and the rescue. */
#ifndef CORE_COMMAND_BUTTONS_H
#define CORE_COMMAND_BUTTONS_H

#include "core/world/world.h"

void buttons_step(camber_world *world);

/* For a seat whose driver leaves. */
void buttons_release(camber_world *world, entity *car);

#endif
