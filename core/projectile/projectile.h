/* Projectile: flies shots, and says what they hit. */
#ifndef CORE_PROJECTILE_PROJECTILE_H
#define CORE_PROJECTILE_PROJECTILE_H

#include "core/world/world.h"

/* It runs once all else has moved. A shot that it spends stays in the world for now, so that a
 * game's handlers can read it. */
void projectile_step(camber_world *world);

/* Hands the spent ones back to their pools, and returns whether there were any. */
bool projectile_collect(camber_world *world);

#endif
