/* Forces are per kilogram throughout. A vec2 in the car's own axes has z forward, and x to the side
 * that yaw grows towards. */
#include "core/car/single_track.h"

#include "core/car/drive.h"
#include "core/road/road.h"
#include "core/surface/scales.h"
#include "core/track/vector.h"

#define LONGEST_STEP_S (1.0 / 60)
#define SHORTEST_STEP_S (1.0 / 480)
#define STANDSTILL_M_S 1e-6

typedef single_track_motion motion;

single_track single_track_with(const entity *car, const camber_handling *handling) {
    const camber_handling *base = &((car_drive *)entity_part(car, PART_CAR_DRIVE))->base;
    single_track model = *(single_track *)entity_part(car, PART_SINGLE_TRACK);
    model.friction *= scales_share(handling->grip, base->grip);
    model.max_speed *= scales_share(handling->max_speed, base->max_speed);
    model.max_reverse_speed *= scales_share(handling->max_speed, base->max_speed);
    model.max_acceleration *= scales_share(handling->acceleration, base->acceleration);
    model.max_steering_rate *= scales_share(handling->steer_rate, base->steer_rate);
    return model;
}

/* Tyres settle at a rate of up to this over the speed, which is without bound as the car stops. */
static double single_track_stiffness(const single_track *model) {
    double arm = real_max(model->to_front, model->to_rear);
    return model->friction * DRIVE_GRAVITY_M_S2 *
           real_max(model->front_stiffness, model->rear_stiffness) *
           (1 + model->mass * arm * arm / model->inertia);
}

/* The paper's limits on acceleration, for a `speed` that is negative in reverse. */
static double single_track_engine(const single_track_inputs *in, double speed) {
    const single_track *model = &in->model;
    double by_power = single_track_power_limit(model, speed);
    return real_clamp(in->push, real_min((-model->max_reverse_speed - speed) / in->step_s, 0),
                      real_clamp((model->max_speed - speed) / in->step_s, 0, by_power));
}

/* An angle to a wheel's plane, whichever way the wheel rolls. */
static double single_track_fold(double angle) {
    angle = real_wrap_angle(angle);
    return angle > REAL_PI / 2 ? REAL_PI - angle : angle < -REAL_PI / 2 ? -REAL_PI - angle : angle;
}

/* How the body moves over the ground, in its own axes. */
typedef struct travel {
    vec2 velocity;
    vec2 way; /* a unit vector along that, or against it in reverse */
    double speed, slip_angle, yaw_rate;
    double softest; /* the least speed that a step can follow: below it, a tyre is a damper */
    double push, braking;
} travel;

typedef struct axle {
    double ahead; /* of the centre of gravity */
    double steering, stiffness;
} axle;

/* What an axle would give if it bore the whole car. */
typedef struct tyre_force {
    vec2 force;
    double turning; /* the part that acts on the axle's lever */
} tyre_force;

static tyre_force single_track_skid(const single_track_inputs *in, const travel *t,
                                    const axle *wheel) {
    double most = in->model.friction * DRIVE_GRAVITY_M_S2;
    vec2 slip = {t->velocity.x + wheel->ahead * t->yaw_rate, t->velocity.z};
    double least = t->softest / wheel->stiffness;
    vec2 force = vec2_scale(slip, -most / real_max(real_length(slip.x, slip.z), least));
    return (tyre_force){force, force.x};
}

/* The paper's forces act along and across the car's path, so cornering is free. As a tyre loses its
 * hold they turn to act along and across the wheel, so a slide is not. */
