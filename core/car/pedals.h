/* What the arcade laws of all rules have in common: the car's own axes, and its pedals. */
#ifndef CORE_CAR_PEDALS_H
#define CORE_CAR_PEDALS_H

#include "core/car/drive.h"
#include "core/math/lanes.h"

#define REVERSE_SHARE 0.4   /* of maxSpeed */
#define OVERSPEED_M_S2 12.0 /* how fast a car sheds speed above its cap */
#define STANDSTILL_M_S 1e-3 /* drag alone would never quite stop a car */

/* A velocity as the car feels it. `side` is towards +X when it faces +Z. */
typedef struct motion {
    double forward, side, speed;
} motion;

static inline motion pedals_motion(const entity *car, double speed) {
    const body *b = &car->body;
    return (motion){b->vx * car->heading.sin + b->vz * car->heading.cos,
                    b->vx * car->heading.cos - b->vz * car->heading.sin, speed};
}

/* Pedals change the size of the velocity and never its direction, which is for grip alone. */
static inline motion pedals_apply(motion v, const camber_handling *handling, const controls *asked,
                                  double dt) {
    bool sliding = fabs(v.side) > 1e-9;
    double before = v.forward < 0 ? -v.speed : v.speed;
    double push =
        asked->throttle * handling->acceleration * (sliding ? fabs(v.forward) / v.speed : 1);
    double resistance =
        asked->brake * handling->braking + handling->drag * v.speed * (1 - fabs(asked->throttle));
    double after = real_approach(before + push * dt, 0, resistance * dt);
    after = real_clamp(after,
                       real_min(-REVERSE_SHARE * handling->max_speed, before + OVERSPEED_M_S2 * dt),
                       real_max(handling->max_speed, before - OVERSPEED_M_S2 * dt));
    if (fabs(after) < STANDSTILL_M_S && asked->throttle == 0)
        after = 0;
    if (!sliding)
        return (motion){after, 0, fabs(after)};
    return (motion){v.forward * after / before, v.side * after / before, fabs(after)};
}

/* Gives the car the velocity `v`, and moves it. */
static inline void pedals_advance(const camber_world *world, entity *car, motion v) {
    drive_advance(world, &car->body, v.forward * car->heading.sin + v.side * car->heading.cos,
                  v.forward * car->heading.cos - v.side * car->heading.sin);
}

#if LANES
/* pedals_apply, for cars that are not sliding. */
LANES_CODE static inline lanes pedals_apply_lanes(const car_drive *const *drives, lanes before,
                                                  double dt) {
    lanes throttle = LANES_OF(drives, ->state.controls.throttle),
          top = LANES_OF(drives, ->state.handling.max_speed);
    lanes pushed = before + throttle * LANES_OF(drives, ->state.handling.acceleration) * dt;
    lanes resistance =
        LANES_OF(drives, ->state.controls.brake) * LANES_OF(drives, ->state.handling.braking) +
        LANES_OF(drives, ->state.handling.drag) * lanes_abs(before) * (1 - lanes_abs(throttle));
    lanes after = lanes_clamp(lanes_all(0), pushed - resistance * dt, pushed + resistance * dt);
    after = lanes_clamp(after, lanes_min(-REVERSE_SHARE * top, before + OVERSPEED_M_S2 * dt),
                        lanes_max(top, before - OVERSPEED_M_S2 * dt));
    lanes at_rest = lanes_pick(LANES_COMPARE(throttle, EQ, lanes_all(0)), lanes_all(0), after);
    return lanes_pick(LANES_COMPARE(lanes_abs(after), LT, lanes_all(STANDSTILL_M_S)), at_rest,
                      after);
}

#endif
#endif
