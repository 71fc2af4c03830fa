/* Speeds are squared here wherever braking adds to them. */
#include "core/bot/pace.h"

#include "core/race/standings.h"
#include "core/surface/scales.h"

#define CORNER_SHARE 0.93 /* of each limit; the rest is for putting mistakes right */
#define BRAKE_SHARE 0.85
#define STEERING_SHARE 0.85
#define WINDING_SHARE 0.7
#define FOLLOWING_BRAKE_SHARE 0.6
#define LEAST_BRAKE_SHARE 0.1
#define HEADWAY_S 0.15
#define JUMP_S 1.5 /* how much straight road it wants after a crest, to fly over it */
#define LEAST 1e-9

enum { MAX_NODES = 512 };

static double pace_cornering(const ability *can, double nerve, double curvature, double bank) {
    double radius = 1 / real_max(fabs(curvature), LEAST);
    double adverse = real_max(DRIVE_GRAVITY_M_S2 * (curvature > 0 ? bank : -bank), 0);
    double by_grip = real_max(CORNER_SHARE * can->cornering - adverse, can->cornering / 4) * radius;
    double by_steering = STEERING_SHARE * can->yaw_rate * radius;
    return nerve * real_min(by_grip, by_steering * by_steering);
}

/* A walk along the path, braking all the way from the horizon on. */
typedef struct scan {
    double start;                    /* the speed at the horizon that it supposes */
    double shed;                     /* what braking has taken off that so far */
    double limit;                    /* the most at the horizon that all so far allows */
    double crest_limit, crest_ahead; /* the same for the last crest, if it matters */
} scan;

static void pace_ability_at(const situation *own, camber_handling handling, uint32_t node,
                            ability *can) {
    course_scale_by_zones(own->world->road.course, node * own->path->step, &handling);
    handling.grip = real_min(handling.grip, 1);
    ability_of(own->car, &handling, can);
}

static double pace_at_node(const situation *own, const pace_plan *plan, const ability *can,
                           const path_node *node, const path_node *next) {
    double curvature = node->curvature / real_max(1 - node->curvature * plan->offset, 0.5);
    double by_winding = WINDING_SHARE * can->winding * node->length /
                        real_max(fabs(next->curvature - node->curvature), LEAST);
    double limit = real_min(pace_cornering(can, plan->nerve, curvature, node->camber),
                            plan->nerve * by_winding * by_winding);
    return real_max(limit, own->length); /* no bend needs less */
}

/* A car in the air can neither turn nor brake, so a crest counts if either must soon follow. */
static void pace_mind_crests(scan *s, const path_node *node, double ahead, double limit) {
    double flying = DRIVE_GRAVITY_M_S2 / real_max(node->crest, LEAST);
    if (flying < s->start) {
        s->crest_limit = real_min(s->crest_limit, real_max(flying, s->start / 16) + s->shed);
        s->crest_ahead = ahead;
    }
    if (s->crest_limit < s->limit && limit < 8 * s->start &&
        ahead - s->crest_ahead < JUMP_S * sqrt(s->start))
        s->limit = s->crest_limit;
}

static double pace_at_end(const situation *own, const scan *s) {
    bool must_finish = standings_race(own->world) && world_is_seat(own->world, own->car) &&
                       !own->car->identity.ghost;
    return real_min(s->limit, must_finish ? real_max(s->shed, 2 * own->length) : s->shed);
}

static double pace_on_track(const situation *own, const pace_plan *plan) {
    const path *way = own->path;
    uint32_t at = own->place.node;
    camber_handling handling = own->drive->base;
    offset_range lane = {way->nodes[at].left, way->nodes[at].right};
    if (offset_range_beyond(lane, plan->offset) > 0 ||
        offset_range_beyond((offset_range){own->car->road.left, own->car->road.right},
                            own->car->body.across) > 0)
        handling = scales_multiply(handling, surface_scales[SURFACE_GRAVEL]);
    ability can;
    ability_of(own->car, &handling, &can);
    bool zoned = camber_track_zone(own->world->road.track, 0);
    double speed = fabs(own->speed), horizon = speed * plan->horizon_s;
    double ahead = way->nodes[at].distance - own->place.distance - horizon;
    double end = way->closed ? DBL_MAX : way->length - own->place.distance - horizon - own->length;
    scan s = {.start = speed * speed, .limit = plan->top * plan->top, .crest_limit = DBL_MAX};
    for (int i = 0; i < MAX_NODES && (s.shed < s.limit || s.crest_limit < s.limit); i++) {
        const path_node *node = &way->nodes[at];
        if (zoned)
            pace_ability_at(own, handling, at, &can);
        at = path_next(way, at);
        double limit = pace_at_node(own, plan, &can, node, &way->nodes[at]);
        if (i > 0 || speed < perception_creep(own))
            s.limit = real_min(s.limit, limit + s.shed);
        pace_mind_crests(&s, node, ahead, limit);
        double used = can.sharing * real_max(s.start - s.shed, 0) * fabs(node->curvature) /
                      real_max(plan->nerve * can.cornering, LEAST);
        double braking =
            plan->nerve * BRAKE_SHARE * can.braking * real_max(1 - used, LEAST_BRAKE_SHARE);
        double run = real_max(real_min(ahead + node->length, end) - real_max(ahead, 0), 0);
        s.shed = real_max(s.shed + 2 * run * (braking + DRIVE_GRAVITY_M_S2 * node->slope), 0);
        ahead += node->length;
        if (ahead >= end)
            return pace_at_end(own, &s);
    }
    return s.limit;
}