static tyre_force single_track_tyre(const single_track_inputs *in, const travel *t,
                                    const axle *wheel) {
    double most = in->model.friction * DRIVE_GRAVITY_M_S2;
    double slip =
        t->speed * single_track_fold(t->slip_angle - wheel->steering) + wheel->ahead * t->yaw_rate;
    double soft_speed = real_max(t->speed, t->softest);
    double side = -most * wheel->stiffness * slip / soft_speed;
    double asked = real_length(side, t->push - t->braking);
    double given = in->model.saturate && asked > most ? most / asked : 1;
    double hold = real_min(given, t->speed / soft_speed);
    vec2 rolling = t->way;
    if (hold < 1) {
        sin_cos plane = real_sin_cos(wheel->steering);
        vec2 pointing = {plane.sin, plane.cos};
        rolling = vec2_unit(vec2_lerp(pointing, t->way, hold), pointing);
    }
    vec2 force = {rolling.x * t->push + rolling.z * side - t->way.x * t->braking,
                  rolling.z * t->push - rolling.x * side - t->way.z * t->braking};
    return (tyre_force){vec2_scale(force, given), given * real_lerp(force.x, side, hold)};
}

static travel single_track_travel(const single_track_inputs *in, const motion *now, sin_cos h) {
    vec2 v = {now->vx * h.cos - now->vz * h.sin, now->vx * h.sin + now->vz * h.cos};
    double speed = real_length(v.x, v.z), sense = v.z < 0 ? -1 : 1;
    double softest = single_track_stiffness(&in->model) * in->step_s / 2 + STANDSTILL_M_S;
    double push = single_track_engine(in, sense * speed);
    double stopping = real_max(speed / in->step_s + sense * push, 0);
    return (travel){.velocity = v,
                    .way = vec2_unit(vec2_scale(v, sense), (vec2){0, 1}),
                    .speed = speed,
                    .slip_angle = real_atan2(v.x, v.z),
                    .yaw_rate = now->yaw_rate,
                    .softest = softest,
                    .push = push,
                    .braking = sense * real_min(in->braking, stopping)};
}

motion single_track_derivative(const single_track_inputs *in, const motion *now, double steering) {
    const single_track *model = &in->model;
    sin_cos h = real_sin_cos(now->yaw);
    travel t = single_track_travel(in, now, h);
    axle front_axle = {model->to_front, steering, model->front_stiffness};
    axle rear_axle = {-model->to_rear, 0, model->rear_stiffness};
    tyre_force front = single_track_tyre(in, &t, &front_axle);
    tyre_force rear = in->handbrake ? single_track_skid(in, &t, &rear_axle)
                                    : single_track_tyre(in, &t, &rear_axle);

    double most = model->saturate ? model->friction * DRIVE_GRAVITY_M_S2 : DBL_MAX;
    double load = single_track_front_load(model, real_clamp(t.push - t.braking, -most, most));
    vec2 force = vec2_lerp(rear.force, front.force, load);
    double torque =
        model->to_front * load * front.turning - model->to_rear * (1 - load) * rear.turning;
    return (motion){.x = now->vx,
                    .z = now->vz,
                    .yaw = now->yaw_rate,
                    .vx = force.z * h.sin + force.x * h.cos + in->gravity.x - in->drag * now->vx,
                    .vz = force.z * h.cos - force.x * h.sin + in->gravity.z - in->drag * now->vz,
                    .yaw_rate = torque * model->mass / model->inertia};
}

static motion single_track_ahead(const motion *from, const motion *rate, double seconds) {
    return (motion){from->x + rate->x * seconds,     from->z + rate->z * seconds,
                    from->yaw + rate->yaw * seconds, from->vx + rate->vx * seconds,
                    from->vz + rate->vz * seconds,   from->yaw_rate + rate->yaw_rate * seconds};
}

