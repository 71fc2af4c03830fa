/* A car's yaw rate has two parts. The steered part follows the wheel, and swings the nose back
 * towards the way that the car is going, so a held key gives a steady drift. The rest is spin,
 * which only a blow or the handbrake gives, and the tyres wear down. */
#include "core/car/arcade.h"

#include "core/car/pedals.h"
#include "core/road/road.h"

#define FULL_SLIP 0.65 /* the sine of the slide at which full steer turns the nose no further */
/* Of the steering that the tyres cannot follow, what a grip of 1 resists. */
#define UNDERSTEER 0.5
/* The quickest swing back, in 1/s, that the steering's lag follows without a wobble. */
#define QUICKEST_SWING (0.25 / ARCADE_STEER_LAG_S)
#define WHEELSPIN_SLIP 0.3 /* the sine of the slide, times grip, that leaves no traction */

#define SPIN_DECAY 0.8 /* 1/s, with no grip */
#define SPIN_DECAY_BY_GRIP 2.0
#define SPIN_FRICTION_RAD_S2 0.6

#define HANDBRAKE_GRIP 0.35
#define HANDBRAKE_BRAKE 0.2
#define HANDBRAKE_SPIN 3.5 /* of steerRate, gained each second */

#define STEERED_REST_RAD_S 1e-6 /* the lag alone would never quite stop a turn */

#define LEVERAGE 0.7 /* of full steering, for a car that drives against something */

/* The yaw rate that the steering asks for. `authority` is negative in reverse. */
static double arcade_steering(const camber_world *world, const camber_handling *handling, motion v,
                              double steer, double authority) {
    double per_speed = 1 / real_max(v.speed, DRIVE_FULL_STEER_M_S);
    double asked = handling->steer_rate * world->road.hand * steer * authority;
    double most = handling->grip * DRIVE_GRIP_M_S2 * per_speed;
    double held = real_clamp(asked, -most, most);
    double slip = (v.forward < 0 ? -v.side : v.side) * per_speed;
    double give = real_min(1 - UNDERSTEER * handling->grip,
                           QUICKEST_SWING * FULL_SLIP / real_max(handling->steer_rate, 1));
    return held + give * (asked - held + slip * handling->steer_rate * (1 / FULL_SLIP));
}

static double arcade_spin(const camber_world *world, const body *b, const camber_handling *handling,
                          const controls *asked, double speed) {
    double spin = b->yaw_rate - b->steered;
    if (asked->handbrake)
        spin += HANDBRAKE_SPIN * handling->steer_rate * world->road.hand * asked->steer *
                real_min(speed / DRIVE_FULL_STEER_M_S, 1) * world->dt;
    double wear = fabs(spin) * (SPIN_DECAY + SPIN_DECAY_BY_GRIP * handling->grip);
    return real_approach(spin, 0, (wear + SPIN_FRICTION_RAD_S2) * world->dt);
}

static void arcade_turn(const camber_world *world, entity *car, const camber_handling *handling,
                        const controls *asked, double speed) {
    const car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    body *b = &car->body;
    motion v = pedals_motion(car, speed);
    double authority = v.forward * (1 / DRIVE_FULL_STEER_M_S);
    double spin = arcade_spin(world, b, handling, asked, speed);
    /* Held up, a car levers itself round, and what holds it cannot turn it back. */
    if (world->state.tick < drive->state.touching_until && speed < DRIVE_FULL_STEER_M_S &&
        asked->throttle * asked->steer != 0) {
        authority += LEVERAGE * asked->throttle;
        spin = 0;
    }
    double wanted = arcade_steering(world, handling, v, asked->steer, real_clamp(authority, -1, 1));
    double steered = real_lerp(b->steered, wanted, arcade_steer_share(world));
    b->steered = fabs(steered) < STEERED_REST_RAD_S
                     ? 0
                     : real_clamp(steered, -BODY_MAX_YAW_RATE, BODY_MAX_YAW_RATE);
    b->yaw_rate = real_clamp(b->steered + spin, -BODY_MAX_YAW_RATE, BODY_MAX_YAW_RATE);
    road_turn(car, b->yaw + b->yaw_rate * world->dt);
}

