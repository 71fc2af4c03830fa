#include "core/sensor/sight.h"

#include "core/sensor/edges.h"
#include "core/sensor/walls.h"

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

static void sight_clip_hull(const viewpoint *from, const entity *e, vec2 centre,
                            const sensor_settings *fan, double *lengths) {
    vec2 depth = sensor_turn(from, (vec2){e->heading.sin, e->heading.cos});
    vec2 width = vec2_turn(depth);
    for (const ray *each = fan->rays; each < fan->rays + fan->count; each++) {
        if (fabs(vec2_cross(each->local, centre)) > e->hull.radius ||
            vec2_dot(each->local, centre) < -e->hull.radius)
            continue;
        double enter = 0, leave = lengths[each->place];
        sight_clip_axis(vec2_dot(centre, depth), e->hull.half_depth, vec2_dot(each->local, depth),
                        &enter, &leave);
        sight_clip_axis(vec2_dot(centre, width), e->hull.half_width, vec2_dot(each->local, width),
                        &enter, &leave);
        if (enter <= leave)
            lengths[each->place] = enter;
    }
}

static void sight_clip_solids(const viewpoint *from, const sensor_settings *fan, double *lengths) {
    double longest = sensor_longest(fan, lengths);
    EACH_WITH (e, from->world, ROSTER_ALL) {
        bool wanted = sensor_is_car(from->world, e)
                          ? fan->cars
                          : fan->obstacles && entity_runs(e, PART_OBSTACLE);
        if (!wanted || !e->in_world)
            continue;
        vec2 centre = sensor_locate(from, e->body.x, e->body.z);
        double distance = real_length(centre.x, centre.z);
        if (distance <= longest + e->hull.radius && sensor_could_meet(from, e, distance))
            sight_clip_hull(from, e, centre, fan, lengths);
    }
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

/* Whether the entity is another car within `range`, centre to centre. */
static inline bool sight_sees_car(const viewpoint *from, const entity *e, double range,
                                  double *distance) {
    if (!e->in_world || !sensor_is_car(from->world, e))
        return false;
    *distance = real_length(e->body.x - from->car->body.x, e->body.z - from->car->body.z);
    return *distance <= range && sensor_could_meet(from, e, *distance);
}

void sight_opponents(const viewpoint *from, const sensor_settings *settings, double *sectors) {
    double distance;
    sight_fill(settings, sectors, settings->range);
    EACH_WITH (e, from->world, ROSTER_ALL) {
        if (!sight_sees_car(from, e, settings->range, &distance))
            continue;
        vec2 centre = sensor_locate(from, e->body.x, e->body.z);
        double turns = real_atan2(centre.x, centre.z) * (1 / REAL_TAU);
        int64_t sector = (int64_t)real_round(turns * (double)settings->count);
        sector += sector < 0 ? settings->count : 0;
        sectors[sector] = real_min(sectors[sector], distance);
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
    double distance;
    EACH_WITH (e, from->world, ROSTER_ALL) {
        if (!sight_sees_car(from, e, settings->range, &distance))
            continue;
        int64_t at = found;
        for (; at > 0 && nearest[at - 1].key > distance; at--)
            nearest[at] = nearest[at - 1];
        nearest[at] = (order_item){distance, e->slot};
        found += found < settings->count;
    }
    for (int64_t i = 0; i < settings->count; i++) {
        sight_row row = i < found ? sight_describe(from, world_entity(from->world, nearest[i].id))
                                  : (sight_row){0};
        memcpy((char *)rows + (size_t)i * sizeof row, &row, sizeof row);
    }
}
