/* Putting things on a track's surface when nobody has said how high they go. */
#ifndef CORE_ROAD_LANDING_H
#define CORE_ROAD_LANDING_H

#include "core/world/world.h"

/* How far above the surface the entity's position is. */
double landing_clearance(const entity *e);

/* How far above the surface it goes: `usual` if that is just above, and else as it would rest. */
double landing_height_for(const entity *e, double usual);

/* Where the surface is at (x, z), on the leg that is nearest. `y` tells a bridge's legs apart. */
camber_place landing_find(const road *way, double x, double y, double z);

/* The height of the surface at a place, which is level beside the lane. */
double landing_surface_at(const road *way, camber_place place);

/* Puts the entity on the surface where it stands. */
void landing_settle(const road *way, entity *e, double usual);

#endif