/* Tyres that hold turn the velocity to the nose, and keep its size. In a slide they only rub off
 * what goes sideways, and that is speed lost. */
static motion arcade_grip(motion v, double bite) {
    if (fabs(v.side) <= real_min(fabs(v.forward), bite))
        return (motion){v.forward < 0 ? -v.speed : v.speed, 0, v.speed};
    double side = real_approach(v.side, 0, bite);
    return (motion){v.forward, side, real_length(v.forward, side)};
}

static void arcade_roll(const camber_world *world, entity *car) {
    const car_state *state = &((car_drive *)entity_part(car, PART_CAR_DRIVE))->state;
    camber_handling handling = state->handling;
    controls asked = state->controls;
    double speed = real_length(car->body.vx, car->body.vz);
    if (asked.handbrake) {
        handling.grip *= HANDBRAKE_GRIP;
        asked.brake = real_max(asked.brake, HANDBRAKE_BRAKE);
    }
    if (asked.handbrake || drive_scrapes(world, state, speed, handling.max_speed))
        asked.throttle = 0;
    arcade_turn(world, car, &handling, &asked, speed);
    motion v = arcade_grip(pedals_motion(car, speed), handling.grip * DRIVE_GRIP_M_S2 * world->dt);
    if (v.side != 0) {
        double slip = fabs(v.side) / real_max(v.speed, DRIVE_FULL_STEER_M_S);
        handling.acceleration *= real_max(1 - handling.grip * slip / WHEELSPIN_SLIP, 0);
    }
    pedals_advance(world, car, pedals_apply(v, &handling, &asked, world->dt));
}

#if LANES
/* Four calm cars on their way through arcade_roll. It goes in stages, each for all groups, since a
 * stage is one long chain of sums and the processor can only overlap short ones. */
typedef struct arcade_group {
    entity *const *cars;
    const car_drive *drives[LANES];
    lanes vx, vz, speed, grip, steered, yaw;
    lanes_sin_cos heading;
} arcade_group;

LANES_CODE static inline void arcade_turn_lanes(const camber_world *world, arcade_group *g) {
    entity *const *cars = g->cars;
    for (int i = 0; i < LANES; i++)
        g->drives[i] = entity_part(cars[i], PART_CAR_DRIVE);
    lanes vx = g->vx = LANES_OF(cars, ->body.vx), vz = g->vz = LANES_OF(cars, ->body.vz);
    lanes grip = g->grip = LANES_OF(g->drives, ->state.handling.grip);
    lanes sin = LANES_OF(cars, ->heading.sin), cos = LANES_OF(cars, ->heading.cos);
    lanes forward = vx * sin + vz * cos, rate = LANES_OF(g->drives, ->state.handling.steer_rate);
    g->speed = lanes_sqrt(vx * vx + vz * vz);

    lanes per_speed = 1 / lanes_max(g->speed, lanes_all(DRIVE_FULL_STEER_M_S));
    lanes asked = rate * world->road.hand * LANES_OF(g->drives, ->state.controls.steer) *
                  lanes_limit(forward * (1 / DRIVE_FULL_STEER_M_S), 1);
    lanes most = grip * DRIVE_GRIP_M_S2 * per_speed, held = lanes_clamp(asked, -most, most);
    lanes slip = lanes_flip(vx * cos - vz * sin, forward) * per_speed;
    lanes give = lanes_min(1 - UNDERSTEER * grip,
                           QUICKEST_SWING * FULL_SLIP / lanes_max(rate, lanes_all(1)));
    lanes wanted = held + give * (asked - held + slip * rate * (1 / FULL_SLIP));

    lanes steered = LANES_OF(cars, ->body.steered);
    steered += (wanted - steered) * arcade_steer_share(world);
    g->steered = lanes_pick(LANES_COMPARE(lanes_abs(steered), LT, lanes_all(STEERED_REST_RAD_S)),
                            lanes_all(0), lanes_limit(steered, BODY_MAX_YAW_RATE));
    g->yaw = LANES_OF(cars, ->body.yaw) + g->steered * world->dt;
}

