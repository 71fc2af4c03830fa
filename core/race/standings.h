/* How long a race is, and who is where in it. */
#ifndef CORE_RACE_STANDINGS_H
#define CORE_RACE_STANDINGS_H

#include "core/world/world.h"

/* The entity whose race is on, or NULL. */
static inline entity *standings_race(const camber_world *world) {
    entity *e = world->rosters[PART_RACE][0];
    return e && entity_runs(e, PART_RACE) ? e : NULL;
}

/* Whether its race has ended, one way or the other. Its record then outlasts its driver. */
static inline bool standings_is_settled(const racer *own) {
    return own->finished || own->out_tick;
}

/* From the start line to the finish, in metres. */
double standings_goal(const camber_world *world, const race *props);

/* From 1: those that `game.finish` has ranked, finishers by their time, those still in by their
 * distance, and the eliminated from the last out to the first. Ties go by seat. */
uint32_t standings_position(const camber_world *world, const racer *racers, uint32_t seat);

#endif
