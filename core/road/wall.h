/* Where the road's walls are, as a car meets them. */
#ifndef CORE_ROAD_WALL_H
#define CORE_ROAD_WALL_H

#include "core/world/world.h"

/* A wall where it passes a car, taken as straight. */
typedef struct wall_face {
    vec2 outward; /* a unit normal, from the road into the wall */
    double depth; /* how far the car must move against that to be clear; negative if it is */
} wall_face;

enum { WALL_MAX_FACES = 2 };

static inline bool wall_anywhere(const road *way) {
    return way->track || way->verge == VERGE_WALL;
}

/* Finds the walls that the car is in, has passed through in this tick, or is within `margin` of.
 * Returns how many. */
size_t wall_faces_near(const road *way, const entity *car, double margin,
                       wall_face faces[WALL_MAX_FACES]);

/* Whether a car's centre has gone into a wall of the course's lines during this tick. It is slow.
 */
bool wall_was_crossed(const road *way, const entity *car);

#endif
