#include "core/bot/pilot.h"

#include "core/bot/line.h"
#include "core/bot/pace.h"
#include "core/bot/recovery.h"
#include "core/bot/steering.h"

#define SLOWEST 1.25          /* the time of a lap at skill 0, as a multiple of that at skill 1 */
#define OFF_LINE_CAUTION 0.15 /* of its grip, what it keeps for getting back to its path */
#define WIDE_BRAKE_SHARE 0.5  /* of its brakes, for when it is running wide */
#define HUNT_LENGTHS 20.0
#define SIGHT_S 1.5

enum { TURNS_PER_PLAN = 3 };

static const entity *pilot_nearest_seat(const situation *own) {
    const camber_world *world = own->world;
    const entity *nearest = NULL;
    double least = HUNT_LENGTHS * own->length;
    for (uint32_t seat = 0; seat < world->seats; seat++) {
        const entity *other = world_entity(world, seat);
        double distance = fabs(road_gap(&world->road, other->body.along - own->car->body.along));
        if (other != own->car && other->in_world && distance < least) {
            nearest = other;
            least = distance;
        }
    }
    return nearest;
}

/* A hunter eases off to block its prey from ahead. Returns the offset that it wants: the prey's. */
static double pilot_hunt(const situation *own, const entity *prey, pace_plan *plan) {
    const road *way = &own->world->road;
    path_place place;
    perception_place(own->path, prey, &place);
    if (road_gap(way, own->car->body.along - prey->body.along) >
        own->car->hull.radius + prey->hull.radius)
        plan->top = real_clamp(0.8 * road_speed(way, prey), 0.5 * plan->top, plan->top);
    return place.offset;
}

/* Where it would be with the road to itself. The endless road has no racing line. */
static double pilot_ideal(const situation *own, const driver *who, const pilot_memory *memory) {
    if (who->style == STYLE_RACE)
        return own->path ? 0 : memory->aim;
    return memory->lane - (own->car->road.left + own->car->road.right) / 2;
}

/* Less skill is the same lap in slow motion, so lap time is linear in it. */
static double pilot_tempo(const driver *who) {
    return 1 / real_lerp(SLOWEST, 1, who->skill);
}

/* Only a racer's skill holds back its top speed. The others go at the speed that they are given. */
static pace_plan pilot_ambition(const situation *own, const driver *who, double aim,
                                double horizon_s) {
    const car_drive *drive = own->drive;
    double tempo = pilot_tempo(who);
    double top = real_max(drive->base.max_speed, drive->state.handling.max_speed);
    double off_line = real_min(real_max(fabs(aim), fabs(own->place.offset)) / own->width, 1);
    return (pace_plan){
        .top = real_min(drive->cruise_speed, who->style == STYLE_RACE ? tempo * top : top),
        .nerve = tempo * tempo * (1 - OFF_LINE_CAUTION * off_line),
        .offset = aim,
        .horizon_s = horizon_s};
}

static void pilot_plan(const situation *own, const driver *who, double plan_s, double horizon_s,
                       pilot_memory *memory) {
    const car_drive *drive = own->drive;
    pace_plan plan = pilot_ambition(own, who, memory->aim, horizon_s);
    const entity *prey = who->style == STYLE_CHASE ? pilot_nearest_seat(own) : NULL;
    double ideal = prey ? pilot_hunt(own, prey, &plan) : pilot_ideal(own, who, memory);

    perception seen;
    double speed = fabs(own->speed), stopping = speed * speed / real_max(drive->base.braking, 1);
    perception_look(own, 4 * own->length + SIGHT_S * speed + stopping, prey, &seen);
    if (drive->hold_z) {
        memory->aim = line_choose(own, &seen, ideal, memory->aim, own->speed);
        return;
    }
    double carried = own->world->road.scroll - road_drift(&own->world->road, own->car);
    double alone = pace_for_road(own, &plan);
    double hoped = real_min(alone + carried, speed + 2 * perception_creep(own));
    memory->aim = plan.offset = line_choose(own, &seen, ideal, memory->aim, hoped);
    memory->speed = real_clamp(pace_for_traffic(own, &plan, &seen) - carried, 0, alone);
    recovery_watch(own, alone, plan_s, memory);
}

static wish pilot_wish(const situation *own, const driver *who, const pilot_memory *memory,
                       double remaining_s) {
    steering way = steering_towards(own, memory->aim, recovery_is_backing(memory));
    double forward = ability_forward_speed(own->car), tempo = pilot_tempo(who);
    if (recovery_is_backing(memory))
        return (wish){.curvature = way.curvature,
                      .acceleration = (-perception_creep(own) - forward) / remaining_s,
                      .reverse = true};
    double wanted = real_min(memory->speed, way.speed);
    /* Running wide, it slows until the tyres can hold the turn. */
    if (fabs(way.curvature) * wanted * wanted > own->can.cornering)
        wanted =
            real_min(wanted, real_max(sqrt(own->can.cornering / fabs(way.curvature)),
                                      forward - WIDE_BRAKE_SHARE * own->can.braking * remaining_s));
    if (wanted == 0)
        return (wish){.curvature = way.curvature, .acceleration = -MAX_HANDLING};
    double acceleration =
        real_min((wanted - forward) / remaining_s,
                 who->style == STYLE_RACE ? tempo * tempo * own->can.acceleration : MAX_HANDLING);
    return (wish){.curvature = way.curvature,
                  .acceleration = acceleration + DRIVE_GRAVITY_M_S2 * own->car->road.slope};
}

controls pilot_drive(const camber_world *world, const entity *car, const driver *who, bool afresh,
                     pilot_memory *memory) {
    uint32_t hold = pilot_hold(world, car);
    uint32_t turns = entity_runs(car, PART_SINGLE_TRACK) ? 2 * TURNS_PER_PLAN : TURNS_PER_PLAN;
    uint32_t turn = (uint32_t)(pilot_clock(world, car) >> __builtin_ctz(hold)) % turns;
    double hold_s = hold * world->dt, plan_s = turns * hold_s;
    double remaining_s = (turns + 1 - turn) * hold_s; /* until it should have its planned speed */
    situation own;
    perception_situation(world, car, who->style == STYLE_RACE, hold_s, &own);
    if (afresh || turn == 0)
        pilot_plan(&own, who, plan_s, remaining_s, memory);
    if (own.drive->hold_z)
        return (controls){.steer = steering_strafe(&own, memory->aim)};
    wish wanted = pilot_wish(&own, who, memory, remaining_s);
    wanted.hold_s = hold_s;
    return ability_controls(world, car, &wanted);
}
