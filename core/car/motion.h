/* Moving everything for one tick: cars, Velocity, TrackMover, a scrolling road's riders, Attach. */
#ifndef CORE_CAR_MOTION_H
#define CORE_CAR_MOTION_H

#include "core/world/world.h"

void motion_step(camber_world *world);

/* Brings attached entities to their targets. It runs after contact has had its say. */
void motion_attach(camber_world *world);

static inline bool motion_tows(const entity *e, const entity *towed) {
    return entity_runs(towed, PART_ATTACH) &&
           strcmp(((attach *)entity_part(towed, PART_ATTACH))->target, e->identity.id) == 0;
}

/* Puts a TrackMover at `along`, unless something else moves the entity. */
void motion_start_mover(const camber_world *world, entity *e, double along);

#endif
