/* The component that puts a car under the single-track model. */
#ifndef CORE_COMPONENT_SINGLE_TRACK_H
#define CORE_COMPONENT_SINGLE_TRACK_H

#include "core/component/car.h"

typedef struct single_track_state {
    double steering; /* the front wheel's angle, positive to the right */
} single_track_state;

typedef struct single_track {
    field_flag enabled;
    int64_t preset;
    field_flag saturate;
    double mass, inertia;
    double to_front, to_rear, height; /* from the centre of gravity to each axle, and the ground */
    double friction, front_stiffness, rear_stiffness;
    double max_steering, max_steering_rate;
    double max_acceleration, switching_speed, max_speed, max_reverse_speed;

    single_track_state state;
} single_track;

extern const field_table single_track_table, single_track_state_table;

/* The width, height and length of the preset's body. */
vec3 single_track_size(const single_track *model);

/* Gives `drive` the model's nearest equals of its numbers, for those who know a car by them. */
void single_track_describe(const single_track *model, car_drive *drive);

#endif
