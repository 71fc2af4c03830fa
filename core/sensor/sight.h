/* The sensors that look around: range finders, the scan, sectors and the nearest cars. */
#ifndef CORE_SENSOR_SIGHT_H
#define CORE_SENSOR_SIGHT_H

#include "core/sensor/sensor.h"

/* A row of the table of cars. All but `present` is the other's less the driver's own. */
typedef struct sight_row {
    double present, forward, right, forward_speed, right_speed, heading, along, across;
} sight_row;

sensor_reader sight_ranges, sight_walls, sight_opponents, sight_cars;

#endif