/* One step of Runge and Kutta's fourth-order method, while the wheel turns towards `wanted`. */
static motion single_track_integrate(const single_track_inputs *in, const motion *start,
                                     double steering, double wanted) {
    static const double reach[] = {0, 0.5, 0.5, 1}, weight[] = {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6};
    motion end = *start, rate = {0};
    for (size_t i = 0; i < COUNT_OF(reach); i++) {
        double seconds = reach[i] * in->step_s;
        motion probe = single_track_ahead(start, &rate, seconds);
        rate = single_track_derivative(
            in, &probe, real_approach(steering, wanted, in->model.max_steering_rate * seconds));
        end = single_track_ahead(&end, &rate, weight[i] * in->step_s);
    }
    end.vx = real_clamp(end.vx, -BODY_MAX_SPEED, BODY_MAX_SPEED);
    end.vz = real_clamp(end.vz, -BODY_MAX_SPEED, BODY_MAX_SPEED);
    end.yaw_rate = real_clamp(end.yaw_rate, -BODY_MAX_YAW_RATE, BODY_MAX_YAW_RATE);
    return end;
}

/* Whether the brakes can stop the car within a step, and hold it against engine and slope. */
static bool single_track_held(const single_track_inputs *in, const motion *now) {
    const single_track *model = &in->model;
    double most = model->friction * DRIVE_GRAVITY_M_S2;
    double locked = in->handbrake ? most * (1 - single_track_front_load(model, 0)) : 0;
    double spare = in->braking + locked - fabs(in->push);
    if (model->saturate)
        spare = real_min(spare, most);
    double fastest = real_length(now->vx, now->vz) + fabs(now->yaw_rate) * model->to_front;
    return fastest <
           (spare - real_length(in->gravity.x, in->gravity.z)) * in->step_s + STANDSTILL_M_S;
}

/* The model has no drag of its own, so a car feels only what a surface adds. */
static single_track_inputs single_track_inputs_of(const entity *car) {
    const car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    const single_track *dry = entity_part(car, PART_SINGLE_TRACK);
    const camber_handling *now = &drive->state.handling;
    const controls *asked = &drive->state.controls;
    single_track model = single_track_with(car, now);
    return (single_track_inputs){
        .model = model,
        .push = asked->throttle * model.max_acceleration,
        .braking =
            asked->brake * dry->max_acceleration * scales_share(now->braking, drive->base.braking),
        .drag = real_clamp(now->drag - drive->base.drag, 0, 1 / LONGEST_STEP_S),
        .handbrake = asked->handbrake,
        .gravity = vec2_scale(drive_gradient(car), -DRIVE_GRAVITY_M_S2)};
}

static void single_track_roll(const camber_world *world, entity *car) {
    const car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    double *steering = &((single_track *)entity_part(car, PART_SINGLE_TRACK))->state.steering;
    body *b = &car->body;
    single_track_inputs in = single_track_inputs_of(car);
    double speed = real_length(b->vx, b->vz);
    if (drive_scrapes(world, &drive->state, speed, in.model.max_speed))
        in.push = 0;
    double settling_s = speed / (single_track_stiffness(&in.model) + STANDSTILL_M_S);
    int64_t steps =
        -real_floor_int(1e-6 - world->dt / real_clamp(settling_s, SHORTEST_STEP_S, LONGEST_STEP_S));
    in.step_s = world->dt / (double)steps;

    motion now = {b->x, b->z, b->yaw, b->vx, b->vz, b->yaw_rate};
    double hand = world->road.hand, wanted = drive->state.controls.steer * in.model.max_steering;
    for (int64_t step = 0; step < steps; step++) {
        now = single_track_held(&in, &now)
                  ? (motion){.x = now.x, .z = now.z, .yaw = now.yaw}
                  : single_track_integrate(&in, &now, hand * *steering, hand * wanted);
        *steering = real_approach(*steering, wanted, in.model.max_steering_rate * in.step_s);
    }
    b->x = now.x;
    b->z = now.z;
    b->vx = now.vx;
    b->vz = now.vz;
    b->yaw_rate = now.yaw_rate;
    road_turn(car, now.yaw);
}

void single_track_roll_all(const camber_world *world, entity **cars, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (((car_drive *)entity_part(cars[i], PART_CAR_DRIVE))->hold_z)
            drive_strafe(world, cars[i]);
        else
            single_track_roll(world, cars[i]);
    }
}
