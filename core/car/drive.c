#include "core/car/drive.h"

#include "core/math/lanes.h"
#include "core/road/road.h"

#define REVERSE_SHARE 0.4   /* of maxSpeed */
#define OVERSPEED_M_S2 12.0 /* how fast a car sheds speed above its cap */
#define FULL_SLIP 0.7 /* the sine of the slide at which full steer turns the nose no further */
#define STANDSTILL_M_S 1e-3 /* drag alone would never quite stop a car */

/* A velocity as the car feels it. `side` is towards +X when it faces +Z. */
typedef struct motion {
    double forward, side, speed;
} motion;

static motion drive_motion(const entity *car, double speed) {
    const body *b = &car->body;
    return (motion){b->vx * car->heading.sin + b->vz * car->heading.cos,
                    b->vx * car->heading.cos - b->vz * car->heading.sin, speed};
}

/* The nose turns as it is steered, and swings back towards the way that the car is really going.
 * So a held key gives a steady drift where it would otherwise give a spin. */
static double drive_turn(const camber_world *world, motion v, double steer, double steer_rate) {
    double most = steer_rate * world->dt;
    double authority = real_clamp(v.forward * (1 / DRIVE_FULL_STEER_M_S), -1, 1);
    double slip = (v.forward < 0 ? -v.side : v.side) / real_max(v.speed, DRIVE_FULL_STEER_M_S);
    return most * world->road.hand * steer * authority + slip * real_min(most * (1 / FULL_SLIP), 1);
}

/* The tyres bend the velocity towards the heading and keep its size, unless the car is more
 * sideways than not: then they can only scrub speed off. */
static motion drive_grip(motion v, double bite) {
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

/* Pedals change the size of the velocity and never its direction, which is for grip alone. */
static motion drive_pedals(motion v, const camber_handling *handling, const controls *asked,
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

static void drive_advance(const camber_world *world, body *b, double vx, double vz) {
    b->vx = real_clamp(vx, -BODY_MAX_SPEED, BODY_MAX_SPEED);
    b->vz = real_clamp(vz, -BODY_MAX_SPEED, BODY_MAX_SPEED);
    b->x += b->vx * world->dt;
    b->z += b->vz * world->dt;
}

static void drive_strafe(const camber_world *world, entity *car, const car_drive *drive) {
    const camber_handling *handling = &drive->state.handling;
    double top = real_min(handling->steer_rate * DRIVE_STRAFE_M_PER_RAD, handling->max_speed);
    double vx = real_approach(car->body.vx, world->road.hand * drive->state.controls.steer * top,
                              2 * handling->grip * DRIVE_GRIP_M_S2 * world->dt);
    drive_advance(world, &car->body, vx, 0);
}

/* Gravity, down a track's slope and bank. */
static void drive_pull(const camber_world *world, entity *car) {
    const camber_station *ground = &car->road;
    body *b = &car->body;
    double pull = -DRIVE_GRAVITY_M_S2 * world->dt;
    double bank = b->across >= ground->left && b->across <= ground->right ? ground->camber : 0;
    b->vx += pull * (ground->slope * ground->forward_x + bank * ground->right_x);
    b->vz += pull * (ground->slope * ground->forward_z + bank * ground->right_z);
}

static void drive_roll(const camber_world *world, entity *car) {
    const car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    const camber_handling *handling = &drive->state.handling;
    body *b = &car->body;
    double speed = real_length(b->vx, b->vz);
    double turn = drive_turn(world, drive_motion(car, speed), drive->state.controls.steer,
                             handling->steer_rate);
    if (turn != 0)
        road_turn(car, b->yaw + turn);
    motion v = drive_grip(drive_motion(car, speed), handling->grip * DRIVE_GRIP_M_S2 * world->dt);
    v = drive_pedals(v, handling, &drive->state.controls, world->dt);
    drive_advance(world, b, v.forward * car->heading.sin + v.side * car->heading.cos,
                  v.forward * car->heading.cos - v.side * car->heading.sin);
}

#if LANES
/* drive_pedals, for cars that are not sliding. */
LANES_CODE static inline lanes drive_pedals_lanes(const car_drive *const *drives, lanes before,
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

/* drive_roll, for the usual case: the tyres hold. Returns a bit for each car that it has left as it
 * was, because that one slides or its yaw wraps. */
LANES_CODE static unsigned drive_roll_lanes(const camber_world *world, entity *const *cars) {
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
        drive_pedals_lanes(drives, lanes_flip(speed, lanes_flip(speed, forward)), world->dt);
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

bool drive_begin(const camber_world *world, entity *car) {
    const car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    if (drive->hold_z)
        drive_strafe(world, car, drive);
    else if (world->road.track)
        drive_pull(world, car);
    return !drive->hold_z;
}

void drive_roll_all(const camber_world *world, entity *const *cars, size_t count) {
#if LANES
    for (; count >= LANES && lanes_available(); cars += LANES, count -= LANES)
        for (unsigned left = drive_roll_lanes(world, cars); left; left &= left - 1)
            drive_roll(world, cars[__builtin_ctz(left)]);
#endif
    for (size_t i = 0; i < count; i++)
        drive_roll(world, cars[i]);
}
