/* How far rays from a car's centre run before they meet a wall. */
#ifndef CORE_SENSOR_WALLS_H
#define CORE_SENSOR_WALLS_H

#include "core/sensor/sensor.h"

/* Lowers each of `lengths`, which stand by their rays' places. */
void walls_clip(const viewpoint *from, const sensor_settings *fan, double *lengths);

/* Whether a ray that starts on the road can meet a wall before it meets an edge. */
bool walls_stand_in_lane(const camber_world *world);

#endif
