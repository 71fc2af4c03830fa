#include "core/bot/pilot_1.h"

#include "core/bot/line_1.h"
#include "core/bot/pace_1.h"
#include "core/road/road.h"

#define PLANS_PER_SECOND 10
#define HUNT_RANGE_M 80.0
#define CREEP_M_S 3.0 /* enough to steer round something that has stopped */
#define STUCK_S 1.5
#define BACK_OUT_S 1.3

static double pilot_lookahead(double speed) {
    return 3.5 + 0.25 * fabs(speed);
}

static const entity *pilot_nearest_driver(const camber_world *world, const entity *car) {
    const entity *nearest = NULL;
    double least = HUNT_RANGE_M;
    for (uint32_t seat = 0; seat < world->seats; seat++) {
        const entity *other = world_entity(world, seat);
        double distance = fabs(road_gap(&world->road, other->body.along - car->body.along));
        if (other != car && other->in_world && distance < least) {
            nearest = other;
            least = distance;
        }
    }
    return nearest;
}

/* A hunter takes its prey's line, eases off to block it from ahead, and does not see it as in the
 * way. */
static void pilot_hunt(const camber_world *world, const entity *car, perception_1 *seen,
                       double *ideal, double *top) {
    const entity *prey = pilot_nearest_driver(world, car);
    if (!prey)
        return;
    *ideal = prey->body.across;
    if (road_gap(&world->road, car->body.along - prey->body.along) >
        car->hull.radius + prey->hull.radius)
        *top = real_clamp(0.8 * road_speed(&world->road, prey), 0.5 * *top, *top);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < seen->solid_count; i++)
        if (seen->solids[i].entity != prey)
            seen->solids[kept++] = seen->solids[i];
    seen->solid_count = kept;
}

/* Slows for what lies where the car is, or on the way to where it wants to be. */
static double pilot_yield(const entity *car, const perception_1 *seen, double goal, double top) {
    for (const sighting_1 *s = seen->solids; s < seen->solids + seen->solid_count; s++) {
        bool in_path = fabs(s->across - car->body.across) < s->clearance - 0.2;
        bool at_goal = fabs(s->across - goal) < s->clearance - 0.2;
        if (s->ahead && (in_path || (at_goal && s->gap > 0)))
            top = real_min(top, real_max(pace_behind_1(car, s), at_goal ? 0 : CREEP_M_S));
    }
    for (const sighting_1 *s = seen->hazards; s < seen->hazards + seen->hazard_count; s++)
        if (fabs(s->across - goal) < s->clearance)
            top = real_min(top, pace_over_1(car, s));
    return top;
}

static void pilot_plan(const camber_world *world, const entity *car, const driver *who,
                       pilot_memory *memory) {
    const car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    const camber_handling *handling = &drive->state.handling;
    double speed = road_speed(&world->road, car), skill = who ? who->skill : 0.5;
    double top =
        real_min(drive->cruise_speed, real_max(drive->base.max_speed, handling->max_speed));
    double stopping = real_min(speed * speed / real_max(handling->braking, 1), 250);
    perception_1 seen;
    perception_look_1(world, car, 15 + 1.2 * fabs(speed) + stopping, who ? LINE_BAND_M : 0, &seen);

    double goal = memory->lane;
    if (who) {
        if (who->style == STYLE_RACE)
            goal = world->road.track
                       ? line_racing_1(world, car, car->body.along + pilot_lookahead(speed))
                       : memory->aim;
        else if (who->style == STYLE_CHASE)
            pilot_hunt(world, car, &seen, &goal, &top);
        goal = line_choose_1(car, &seen, goal, memory->aim, drive->hold_z ? speed : top);
        /* Changing line takes grip too, and a slow car can turn more sharply than it can sidestep.
         */
        double sidestep =
            (2 + 4 * skill) * real_min(handling->grip + 0.15, 1) * (fabs(speed) < 8 ? 3 : 1);
        memory->aim = real_approach(memory->aim, goal, sidestep / PLANS_PER_SECOND);
    } else {
        memory->aim = goal;
    }
    top = pace_for_bends_1(world, car, top, 0.55 + 0.3 * skill);
    memory->speed = pilot_yield(car, &seen, goal, top);
}

/* From the car to the spot `ahead` metres on and `aim` across. */
static vec2 pilot_sight(const road *way, const entity *car, double ahead, double aim) {
    if (!way->track) { /* its bends are gentle enough to carry the car's own forward */
        const camber_station *here = &car->road;
        double bend = here->curvature * ahead * ahead / 2;
        return (vec2){way->hand * (aim - car->body.across) + here->forward_x * ahead +
                          here->right_x * bend,
                      here->forward_z * ahead + here->right_z * bend};
    }
    /* Well off centre, the road that is level with the car may already lie behind it. */
    ahead = real_max(ahead, 2 + 1.5 * fabs(car->body.across));
    /* A chord as long as the line is far off centre neither wiggles nor folds over in a corner. */
    double along = car->body.along + ahead, half = real_clamp(1 + fabs(aim), 1, 0.8 * ahead);
    double past_end = way->loop == 0 ? real_max(along + half - way->length, 0) : 0;
    camber_station from = camber_track_at(way->track, along - past_end - half),
                   to = camber_track_at(way->track, along - past_end + half);
    double size = real_max(real_length(to.x - from.x, to.z - from.z), 1e-9);
    vec2 forward = {(to.x - from.x) / size, (to.z - from.z) / size};
    return (vec2){
        (from.x + to.x) / 2 + way->hand * aim * forward.z + past_end * forward.x - car->body.x,
        (from.z + to.z) / 2 - way->hand * aim * forward.x + past_end * forward.z - car->body.z};
}

