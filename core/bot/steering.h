/* How a built-in driver gets to the offset that it wants, and stays there. */
#ifndef CORE_BOT_STEERING_H
#define CORE_BOT_STEERING_H

#include "core/bot/perception.h"

typedef struct steering {
    double curvature;
    double speed;       /* the most at which it can come round in time */
    bool turning_round; /* the car points too far from its way for anything but full lock */
} steering;

steering steering_towards(const situation *own, double offset, bool reverse);

/* The steer of a car with holdZ. */
double steering_strafe(const situation *own, double offset);

#endif
