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

/* Whether no wall of a course comes within `margin` of the car in this tick. Quick, and false when
 * in doubt. */
bool wall_is_far(const road *way, const entity *car, double margin);

/* Whether the car is plainly in a wall, as it is when a command has put it there. */
bool wall_holds(const road *way, const entity *car);

/* Whether the car's centre goes into a wall on its straight way from where it began the tick. */
bool wall_is_passed(const road *way, const entity *car);

/* Whether a car that began the tick clear of the course's lines has its centre past one. Slow. */
bool wall_was_crossed(const road *way, const entity *car);

#endif
