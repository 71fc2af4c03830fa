#include "core/bot/ability.h"
#include "core/car/single_track.h"
#include "core/surface/scales.h"

#define GRIP_SHARE 0.97 /* the rest keeps the tail in line */
#define USEFUL_STEERING_RAD 0.6
#define SLIP_RESPONSE_S 0.2
#define OVERTURN 1.2 /* the most yaw rate, as a multiple of that of the tightest steady turn */
/* Of their best slip: with the rear tyres there, it comes off the brakes. */
#define TAIL_LIMIT 1.1
#define OVERSLIP 1.2 /* the front tyres are not turned further than this past their best */
#define LEAST_PEDAL_SHARE 0.08
#define URGENCY 0.3 /* of the braking that is wanted, what comes before turning */
#define URGENT_SHARE 0.6
#define LEAST 1e-6

/* It corrects the yaw rate no quicker than the steering can load the front tyres. */
static double ability_single_track_yaw_response_s(const single_track *model) {
    return real_clamp(0.5 / (model->front_stiffness * model->max_steering_rate + LEAST), 0.03, 0.2);
}

void ability_single_track(const entity *car, const camber_handling *handling, ability *can) {
    single_track model = single_track_with(car, handling);
    const single_track *dry = entity_part(car, PART_SINGLE_TRACK);
    const camber_handling *base = &((car_drive *)entity_part(car, PART_CAR_DRIVE))->base;
    double grip = GRIP_SHARE * model.friction * DRIVE_GRAVITY_M_S2;
    double wheelbase = model.to_front + model.to_rear, speed = fabs(ability_forward_speed(car));
    double brakes = dry->max_acceleration * scales_share(handling->braking, base->braking);
    double settling_s = speed / real_max(grip * model.rear_stiffness, LEAST);
    *can = (ability){.cornering = grip,
                     .braking = real_min(brakes, grip),
                     .acceleration = real_min(single_track_power_limit(&model, speed), grip),
                     .yaw_rate = MAX_HANDLING,
                     .curvature = real_min(model.max_steering, USEFUL_STEERING_RAD) / wheelbase,
                     .winding = model.max_steering_rate / wheelbase,
                     .sharing = 1,
                     .lag_s = ability_single_track_yaw_response_s(&model) +
                              1 / (1 / SLIP_RESPONSE_S + 1 / (settling_s + LEAST))};
}

/* The car's motion, with right as positive. */
typedef struct attitude {
    double speed, slip_angle, yaw_rate;
} attitude;

/* The angle that holds a steady turn, corrected for how far the car is from being in one. */
static double ability_single_track_angle(const single_track *model, attitude now,
                                         const wish *wanted) {
    double curvature = wanted->curvature;
    double grip = real_max(model->friction * DRIVE_GRAVITY_M_S2, LEAST);
    double wheelbase = model->to_front + model->to_rear, pull = now.speed * now.speed * curvature;
    double load = real_clamp(single_track_front_load(model, wanted->acceleration), 0.05, 0.95);
    double front = grip * model->front_stiffness * load,
           rear = grip * model->rear_stiffness * (1 - load);
    double front_slip = pull * model->to_rear / wheelbase / front,
           rear_slip = pull * model->to_front / wheelbase / rear;
    double steady = wheelbase * curvature + front_slip - rear_slip;

    double slip_error = now.slip_angle - (model->to_rear * curvature - rear_slip);
    double quickest = OVERTURN * grip / now.speed;
    double rate_error =
        real_clamp(now.speed * curvature + slip_error / SLIP_RESPONSE_S, -quickest, quickest) -
        now.yaw_rate;
    double gain = model->inertia / (model->mass * model->to_front * front) /
                  real_max(ability_single_track_yaw_response_s(model), 1.5 * wanted->hold_s);

    double rolling = now.slip_angle + model->to_front * now.yaw_rate / now.speed;
    double reach =
        OVERSLIP / model->front_stiffness + wheelbase * grip / (now.speed * now.speed) / 4;
    return real_clamp(steady + gain * rate_error, rolling - reach, rolling + reach);
}

/* Cuts a wish down to what the tyres can give. The pedals move load off one axle, which leaves less
 * than a friction circle would: (1 - turning) (1 + turning / 2), in shares of the grip. Turning
 * comes first, unless the car is going much too fast. */
static wish ability_single_track_share(const single_track *model, attitude now, wish wanted) {
    double grip = real_max(GRIP_SHARE * model->friction * DRIVE_GRAVITY_M_S2, LEAST);
    double per_curvature = real_max(now.speed * now.speed, LEAST) / grip;
    double turning = real_min(
        real_max(fabs(wanted.curvature) * per_curvature, fabs(now.speed * now.yaw_rate) / grip), 1);
    double urgent =
        real_clamp(-URGENCY * wanted.acceleration / grip, LEAST_PEDAL_SHARE, URGENT_SHARE);
    double tail = model->rear_stiffness *
                  fabs(now.slip_angle - model->to_rear * now.yaw_rate / real_max(now.speed, LEAST));
    urgent = real_min(urgent, real_max(2 * (TAIL_LIMIT - tail), LEAST_PEDAL_SHARE));
    double pedals = real_max((1 - turning) * (1 + turning / 2), urgent);
    double braking = real_clamp(-wanted.acceleration / grip, 0, urgent);
    double tightest = (sqrt(9 - 8 * braking) - 1) / 2 / per_curvature;
    wanted.acceleration = real_clamp(wanted.acceleration, -pedals * grip, pedals * grip);
    wanted.curvature = real_clamp(wanted.curvature, -tightest, tightest);
    return wanted;
}

/* Slow steering is better wound on at rest than while going the wrong way. */
static bool ability_single_track_must_wind(const single_track *model, double angle) {
    double now = model->state.steering, rate = model->max_steering_rate;
    return angle * now < 0 && fabs(angle - now) > rate / 2 && fabs(now) > rate / 8;
}

controls ability_single_track_controls(const camber_world *world, const entity *car,
                                       const wish *wanted) {
    const camber_handling *handling =
        &((car_drive *)entity_part(car, PART_CAR_DRIVE))->state.handling;
    single_track model = single_track_with(car, handling);
    const body *b = &car->body;
    double forward = ability_forward_speed(car), hand = world->road.hand;
    double side = hand * (b->vx * car->heading.cos - b->vz * car->heading.sin);
    attitude now = {real_length(forward, side), real_atan2(side, forward), hand * b->yaw_rate};
    wish can = ability_single_track_share(&model, now, *wanted);
    can.acceleration = real_min(can.acceleration, single_track_power_limit(&model, now.speed));

    double wheelbase = model.to_front + model.to_rear, walking = sqrt(wheelbase);
    bool rolling = forward > walking, spun = fabs(side) > real_max(fabs(forward) / 2, walking);
    double angle =
        rolling ? ability_single_track_angle(&model, now, &can) : wheelbase * can.curvature;
    controls asked = {.steer = real_clamp(angle / real_max(model.max_steering, LEAST), -1, 1)};
    double sense = can.reverse ? -1 : 1;
    if (spun || sense * forward < -walking / 4 ||
        (!rolling && ability_single_track_must_wind(&model, angle)))
        asked.brake = 1;
    else if (sense * can.acceleration > 0)
        asked.throttle = real_clamp(can.acceleration / (model.max_acceleration + LEAST), -1, 1);
    else
        asked.brake = real_min(fabs(can.acceleration) / (handling->braking + LEAST), 1);
    return asked;
}