/* Follows the arc that leaves along the heading and meets the chosen line a little way ahead. */
static double pilot_steer(const camber_world *world, const entity *car, const car_drive *drive,
                          double aim, double speed, bool *turning_round) {
    const road *way = &world->road;
    vec2 sight = pilot_sight(way, car, pilot_lookahead(speed), aim);
    double dx = sight.x, dz = sight.z;
    double right = way->hand * (dx * car->heading.cos - dz * car->heading.sin);
    double forward = dx * car->heading.sin + dz * car->heading.cos;
    *turning_round = forward < fabs(right);
    if (forward <
        -fabs(right)) /* facing backward, its right is the road's left: turn into the room */
        return car->body.across > (car->road.left + car->road.right) / 2 ? 1 : -1;
    if (*turning_round)
        return right < 0 ? -1 : 1;
    double turn_rate = 2 * right * real_max(fabs(speed), DRIVE_FULL_STEER_M_S);
    return real_clamp(
        turn_rate / real_max((dx * dx + dz * dz) * drive->state.handling.steer_rate, 1e-9), -1, 1);
}

/* Solves the drive law for the pedals that give `acceleration`. */
static void pilot_pedals(const camber_handling *handling, double speed, double acceleration,
                         controls *asked) {
    double drag = handling->drag * speed, need = acceleration + drag;
    if (need >= 0)
        asked->throttle = real_min(need / real_max(handling->acceleration + drag, 1e-9), 1);
    else
        asked->brake = real_min(-need / real_max(handling->braking, 1e-9), 1);
}

/* Counts the time spent getting nowhere, double at a standstill. Returns true while backing out. */
static bool pilot_in_trouble(const camber_world *world, const entity *car, pilot_memory *memory,
                             bool stopped, bool turning_round) {
    bool at_end = world->road.track && world->road.loop == 0 &&
                  car->body.along > world->road.length - 4 * car->hull.radius - 10;
    if (memory->trouble < 0)
        return ++memory->trouble < 0;
    memory->trouble = at_end          ? 0
                      : stopped       ? memory->trouble + 2
                      : turning_round ? memory->trouble + 1
                                      : 0;
    /* In a queue it is more patient than against a wall. */
    if ((double)memory->trouble >
        2 * (memory->speed > 1 ? STUCK_S : 4 * STUCK_S) * world->tick_rate)
        memory->trouble = -world_ticks_in(world, BACK_OUT_S);
    return false;
}

/* With holdZ, steering is all that there is. */
static double pilot_strafe(const camber_world *world, const entity *car, const car_drive *drive,
                           double aim) {
    double centre_moving = car->body.vx * world->road.hand * 0.15;
    double across_speed = 4 * (aim - car->body.across - centre_moving);
    return real_clamp(across_speed /
                          real_max(drive->state.handling.steer_rate * DRIVE_STRAFE_M_PER_RAD, 1e-9),
                      -1, 1);
}

void pilot_drive_1(const camber_world *world, const entity *car, const pilot_orders *orders,
                   pilot_memory *memory, controls *asked) {
    const car_drive *drive = entity_part(car, PART_CAR_DRIVE);
    const camber_handling *handling = &drive->state.handling;
    /* Drivers take turns to plan, so that no tick bears them all. */
    uint32_t period = (uint32_t)world->tick_rate / PLANS_PER_SECOND;
    if (orders->plan_now || (uint32_t)(world->state.tick + car->identity.birth) % period == 0)
        pilot_plan(world, car, orders->driver, memory);
    if (drive->hold_z) {
        *asked = (controls){.steer = pilot_strafe(world, car, drive, memory->aim)};
        return;
    }

    double forward = car->body.vx * car->heading.sin + car->body.vz * car->heading.cos;
    bool turning_round;
    double steer = pilot_steer(world, car, drive, memory->aim, forward, &turning_round);
    if (orders->driver &&
        pilot_in_trouble(world, car, memory, fabs(forward) < 0.7, turning_round)) {
        *asked = (controls){.throttle = forward > -CREEP_M_S ? -0.7 : 0, .steer = -steer};
        return;
    }
    double wanted = turning_round ? real_min(memory->speed, DRIVE_FULL_STEER_M_S) : memory->speed;
    double urgency = orders->gentle ? real_min(8, world->tick_rate) : world->tick_rate;
    *asked = (controls){.steer = steer};
    if (wanted >= handling->max_speed)
        asked->throttle = 1;
    else if (wanted == 0)
        asked->brake = 1;
    else
        pilot_pedals(handling, fabs(forward),
                     (wanted - forward) * urgency + DRIVE_GRAVITY_M_S2 * car->road.slope, asked);
}
