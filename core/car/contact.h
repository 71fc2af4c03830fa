/* Contact of cars with each other, with obstacles and with walls: who meets whom, and in what
 * order. */
#ifndef CORE_CAR_CONTACT_H
#define CORE_CAR_CONTACT_H

#include "core/world/world.h"

/* A car takes at most so many blows from cars, and as many from obstacles, in a tick. It looks for
 * them among at most so many of the cars that come after it along the road. */
enum { CONTACT_MAX_HITS = 32, CONTACT_MAX_LOOKS = 512 };

void contact_step(camber_world *world);

#endif
