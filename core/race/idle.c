#include "core/race/idle.h"

#include "core/race/race.h"
#include "core/race/standings.h"

#define HEADWAY_M 1.0
#define MOST_TO_REGAIN_M 50.0 /* after a setback, before progress counts again */

/* Only new ground counts, so neither circling nor driving backward does. */
static bool idle_makes_headway(racer *own) {
    bool gains = own->distance >= own->furthest + HEADWAY_M;
    own->furthest =
        gains ? own->distance : real_min(own->furthest, own->distance + MOST_TO_REGAIN_M);
    return gains;
}

void idle_step(camber_world *world) {
    const entity *e = standings_race(world);
    race *props = e ? entity_part(e, PART_RACE) : NULL;
    if (!props || props->endless || props->state.phase != CAMBER_RACE_RUNNING ||
        world->state.tick <= props->state.start_tick)
        return;
    racer *racers = world_annex(world, e, PART_RACE);
    bool racing = false, headway = false;
    for (racer *own = racers; own < racers + world->seats; own++) {
        if (own->entered && !own->finished) {
            racing = true;
            headway |= idle_makes_headway(own);
        }
    }
    props->state.idle_ticks = racing && !headway ? props->state.idle_ticks + 1 : 0;
    if (props->idle_seconds > 0 && props->state.idle_ticks > 0 &&
        props->state.idle_ticks >= world_ticks_in(world, props->idle_seconds))
        race_end(world, "idle");
}
