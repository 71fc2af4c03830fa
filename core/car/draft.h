/* The draft: a car that follows another closely gains a tow, which scales its handling. */
#ifndef CORE_CAR_DRAFT_H
#define CORE_CAR_DRAFT_H

#include "core/world/world.h"

/* world->ahead must be in order. */
void draft_step(camber_world *world);

#endif
