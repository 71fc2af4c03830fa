/* The built-in driver. It plans an offset and a speed a few times a second, sets the controls for
 * them more often, and leaves the controls alone in between.
 *
 * Cars with a Driver use it inside the step, so it is part of the rules. Bots use it from outside.
 */
#ifndef CORE_BOT_PILOT_H
#define CORE_BOT_PILOT_H

#include "core/world/world.h"

/* The ticks from one setting of the controls to the next. A single-track car cannot be left so
 * long. */
static inline uint32_t pilot_period(const camber_world *world, const entity *car) {
    uint32_t period = world->thought_ticks;
    return entity_runs(car, PART_SINGLE_TRACK) ? (period + 3) / 4 : period;
}

/* The endless road's bends are so gentle that an arcade car can be left twice as long. */
static inline uint32_t pilot_hold(const camber_world *world, const entity *car) {
    bool easy = !world->road.track && !entity_runs(car, PART_SINGLE_TRACK);
    return pilot_period(world, car) << easy;
}

/* Drivers take turns, so that no tick bears them all. */
static inline uint64_t pilot_clock(const camber_world *world, const entity *car) {
    return (uint64_t)(world->state.tick + car->identity.birth);
}

static inline bool pilot_is_due(const camber_world *world, const entity *car) {
    return !(pilot_clock(world, car) & (pilot_hold(world, car) - 1));
}

/* The controls until the driver is next due. `afresh` says that `memory` holds no plan yet. */
controls pilot_drive(const camber_world *world, const entity *car, const driver *who, bool afresh,
                     pilot_memory *memory);

#endif
