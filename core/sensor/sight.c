#include "core/sensor/sight.h"

#include "core/sensor/edges.h"
#include "core/sensor/memo.h"
#include "core/sensor/walls.h"

#define SIGHT_CLOSE_RADII 1.5 /* from further off, a hull lies within a quarter turn */
#define SIGHT_SLACK_M 1e-3
#define SIGHT_ROUGH_TURNS 4e-5 /* the most that sight_rough_turns is out by */

/* Narrows [*enter, *leave] to where a ray is within `half` of a box's middle, along one axis. */
static inline void sight_clip_axis(double middle, double half, double rate, double *enter,
                                   double *leave) {
    if (rate == 0) {
        *leave = fabs(middle) <= half ? *leave : -1;
        return;
    }
    double near = (middle - half) / rate, far = (middle + half) / rate;
    *enter = real_max(*enter, real_min(near, far));
    *leave = real_min(*leave, real_max(near, far));
}

/* Returns whether the ray points at the circle around the hull. */
static inline bool sight_clip_ray(const viewpoint *from, const neighbour *other, const ray *each,
                                  double *lengths) {
    const entity *e = other->entity;
    vec2 centre = other->centre;
    double ahead = vec2_dot(each->local, centre), enter = 0, leave = lengths[each->place];
    if (fabs(vec2_cross(each->local, centre)) > e->hull.radius || ahead < -e->hull.radius)
        return false;
    if (leave + e->hull.radius + SIGHT_SLACK_M < ahead)
        return true;
    vec2 depth = sensor_turn(from, (vec2){e->heading.sin, e->heading.cos}),
         width = vec2_turn(depth);
    sight_clip_axis(vec2_dot(centre, depth), e->hull.half_depth, vec2_dot(each->local, depth),
                    &enter, &leave);
    sight_clip_axis(vec2_dot(centre, width), e->hull.half_width, vec2_dot(each->local, width),
                    &enter, &leave);
    if (enter <= leave)
        lengths[each->place] = enter;
    return true;
}

/* The rays that can meet a hull are neighbours, round the back too. So it tries those on each side
 * of its centre, until one misses. */
static void sight_clip_hull(const viewpoint *from, const neighbour *other,
                            const sensor_settings *fan, double *lengths) {
    const ray *first = fan->rays, *end = first + fan->count;
    bool close = other->distance <= SIGHT_CLOSE_RADII * other->entity->hull.radius;
    const ray *rightward =
        first + (close ? 0 : sensor_first_ray(fan, sensor_bearing(other->centre)));
    const ray *leftward = rightward;
    int64_t untried = fan->count;
    for (; untried > 0; untried--, rightward++) {
        rightward = rightward == end ? first : rightward;
        if (!sight_clip_ray(from, other, rightward, lengths) && !close)
            break;
    }
    for (; untried > 0; untried--) {
        leftward = (leftward == first ? end : leftward) - 1;
        if (!sight_clip_ray(from, other, leftward, lengths))
            break;
    }
}

static void sight_clip_solids(const viewpoint *from, const sensor_settings *fan, double *lengths) {
    EACH_NEIGHBOUR (other, from)
        if ((other->is_car ? fan->cars : fan->obstacles) &&
            other->distance <= fan->range + other->entity->hull.radius + SIGHT_SLACK_M &&
            sensor_could_meet(from, other->entity, other->distance))
            sight_clip_hull(from, other, fan, lengths);
}

static void sight_fill(const sensor_settings *settings, double *rows, double number) {
    for (int64_t i = 0; i < settings->count; i++)
        rows[i] = number;
}

static const struct sight_policy {
    bool blind_off_road;
    uint16_t since, until;
} sight_policies[] = {{true, .until = 1}, {false, .since = 2}};

