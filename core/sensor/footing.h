/* The sensors of how a car stands and moves on the road, and of the road that it is coming to. */
#ifndef CORE_SENSOR_FOOTING_H
#define CORE_SENSOR_FOOTING_H

#include "core/sensor/sensor.h"

sensor_reader footing_lateral, footing_width, footing_heading_error, footing_speed,
    footing_forward_speed, footing_right_speed, footing_progress, footing_curvature;

sensor_reader footing_yaw_rate, footing_slip, footing_steering_angle;

/* Its one row is: x, z and yaw, in the world's axes. */
sensor_reader footing_pose;

/* Its rows are: how far forward and right the lane's middle is, and the lane's width. */
sensor_reader footing_waypoints;

/* Its rows are: on the road, the scale of grip, and the scale of top speed. */
sensor_reader footing_surface;

#endif
