/* How fast a built-in driver dares to go. */
#ifndef CORE_BOT_PACE_H
#define CORE_BOT_PACE_H

#include "core/bot/perception.h"

typedef struct pace_plan {
    double top;       /* the most that it wants */
    double nerve;     /* the share of its car's grip and brakes that it will use */
    double offset;    /* that it is heading for */
    double horizon_s; /* each answer is the speed to have by then */
} pace_plan;

/* The speed from which it can still brake for every bend and crest, and the end of the track. */
double pace_for_road(const situation *own, const pace_plan *plan);

/* The speed from which it can still miss, or drop in behind, all that it sees. */
double pace_for_traffic(const situation *own, const pace_plan *plan, const perception *seen);

#endif
