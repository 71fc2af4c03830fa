/* The invariants of contact: momentum, energy and overlap. */
#ifndef CORE_RUN_CONTACT_CHECK_H
#define CORE_RUN_CONTACT_CHECK_H

#include "core/world/world.h"

/* Moves a copy of the world on with the controls that its cars hold, and measures it on both sides
 * of contact. Fails as camber_world_check does. */
bool contact_check(const camber_world *world, camber_error *error);

#endif
