/* The single-track law: the model of Althoff, Koschi and Manzinger, "CommonRoad: Composable
 * benchmarks for motion planning on roads" (2017).
 *
 * While the tyres hold, the equations are the paper's. It does not cover sliding, reversing or
 * standing, so there each axle's force is what friction would give. */
#ifndef CORE_CAR_SINGLE_TRACK_H
#define CORE_CAR_SINGLE_TRACK_H

#include "core/world/world.h"

/* A car_law. */
void single_track_roll_all(const camber_world *world, entity **cars, size_t count);

/* The car's parameters, on a surface that leaves it `handling`. */
single_track single_track_with(const entity *car, const camber_handling *handling);

/* The most that the engine gives at a speed. */
static inline double single_track_power_limit(const single_track *model, double speed) {
    return model->max_acceleration * model->switching_speed /
           real_max(speed, model->switching_speed);
}

/* The share of the car's weight that is on the front axle while it accelerates. */
static inline double single_track_front_load(const single_track *model, double acceleration) {
    return real_clamp((model->to_rear - acceleration * model->height / DRIVE_GRAVITY_M_S2) /
                          (model->to_front + model->to_rear),
                      0, 1);
}

/* What the paper integrates, with the velocity in the world's axes. */
typedef struct single_track_motion {
    double x, z, yaw, vx, vz, yaw_rate;
} single_track_motion;

/* What acts on a car throughout one step of the integration. */
typedef struct single_track_inputs {
    single_track model;
    double push;    /* m/s² asked of the engine, negative for backward */
    double braking; /* m/s² */
    double drag;    /* 1/s */
    bool handbrake;
    vec2 gravity;
    double step_s;
} single_track_inputs;

/* The rate of change of `now`. Here `steering` is positive the way that yaw grows. */
single_track_motion single_track_derivative(const single_track_inputs *in,
                                            const single_track_motion *now, double steering);

#endif
