#include "core/car/flight.h"

#include "core/car/arcade.h"
#include "core/car/drive.h"
#include "core/road/road.h"
#include "core/world/event.h"

/* Of a car's radius: up to this lift, its wheels still reach the road. */
#define WHEEL_TRAVEL 0.04

#define LEAST_LIFT_M 0x1p-30 /* enough for a thrown car not to count as standing */

/* How fast the ground under the car rises, as it moves now. */
static double flight_ground_climb(const entity *car) {
    vec2 gradient = drive_gradient(car);
    return gradient.x * car->body.vx + gradient.z * car->body.vz;
}

/* A grounded car climbs as it did in the last tick, or as the slope says, whichever is less. So
 * neither a step in the ground nor a sudden stop can throw it up. */
void flight_prepare(camber_world *world) {
    if (!world->road.track)
        return;
    EACH_WITH (car, world, PART_CAR_DRIVE) {
        car->from_y = car->body.y;
        if (car->body.lift == 0)
            car->body.vy =
                real_max(real_min(car->body.vy, flight_ground_climb(car)), -BODY_MAX_SPEED);
    }
}

static inline __attribute__((always_inline)) void flight_fall(camber_world *world, entity *car) {
    body *b = &car->body;
    double ground = b->y - b->lift, ground_before = car->from_y - b->lift;
    double fall = DRIVE_GRAVITY_M_S2 * world->dt;
    b->lift = real_clamp(car->from_y + (b->vy - fall / 2) * world->dt - ground, 0, FIELD_FAR);
    b->y = ground + b->lift;
    b->vy -= fall;
    if (b->airborne ? b->lift == 0 : b->lift > WHEEL_TRAVEL * car->hull.radius) {
        b->airborne = !b->airborne;
        EMIT(world, b->airborne ? EVENT_CAR_TOOK_OFF : EVENT_CAR_LANDED, ID(car),
             NUMBER(fabs(b->vy - flight_ground_climb(car))));
    }
    b->vy = real_clamp(b->lift > 0 ? b->vy : (ground - ground_before) * world->tick_rate,
                       -BODY_MAX_SPEED, BODY_MAX_SPEED);
}

static bool flight_is_free(const entity *car) {
    return entity_runs(car, PART_CAR_DRIVE) && !entity_runs(car, PART_ATTACH);
}

static __attribute__((noinline)) void flight_over_level_ground(camber_world *world) {
    world->any_thrown = false;
    EACH_WITH (car, world, PART_CAR_DRIVE) {
        car->from_y = car->body.y;
        if (car->body.lift > 0 && flight_is_free(car))
            flight_fall(world, car);
        world->any_thrown |= car->body.lift > 0;
    }
}

void flight_step(camber_world *world) {
    if (world->road.track) {
        EACH_WITH (car, world, PART_CAR_DRIVE)
            if (flight_is_free(car))
                flight_fall(world, car);
    } else if (world->any_thrown) {
        flight_over_level_ground(world);
    }
}

void flight_throw(camber_world *world, entity *car, double climb) {
    body *b = &car->body;
    if (b->lift == 0 && climb <= 0)
        return;
    if (b->lift == 0) {
        b->vy = real_min(b->vy, flight_ground_climb(car));
        b->lift = LEAST_LIFT_M;
        b->y += LEAST_LIFT_M;
    }
    b->vy = real_clamp(b->vy + climb, -BODY_MAX_SPEED, BODY_MAX_SPEED);
    world->any_thrown = true;
}

/* Steering lets go, and spin goes on. */
void flight_glide(const camber_world *world, entity *car) {
    body *b = &car->body;
    double released = b->steered * arcade_steer_share(world);
    b->steered -= released;
    b->yaw_rate = real_clamp(b->yaw_rate - released, -BODY_MAX_YAW_RATE, BODY_MAX_YAW_RATE);
    road_turn(car, b->yaw + b->yaw_rate * world->dt);
    drive_advance(world, b, b->vx, b->vz);
}