void sight_ranges(const viewpoint *from, const sensor_settings *fan, double *lengths) {
    const camber_world *world = from->world;
    bool on_road = sensor_on_road(world, &from->car->road, from->car->body.across);
    bool blind = fan->edges && !on_road && RULES_ROW(sight_policies, world->rules)->blind_off_road;
    sight_fill(fan, lengths, blind ? 0 : fan->range);
    if (fan->edges)
        edges_clip(from, fan, lengths);
    if (fan->walls && (!fan->edges || !on_road || walls_stand_in_lane(world)))
        walls_clip(from, fan, lengths);
    sight_clip_solids(from, fan, lengths);
}

void sight_walls(const viewpoint *from, const sensor_settings *fan, double *lengths) {
    sight_fill(fan, lengths, fan->range);
    walls_clip(from, fan, lengths);
    sight_clip_solids(from, fan, lengths);
}

static inline bool sight_sees_car(const viewpoint *from, const neighbour *other, double range) {
    return other->is_car && other->distance <= range &&
           sensor_could_meet(from, other->entity, other->distance);
}

/* The angle of a local vector in turns, by a short series and with no branch. NaN at the origin. */
static inline double sight_rough_turns(vec2 local) {
    double side = fabs(local.x), ahead = fabs(local.z);
    double t = (side - ahead) / (side + ahead), t2 = t * t;
    double past_diagonal = t * ((0.99921 - 0.32117 * t2) + t2 * t2 * (0.14626 - 0.03899 * t2));
    double from_beam = 0.125 - past_diagonal * (1 / REAL_TAU);
    return (0.25 - from_beam * (1 - 2 * (local.z < 0))) * (1 - 2 * (local.x < 0));
}

/* The exact angle matters only near the line between two sectors. */
static inline int64_t sight_sector(vec2 local, int64_t sectors) {
    double count = (double)sectors, rough = sight_rough_turns(local) * count,
           sector = real_round(rough);
    if (!(fabs(rough - sector) < 0.5 - SIGHT_ROUGH_TURNS * count))
        sector = real_round(real_atan2(local.x, local.z) * (1 / REAL_TAU) * count);
    return (int64_t)sector + (sector < 0) * sectors;
}

void sight_opponents(const viewpoint *from, const sensor_settings *settings, double *sectors) {
    sight_fill(settings, sectors, settings->range);
    EACH_NEIGHBOUR (other, from) {
        if (sight_sees_car(from, other, settings->range)) {
            double *nearest = &sectors[sight_sector(other->centre, settings->count)];
            *nearest = real_min(*nearest, other->distance);
        }
    }
}

static sight_row sight_describe(const viewpoint *from, const entity *e) {
    const road *way = &from->world->road;
    const body *own = &from->car->body, *other = &e->body;
    vec2 centre = sensor_locate(from, other->x, other->z);
    vec2 speed = sensor_turn(from, vec2_sub(road_velocity(way, e), road_velocity(way, from->car)));
    return (sight_row){.present = 1,
                       .forward = centre.z,
                       .right = centre.x,
                       .forward_speed = speed.z,
                       .right_speed = speed.x,
                       .heading = way->hand * real_wrap_angle(other->yaw - own->yaw),
                       .along = road_gap(way, other->along - own->along),
                       .across = other->across - own->across};
}

void sight_cars(const viewpoint *from, const sensor_settings *settings, double *rows) {
    order_item nearest[CAMBER_MAX_SENSOR_ROWS + 1]; /* the last is for the one that drops out */
    int64_t found = 0;
    EACH_NEIGHBOUR (other, from) {
        if (!sight_sees_car(from, other, settings->range))
            continue;
        int64_t at = found;
        for (; at > 0 && nearest[at - 1].key > other->distance; at--)
            nearest[at] = nearest[at - 1];
        nearest[at] = (order_item){other->distance, other->entity->slot};
        found += found < settings->count;
    }
    for (int64_t i = 0; i < settings->count; i++) {
        sight_row row = i < found ? sight_describe(from, world_entity(from->world, nearest[i].id))
                                  : (sight_row){0};
        memcpy((char *)rows + (size_t)i * sizeof row, &row, sizeof row);
    }
}
