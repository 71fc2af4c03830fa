#include "core/car/arcade_1.h"

#include "core/car/pedals.h"
#include "core/road/road.h"

#define FULL_SLIP 0.7 /* the sine of the slide at which full steer turns the nose no further */

/* The nose turns as it is steered, and swings back towards the way that the car is really going.
 * So a held key gives a steady drift where it would otherwise give a spin. */
static double arcade_turn(const camber_world *world, motion v, double steer, double steer_rate) {
    double most = steer_rate * world->dt;
    double authority = real_clamp(v.forward * (1 / DRIVE_FULL_STEER_M_S), -1, 1);
    double slip = (v.forward < 0 ? -v.side : v.side) / real_max(v.speed, DRIVE_FULL_STEER_M_S);
    return most * world->road.hand * steer * authority + slip * real_min(most * (1 / FULL_SLIP), 1);
}

/* The tyres bend the velocity towards the heading and keep its size, unless the car is more
 * sideways than not: then they can only scrub speed off. */
static motion arcade_grip(motion v, double bite) {
    if (fabs(v.side) > fabs(v.forward)) {
        v.side = real_approach(v.side, 0, bite);
        v.speed = real_length(v.forward, v.side);
    } else if (fabs(v.side) <= bite / 2) { /* the usual case, which needs no square root */
        v.side = 0;
        v.forward = v.forward < 0 ? -v.speed : v.speed;
    } else {
        v.side = real_approach(v.side, 0, bite * fabs(v.forward) / v.speed);
        double forward = sqrt(real_max(v.speed * v.speed - v.side * v.side, 0));
        v.forward = v.forward < 0 ? -forward : forward;
    }
    return v;
}

static void arcade_roll(const camber_world *world, entity *car) {
    const car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    const camber_handling *handling = &drive->state.handling;
    body *b = &car->body;
    double speed = real_length(b->vx, b->vz);
    double turn = arcade_turn(world, pedals_motion(car, speed), drive->state.controls.steer,
                              handling->steer_rate);
    if (turn != 0)
        road_turn(car, b->yaw + turn);
    motion v = arcade_grip(pedals_motion(car, speed), handling->grip * DRIVE_GRIP_M_S2 * world->dt);
    pedals_advance(world, car, pedals_apply(v, handling, &drive->state.controls, world->dt));
}

#if LANES
/* arcade_roll, for the usual case: the tyres hold. Returns a bit for each car that it has left as
 * it was, because that one slides or its yaw wraps. */
LANES_CODE static unsigned arcade_roll_lanes(const camber_world *world, entity *const *cars) {
    const car_drive *drives[LANES];
    for (int i = 0; i < LANES; i++)
        drives[i] = entity_part(cars[i], PART_CAR_DRIVE);
    lanes vx = LANES_OF(cars, ->body.vx), vz = LANES_OF(cars, ->body.vz),
          yaw = LANES_OF(cars, ->body.yaw);
    lanes_sin_cos h = {LANES_OF(cars, ->heading.sin), LANES_OF(cars, ->heading.cos)};
    lanes speed = lanes_sqrt(vx * vx + vz * vz), forward = vx * h.sin + vz * h.cos;

    lanes most = LANES_OF(drives, ->state.handling.steer_rate) * world->dt;
    lanes slip = lanes_flip(vx * h.cos - vz * h.sin, forward) /
                 lanes_max(speed, lanes_all(DRIVE_FULL_STEER_M_S));
    lanes turn = most * world->road.hand * LANES_OF(drives, ->state.controls.steer) *
                     lanes_limit(forward * (1 / DRIVE_FULL_STEER_M_S), 1) +
                 slip * lanes_min(most * (1 / FULL_SLIP), lanes_all(1));
    yaw = lanes_pick(LANES_COMPARE(turn, EQ, lanes_all(0)), yaw, yaw + turn);
    h = lanes_sin_cos_wrapped(yaw);

    forward = vx * h.sin + vz * h.cos;
    lanes bite = LANES_OF(drives, ->state.handling.grip) * DRIVE_GRIP_M_S2 * world->dt;
    unsigned left = lanes_bits(LANES_COMPARE(lanes_abs(vx * h.cos - vz * h.sin), GT,
                                             lanes_min(lanes_abs(forward), bite / 2))) |
                    lanes_bits(LANES_COMPARE(lanes_abs(yaw), GT, lanes_all(REAL_PI)));
    lanes after =
        pedals_apply_lanes(drives, lanes_flip(speed, lanes_flip(speed, forward)), world->dt);
    vx = lanes_limit(after * h.sin + 0 * h.cos, BODY_MAX_SPEED); /* the zeroes keep a zero's sign */
    vz = lanes_limit(after * h.cos - 0 * h.sin, BODY_MAX_SPEED);
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i++) {
        if (left & BIT(i))
            continue;
        body *b = &cars[i]->body;
        cars[i]->heading = (sin_cos){h.sin[i], h.cos[i]};
        b->yaw = yaw[i];
        b->vx = vx[i];
        b->vz = vz[i];
        b->x += b->vx * world->dt;
        b->z += b->vz * world->dt;
    }
    return left;
}
#endif

void arcade_roll_all_1(const camber_world *world, entity **cars, size_t all) {
    size_t count = 0;
    for (size_t i = 0; i < all; i++)
        if (drive_begin(world, cars[i]))
            cars[count++] = cars[i];
#if LANES
    for (; count >= LANES && lanes_available(); cars += LANES, count -= LANES)
        for (unsigned left = arcade_roll_lanes(world, cars); left; left &= left - 1)
            arcade_roll(world, cars[__builtin_ctz(left)]);
#endif
    for (size_t i = 0; i < count; i++)
        arcade_roll(world, cars[i]);
}
