/* Contact of cars with each other, with obstacles and with walls. All cars weigh the same. */
#ifndef CORE_CAR_CONTACT_H
#define CORE_CAR_CONTACT_H

#include "core/world/world.h"

/* A car meets at most so many cars, and as many obstacles, in a tick. It looks for them among at
 * most so many of the cars that come after it along the road. */
enum { CONTACT_MAX_HITS = 32, CONTACT_MAX_LOOKS = 512 };

void contact_step(camber_world *world);

/* Rules 1 have no bounds, so a pile of cars costs the square of their number. */
void contact_step_1(camber_world *world);

#endif
