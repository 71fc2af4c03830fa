#include "core/bot/ability.h"

#include "core/car/arcade.h"

#define OVERSTEER 0.6 /* of the yaw rate that is still missing, how much more to ask for */
#define LEAST 1e-6

void ability_arcade(const camber_handling *handling, ability *can) {
    *can = (ability){.cornering = handling->grip * DRIVE_GRIP_M_S2,
                     .braking = handling->braking,
                     .acceleration = handling->acceleration,
                     .yaw_rate = handling->steer_rate,
                     .curvature = handling->steer_rate * (1 / DRIVE_FULL_STEER_M_S),
                     .winding = MAX_HANDLING,
                     .lag_s = ARCADE_STEER_LAG_S / (1 + OVERSTEER)};
}

static double ability_arcade_steer(const camber_world *world, const entity *car,
                                   const camber_handling *handling, double curvature) {
    double forward = ability_forward_speed(car);
    double speed = real_max(fabs(forward), DRIVE_FULL_STEER_M_S), rate = curvature * speed;
    if (forward > DRIVE_FULL_STEER_M_S) {
        double most = handling->grip * DRIVE_GRIP_M_S2 / speed;
        rate = real_clamp(rate, -most, most);
        rate += OVERSTEER * (rate - world->road.hand * car->body.yaw_rate);
    }
    return real_clamp(rate / real_max(handling->steer_rate, LEAST), -1, 1);
}

controls ability_arcade_controls(const camber_world *world, const entity *car, const wish *wanted) {
    const camber_handling *handling =
        &((car_drive *)entity_part(car, PART_CAR_DRIVE))->state.handling;
    controls asked = {.steer = ability_arcade_steer(world, car, handling, wanted->curvature)};
    double sense = wanted->reverse ? -1 : 1, speed = sense * ability_forward_speed(car);
    double drag = handling->drag * speed, need = sense * wanted->acceleration + drag;
    if (need > 0 && speed > -DRIVE_FULL_STEER_M_S / 4)
        asked.throttle = sense * real_min(need / real_max(handling->acceleration + drag, LEAST), 1);
    else
        asked.brake = real_min(fabs(need) / real_max(handling->braking, LEAST), 1);
    return asked;
}