/* Returns a bit for each car that it has left as it was, because that one slides or its yaw wraps.
 */
LANES_CODE static inline unsigned arcade_move_lanes(double dt, const arcade_group *g) {
    lanes_sin_cos h = g->heading;
    lanes forward = g->vx * h.sin + g->vz * h.cos, bite = g->grip * DRIVE_GRIP_M_S2 * dt;
    unsigned left = lanes_bits(LANES_COMPARE(lanes_abs(g->vx * h.cos - g->vz * h.sin), GT,
                                             lanes_min(lanes_abs(forward), bite))) |
                    lanes_bits(LANES_COMPARE(lanes_abs(g->yaw), GT, lanes_all(REAL_PI)));
    lanes after = pedals_apply_lanes(g->drives, lanes_flip(g->speed, forward), dt);
    /* The zeroes keep a zero's sign. */
    lanes vx = lanes_limit(after * h.sin + 0 * h.cos, BODY_MAX_SPEED);
    lanes vz = lanes_limit(after * h.cos - 0 * h.sin, BODY_MAX_SPEED);
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i++) {
        if (left & BIT(i))
            continue;
        body *b = &g->cars[i]->body;
        g->cars[i]->heading = (sin_cos){h.sin[i], h.cos[i]};
        b->yaw = g->yaw[i];
        b->yaw_rate = b->steered = g->steered[i];
        b->vx = vx[i];
        b->vz = vz[i];
        b->x += vx[i] * dt;
        b->z += vz[i] * dt;
    }
    return left;
}

/* Returns a bit for each car that it has left as it was. */
LANES_CODE static uint32_t arcade_roll_lanes(const camber_world *world, entity *const *cars,
                                             size_t group_count) {
    arcade_group groups[DRIVE_BATCH / LANES];
    uint32_t left = 0;
    for (size_t i = 0; i < group_count; i++) {
        groups[i].cars = cars + i * LANES;
        arcade_turn_lanes(world, &groups[i]);
    }
    for (size_t i = 0; i < group_count; i++)
        groups[i].heading = lanes_sin_cos_wrapped(groups[i].yaw);
    for (size_t i = 0; i < group_count; i++)
        left |= arcade_move_lanes(world->dt, &groups[i]) << i * LANES;
    return left;
}
#endif

/* With no spin or handbrake, and touching nothing. */
static bool arcade_is_calm(const camber_world *world, const entity *car) {
    const car_state *state = &((car_drive *)entity_part(car, PART_CAR_DRIVE))->state;
    return car->body.yaw_rate == car->body.steered && !state->controls.handbrake &&
           world->state.tick >= state->touching_until;
}

void arcade_roll_all(const camber_world *world, entity **cars, size_t all) {
    size_t count = 0;
    for (size_t i = 0; i < all; i++) {
        if (!drive_begin(world, cars[i]))
            continue;
        if (arcade_is_calm(world, cars[i]))
            cars[count++] = cars[i];
        else
            arcade_roll(world, cars[i]);
    }
    size_t done = 0;
#if LANES
    done = lanes_available() ? count / LANES * LANES : 0;
    for (uint32_t left = done ? arcade_roll_lanes(world, cars, done / LANES) : 0; left;
         left &= left - 1)
        arcade_roll(world, cars[__builtin_ctz(left)]);
#endif
    for (; done < count; done++)
        arcade_roll(world, cars[done]);
}