double pace_for_road(const situation *own, const pace_plan *plan) {
    if (own->path)
        return sqrt(pace_on_track(own, plan));
    /* The endless road has one bend, over and over. */
    const road *way = &own->world->road;
    double radians_per_m = REAL_TAU * way->turns_per_m;
    ability can;
    ability_of(own->car, &own->drive->base, &can);
    double limit =
        pace_cornering(&can, plan->nerve, way->amplitude * radians_per_m * radians_per_m, 0);
    return limit < plan->top * plan->top ? sqrt(limit) : plan->top;
}

/* The speed that something will have by the horizon, to judge by its brake lights. */
static double pace_of(const sighting *s, double horizon_s) {
    const car_state *state = entity_runs(s->entity, PART_CAR_DRIVE)
                                 ? entity_part_state(s->entity, PART_CAR_DRIVE)
                                 : NULL;
    double braking = state ? state->controls.brake * state->handling.braking : 0;
    return real_max(s->speed - braking * horizon_s, 0);
}

/* How far something goes while it stops, as a share of how far the driver would. */
static double pace_stopping_share(const situation *own, const entity *e) {
    if (!entity_runs(e, PART_CAR_DRIVE))
        return 1;
    const car_drive *drive = entity_part(e, PART_CAR_DRIVE);
    return real_min(own->drive->base.braking / (drive->base.braking + LEAST), 1);
}

/* It stops well short of what stands still, to have room to steer round. */
static double pace_behind(const situation *own, const pace_plan *plan, const sighting *s) {
    double theirs = pace_of(s, plan->horizon_s), braking = FOLLOWING_BRAKE_SHARE * own->can.braking;
    double standoff = real_max(1.5 * own->length - theirs, own->length / 4) + HEADWAY_S * theirs;
    double room = s->gap - (own->speed - s->speed) * plan->horizon_s - standoff;
    if (room <= 0)
        return real_max(theirs + room / 2, 0.8 * theirs);
    double safe = sqrt(theirs * theirs * pace_stopping_share(own, s->entity) + 2 * braking * room);
    return real_min(real_max(safe, 0.9 * theirs), theirs + 2 * room);
}

/* The speed at which it has moved `aside` by the time that it gets there. */
static double pace_round(const situation *own, const sighting *s, double aside) {
    double seconds = 3 * own->response_s + sqrt(6 * aside / (own->can.cornering + LEAST));
    return real_max(s->speed + s->gap / seconds, perception_creep(own));
}

/* Two cars that lean on each other cannot turn, so the one behind must drop back. */
static bool pace_is_touching(const situation *own, const sighting *s) {
    return own->world->state.tick < own->drive->state.touching_until &&
           s->speed > perception_creep(own) && s->gap < own->length / 8 &&
           offset_range_beyond(s->taken, own->place.offset) < own->width / 4;
}

static double pace_for_solid(const situation *own, const pace_plan *plan, offset_range lane,
                             const sighting *s) {
    double from = own->place.offset, to = plan->offset;
    if (s->lead > 0 && pace_is_touching(own, s))
        return pace_of(s, plan->horizon_s) / 2;
    if (s->speed > perception_creep(own)) /* where the lane will leave no room, it gives way */
        to = real_clamp(to, lane.low, lane.high);
    if (s->lead <= 0 || real_max(from, to) <= s->taken.low || real_min(from, to) >= s->taken.high)
        return DBL_MAX;
    double behind = pace_behind(own, plan, s);
    if (to > s->taken.low && to < s->taken.high)
        return behind;
    return real_max(behind,
                    pace_round(own, s, to > from ? s->taken.high - from : from - s->taken.low));
}

/* It may slide off its line by a quarter of its width, so a short patch needs no care. */
static double pace_over(const situation *own, const pace_plan *plan, const sighting *hazard) {
    const patch *props = entity_part(hazard->entity, PART_PATCH);
    double length = 2 * (hazard->lead - hazard->gap);
    double bend =
        own->path ? own->path->nodes[hazard->node].curvature : hazard->entity->road.curvature;
    double curvature = fabs(bend) - own->width / 2 / (length * length + LEAST);
    if (curvature <= 0)
        return DBL_MAX;
    camber_handling handling = scales_multiply(own->drive->base, props->scales);
    ability there;
    ability_of(own->car, &handling, &there);
    double room = real_max(hazard->gap - own->speed * plan->horizon_s, 0);
    return sqrt(real_max(pace_cornering(&there, 1, curvature, 0), own->length) +
                2 * FOLLOWING_BRAKE_SHARE * own->can.braking * room);
}

double pace_for_traffic(const situation *own, const pace_plan *plan, const perception *seen) {
    double speed = DBL_MAX;
    for (const sighting *s = seen->solids; s < seen->solids + seen->solid_count; s++)
        speed = real_min(speed, pace_for_solid(own, plan, seen->lane, s));
    for (const sighting *s = seen->hazards; s < seen->hazards + seen->hazard_count; s++)
        if (real_max(own->place.offset, plan->offset) > s->taken.low &&
            real_min(own->place.offset, plan->offset) < s->taken.high)
            speed = real_min(speed, pace_over(own, plan, s));
    return speed;
}
