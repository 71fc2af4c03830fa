/* SurfacePatch: who is on which patch, and the handling that all surfaces leave each car with. */
#ifndef CORE_SURFACE_PATCH_H
#define CORE_SURFACE_PATCH_H

#include "core/world/world.h"

/* Finds who is on what, and emits the changes. world->cars must be in order. */
void patch_step(camber_world *world);

/* Derives each car's handling from its base, its patches, the ground and its boost. What the
 * handling was before never enters into it, so there is nothing to undo. */
void patch_derive_handling(camber_world *world);

/* Calls `hear` with each surface that scales the handling of a seat's car: its patches', its
 * track's zones and the verge's gravel. No step uses it. */
void patch_name_surfaces(const camber_world *world, uint32_t seat,
                         void (*hear)(void *context, const char *name), void *context);

#endif
