#include "core/bot/ability.h"
#include "core/car/single_track.h"
#include "core/surface/scales.h"

#define GRIP_SHARE 0.97 /* the rest keeps the tail in line */
#define USEFUL_STEERING_RAD 0.6
#define YAW_RESPONSE_S 0.06
#define SLIP_RESPONSE_S 0.2
#define OVERSLIP 1.2 /* the front tyres are not turned further than this past their best */
#define LEAST_PEDAL_SHARE 0.08
#define LEAST 1e-6

ability ability_single_track(const entity *car, const camber_handling *handling) {
    single_track model = single_track_with(car, handling);
    const single_track *dry = entity_part(car, PART_SINGLE_TRACK);
    const camber_handling *base = &((car_drive *)entity_part(car, PART_CAR_DRIVE))->base;
    double grip = GRIP_SHARE * model.friction * DRIVE_GRAVITY_M_S2;
    double wheelbase = model.to_front + model.to_rear, speed = fabs(ability_forward_speed(car));
    double brakes = dry->max_acceleration * scales_share(handling->braking, base->braking);
    double settling_s = speed / real_max(grip * model.rear_stiffness, LEAST);
    return (ability){.cornering = grip,
                     .braking = real_min(brakes, grip),
                     .acceleration = real_min(single_track_power_limit(&model, speed), grip),
                     .top_speed = model.max_speed,
                     .yaw_rate = MAX_HANDLING,
                     .curvature = real_min(model.max_steering, USEFUL_STEERING_RAD) / wheelbase,
                     .winding = model.max_steering_rate / wheelbase,
                     .sharing = 1,
                     .lag_s =
                         YAW_RESPONSE_S + 1 / (1 / SLIP_RESPONSE_S + 1 / (settling_s + LEAST))};
}

/* The car's motion, with right as positive. */
typedef struct attitude {
    double speed, slip_angle, yaw_rate;
} attitude;

/* The angle that holds a steady turn, corrected for how far the car is from being in one. */
static double ability_single_track_angle(const single_track *model, attitude now, double curvature,
                                         double acceleration, double hold_s) {
    double grip = real_max(model->friction * DRIVE_GRAVITY_M_S2, LEAST);
    double wheelbase = model->to_front + model->to_rear, pull = now.speed * now.speed * curvature;
    double load = real_clamp(single_track_front_load(model, acceleration), 0.05, 0.95);
    double front = grip * model->front_stiffness * load,
           rear = grip * model->rear_stiffness * (1 - load);
    double front_slip = pull * model->to_rear / wheelbase / front,
           rear_slip = pull * model->to_front / wheelbase / rear;
    double steady = wheelbase * curvature + front_slip - rear_slip;

    double slip_error = now.slip_angle - (model->to_rear * curvature - rear_slip);
    double rate_error = now.speed * curvature - now.yaw_rate + slip_error / SLIP_RESPONSE_S;
    double gain = model->inertia / (model->mass * model->to_front * front) /
                  real_max(YAW_RESPONSE_S, 1.5 * hold_s);

    double rolling = now.slip_angle + model->to_front * now.yaw_rate / now.speed;
    double reach =
        OVERSLIP / model->front_stiffness + wheelbase * grip / (now.speed * now.speed) / 4;
    return real_clamp(steady + gain * rate_error, rolling - reach, rolling + reach);
}

/* Braking takes load off the rear tyres, and so leaves them less than a friction circle would. */
static double ability_single_track_pedal(const single_track *model, double pull, double wanted) {
    double grip = real_max(model->friction * DRIVE_GRAVITY_M_S2, LEAST);
    double used = real_min(fabs(pull) / grip, 1);
    double most = GRIP_SHARE * grip * real_max((1 - used) * (1 + used / 2), LEAST_PEDAL_SHARE);
    return real_clamp(wanted, -most, most);
}

controls ability_single_track_controls(const camber_world *world, const entity *car,
                                       const wish *wanted) {
    const car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    single_track model = single_track_with(car, &drive->state.handling);
    const body *b = &car->body;
    double forward = ability_forward_speed(car), hand = world->road.hand;
    double side = hand * (b->vx * car->heading.cos - b->vz * car->heading.sin);
    attitude now = {real_length(forward, side), real_atan2(side, forward), hand * b->yaw_rate};
    double wheelbase = model.to_front + model.to_rear;
    double grip = GRIP_SHARE * model.friction * DRIVE_GRAVITY_M_S2;
    double tightest = grip / real_max(now.speed * now.speed, LEAST);
    double curvature = real_clamp(wanted->curvature, -tightest, tightest);
    double pull = now.speed * real_max(fabs(now.speed * curvature), fabs(now.yaw_rate));
    double acceleration = ability_single_track_pedal(&model, pull, wanted->acceleration);

    double angle = wheelbase * curvature, sense = wanted->reverse ? -1 : 1;
    bool rolling = forward > 0 && forward * forward > wheelbase;
    if (rolling)
        angle = ability_single_track_angle(
            &model, now, curvature,
            real_min(acceleration, single_track_power_limit(&model, now.speed)), wanted->hold_s);
    controls asked = {.steer = real_clamp(angle / real_max(model.max_steering, LEAST), -1, 1)};
    bool spun = fabs(side) > fabs(forward) / 2 && side * side > wheelbase;
    /* Slow steering is better wound on at rest than while going the wrong way. */
    bool winding = !rolling && angle * model.state.steering < 0 &&
                   fabs(angle - model.state.steering) > model.max_steering_rate / 2 &&
                   fabs(model.state.steering) > model.max_steering_rate / 8;
    double share = sense * acceleration / real_max(model.max_acceleration, LEAST);
    if (spun || winding || sense * forward < -sqrt(wheelbase) / 4)
        asked.brake = 1;
    else if (share > 0)
        asked.throttle = sense * real_min(share, 1);
    else
        asked.brake = real_min(fabs(acceleration) / drive->state.handling.braking, 1);
    return asked;
}
