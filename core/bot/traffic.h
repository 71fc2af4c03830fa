/* The driver of plain traffic. It holds its lane, and brakes for bends and for what is ahead. That
 * takes less thought than racing does, so it thinks half as often. */
#ifndef CORE_BOT_TRAFFIC_H
#define CORE_BOT_TRAFFIC_H

#include "core/bot/pilot.h"

/* A car that has just entered the world cannot wait for its turn. */
static inline bool traffic_is_due(const camber_world *world, const entity *car,
                                  const pilot_memory *memory) {
    return !memory->trouble || !(pilot_clock(world, car) & (2 * pilot_hold(world, car) - 1));
}

/* The controls until it is next due. It is never in trouble, so it sets `trouble` to 1 to say that
 * it has a plan. */
controls traffic_drive(const camber_world *world, const entity *car, pilot_memory *memory);

#endif
