/* Where a shot goes if nothing is in its way. */
#ifndef CORE_PROJECTILE_GUIDANCE_H
#define CORE_PROJECTILE_GUIDANCE_H

#include "core/world/world.h"

/* Turns the shot, and moves it on for `seconds`. `target` may be NULL. It leaves y as it was. */
void guidance_advance(const road *way, entity *shot, const entity *target, double seconds);

#endif
