/* How far rays from a car's centre run before they leave the road. */
#ifndef CORE_SENSOR_EDGES_H
#define CORE_SENSOR_EDGES_H

#include "core/sensor/sensor.h"

/* Lowers each of `lengths`, which stand by their rays' places. It does nothing for a car that is
 * off the road. */
void edges_clip(const viewpoint *from, const sensor_settings *fan, double *lengths);

#endif
