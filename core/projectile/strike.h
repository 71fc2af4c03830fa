/* What a shot meets first on a straight piece of its flight. */
#ifndef CORE_PROJECTILE_STRIKE_H
#define CORE_PROJECTILE_STRIKE_H

#include "core/world/world.h"

typedef enum strike_kind {
    STRIKE_NONE,
    STRIKE_CAR,
    STRIKE_OBSTACLE,
    STRIKE_TRIGGER,
    STRIKE_WALL
} strike_kind;

typedef struct strike {
    strike_kind kind;
    const entity *other; /* of a wall, its road */
    double time;         /* the share of the piece gone */
    vec2 normal;         /* of the face, outward; zero if the shot began inside */
} strike;

/* The shot has gone from its `from` to where it is, between these shares of the tick. */
typedef struct flight_piece {
    double begin, end;
    vec2 drift; /* by which a scrolling road has already carried it, for the whole tick */
} flight_piece;

/* Lists in world->found all that shots can hit. The caller empties that. */
void strike_list_targets(camber_world *world);

/* Lists in world->hits those that this shot could meet in this tick, less an `owner` and what that
 * tows. The caller empties that too. */
void strike_gather(camber_world *world, const entity *shot, const entity *owner);

/* Tries those, and the walls. */
strike strike_find(const camber_world *world, const entity *shot, const flight_piece *piece);

#endif
