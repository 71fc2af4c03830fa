/* Where across the road a built-in driver wants to be. */
#ifndef CORE_BOT_LINE_1_H
#define CORE_BOT_LINE_1_H

#include "core/bot/perception_1.h"

/* How far to each side a driver thinks of moving. */
#define LINE_BAND_M 6.0

/* `across` of the racing line at `along`: wide before a bend, tight at its apex, wide after. */
double line_racing_1(const camber_world *world, const entity *car, double along);

/* The `across` nearest to `ideal` that stays on the road and avoids what it can of `seen`, for a
 * car that is heading for `aim` and would like to go at `speed`. */
double line_choose_1(const entity *car, const perception_1 *seen, double ideal, double aim,
                     double speed);

#endif
