/* What a driver needs to know of a drive law: what the car can do, and which controls do it. */
#ifndef CORE_BOT_ABILITY_H
#define CORE_BOT_ABILITY_H

#include "core/world/world.h"

typedef struct ability {
    double cornering, braking, acceleration; /* m/s² */
    double yaw_rate;                         /* rad/s */
    double curvature;                        /* of the tightest circle worth driving */
    double winding; /* how much its steering can change the curvature in a second */
    double sharing; /* 1 if the pedals get only the grip that cornering leaves; else 0 */
    double lag_s;   /* from asking for a curvature to having it */
} ability;

/* What a driver wants of its car. */
typedef struct wish {
    double curvature;    /* positive steers right, in reverse too */
    double acceleration; /* along the nose */
    bool reverse;        /* the way that it means to go */
    double hold_s;       /* how long the controls will stay as they are */
} wish;

/* For a car with `handling`, which is its base as some surface would leave it. */
void ability_arcade(const camber_handling *handling, ability *can);
void ability_single_track(const entity *car, const camber_handling *handling, ability *can);

controls ability_arcade_controls(const camber_world *world, const entity *car, const wish *wanted);
controls ability_single_track_controls(const camber_world *world, const entity *car,
                                       const wish *wanted);

static inline void ability_of(const entity *car, const camber_handling *handling, ability *can) {
    if (entity_runs(car, PART_SINGLE_TRACK))
        ability_single_track(car, handling, can);
    else
        ability_arcade(handling, can);
}

/* The inverse of the car's law, as near to `wanted` as the car can safely go. */
static inline controls ability_controls(const camber_world *world, const entity *car,
                                        const wish *wanted) {
    return entity_runs(car, PART_SINGLE_TRACK) ? ability_single_track_controls(world, car, wanted)
                                               : ability_arcade_controls(world, car, wanted);
}

static inline double ability_forward_speed(const entity *car) {
    return car->body.vx * car->heading.sin + car->body.vz * car->heading.cos;
}

#endif
