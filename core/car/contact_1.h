/* Contact under rules 1. All cars weigh the same, none turns, and a pile of them costs the square
 * of their number. */
#ifndef CORE_CAR_CONTACT_1_H
#define CORE_CAR_CONTACT_1_H

#include "core/world/world.h"

void contact_step_1(camber_world *world);

#endif
