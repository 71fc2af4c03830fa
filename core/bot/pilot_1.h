/* The built-in driver of rules 1. It plans a line and a speed ten times a second, and steers for
 * them each tick.
 *
 * Traffic uses it inside the step, so it is part of the rules. Bots use it from outside. */
#ifndef CORE_BOT_PILOT_1_H
#define CORE_BOT_PILOT_1_H

#include "core/world/world.h"

typedef struct pilot_orders {
    const driver *driver; /* NULL to hold the lane, and only brake */
    bool plan_now;        /* there is no plan yet */
    bool gentle;          /* ease the pedals, as a person would, where the law could be exact */
} pilot_orders;

/* Sets the controls for the next move. The car must have a CarDrive. */
void pilot_drive_1(const camber_world *world, const entity *car, const pilot_orders *orders,
                   pilot_memory *memory, controls *asked);

#endif
