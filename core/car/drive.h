/* What every drive law has: gravity, walls, and cars that only steer across the road. */
#ifndef CORE_CAR_DRIVE_H
#define CORE_CAR_DRIVE_H

#include "core/world/world.h"

#define DRIVE_SCRAPE_SHARE 0.2 /* of maxSpeed: all that an engine gives against a wall */

enum { DRIVE_BATCH = 32 }; /* the most cars that a law is given at once */

static inline void drive_advance(const camber_world *world, body *b, double vx, double vz) {
    b->vx = real_clamp(vx, -BODY_MAX_SPEED, BODY_MAX_SPEED);
    b->vz = real_clamp(vz, -BODY_MAX_SPEED, BODY_MAX_SPEED);
    b->x += b->vx * world->dt;
    b->z += b->vz * world->dt;
}

/* Whether the throttle does nothing, because the car is scraping along what it cannot move. So no
 * engine is strong enough to make a wall the quick way round a bend. */
static inline bool drive_scrapes(const camber_world *world, const car_state *state, double speed,
                                 double top_speed) {
    return world->state.tick < state->touching_until && world->state.tick < state->scraping_until &&
           speed > DRIVE_SCRAPE_SHARE * top_speed;
}

/* How far the ground under the car rises for a metre along X, and along Z. */
static inline vec2 drive_gradient(const entity *car) {
    const camber_station *ground = &car->road;
    bool on_lane = car->body.across >= ground->left && car->body.across <= ground->right;
    double bank = on_lane ? ground->camber : 0;
    return (vec2){ground->slope * ground->forward_x + bank * ground->right_x,
                  ground->slope * ground->forward_z + bank * ground->right_z};
}

void drive_strafe(const camber_world *world, entity *car);
void drive_pull(const camber_world *world, entity *car);

/* Moves a car that has holdZ, and returns false. Otherwise it applies gravity. */
static inline bool drive_begin(const camber_world *world, entity *car) {
    bool holds_z = ((car_drive *)entity_part(car, PART_CAR_DRIVE))->hold_z;
    if (holds_z)
        drive_strafe(world, car);
    else if (world->road.track)
        drive_pull(world, car);
    return !holds_z;
}

#endif
