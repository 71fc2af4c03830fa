/* One collision in a world: of two cars, or of a car and what it cannot move. */
#ifndef CORE_CAR_COLLISION_H
#define CORE_CAR_COLLISION_H

#include "core/car/impulse.h"
#include "core/road/wall.h"

/* Whether a blow can move the entity at all. */
static inline bool collision_yields(const camber_world *world, const entity *e) {
    return entity_runs(e, PART_CAR_DRIVE) && !entity_runs(e, PART_ATTACH) &&
           !(world->grid_held && world_is_seat(world, e));
}

/* Whether a blow can move it now, which it cannot once the car is wedged. */
static inline bool collision_moves(const camber_world *world, const entity *e) {
    return collision_yields(world, e) && !e->contact.stopped;
}

/* Whether one of the two is flying over the other. */
static inline bool collision_passes_over(const entity *a, const entity *b) {
    double rise = a->body.lift - b->body.lift;
    return rise != 0 && fabs(rise) > 2 * entity_half_height(rise > 0 ? b : a);
}

static inline bool collision_passes_through(const entity *a, const entity *b) {
    return a->effects.passes_through || b->effects.passes_through;
}

typedef struct collision {
    impulse_outcome blow;
    double parted; /* how far apart it has moved the two */
} collision;

/* Each gives the blow, and parts the two. They give way by their masses, or `evenly`, which is
 * quicker to free a light car that is caught between heavy things. */
collision collision_of_two(const camber_world *world, entity *car, entity *other, const sweep *met,
                           bool evenly);
collision collision_with_wall(const camber_world *world, entity *car, const wall_face *wall);

#endif
