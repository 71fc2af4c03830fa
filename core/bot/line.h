/* Where across the road a built-in driver wants to be: passing, giving room and going round. */
#ifndef CORE_BOT_LINE_H
#define CORE_BOT_LINE_H

#include "core/bot/perception.h"

/* The offset nearest to `ideal` that avoids what it can of `seen`, for a car that is heading for
 * `aim` and would like to go at `speed`. It leaves the lane only to get round what barely moves. */
double line_choose(const situation *own, const perception *seen, double ideal, double aim,
                   double speed);

#endif
