#include "core/car/drive.h"

void drive_strafe(const camber_world *world, entity *car) {
    const car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    const camber_handling *handling = &drive->state.handling;
    double top = real_min(handling->steer_rate * DRIVE_STRAFE_M_PER_RAD, handling->max_speed);
    double vx = real_approach(car->body.vx, world->road.hand * drive->state.controls.steer * top,
                              2 * handling->grip * DRIVE_GRIP_M_S2 * world->dt);
    car->body.yaw_rate = car->body.steered = 0;
    drive_advance(world, &car->body, vx, 0);
}

void drive_pull(const camber_world *world, entity *car) {
    vec2 gradient = drive_gradient(car);
    double pull = -DRIVE_GRAVITY_M_S2 * world->dt;
    car->body.vx += pull * gradient.x;
    car->body.vz += pull * gradient.z;
}
