#include "core/road/road.h"

#include "core/math/lanes.h"

/* The half width that drivers assume where nothing says how wide the road is. */
#define OPEN_GROUND_M 50.0

static void road_set_curve(road *way, road_curve curve) {
    way->amplitude = curve.amplitude;
    way->turns_per_m = 1 / curve.wavelength;
}

void road_derive(camber_world *world) {
    road *way = &world->road;
    const course *own = world->scene->course;
    *way = (road){.hand = world->scene->settings.handedness == HANDED_LEFT ? 1 : -1,
                  .half_width = OPEN_GROUND_M};
    if (own) {
        way->course = own;
        way->track = course_track(own);
        way->length = camber_track_length(way->track);
        way->loop = camber_track_closed(way->track) ? way->length : 0;
        way->sweep_x = course_is_wide(own);
        return;
    }
    EACH_WITH (e, world, PART_TREADMILL) {
        const treadmill *slabs = entity_part(e, PART_TREADMILL);
        if (!e->in_world || !(slabs->enabled || slabs->state.laid))
            continue;
        way->treadmill = e;
        road_set_curve(way, slabs->curve);
        way->half_width = slabs->lane_width / 2;
        way->y = slabs->road_y;
        way->scroll = slabs->enabled ? slabs->scroll_speed : 0;
        way->verge = slabs->enabled ? (road_verge)slabs->verge : VERGE_NONE;
        return;
    }
    const entity *first = world->rosters[PART_SPAWNER][0];
    if (first) {
        const spawner *traffic = entity_part(first, PART_SPAWNER);
        road_set_curve(way, traffic->curve);
        way->half_width =
            fabs(traffic->lane_offset) + (double)traffic->lane_count * traffic->lane_spacing / 2;
    }
}

/* Fills in `station` where it lies: a copy of fresh doubles would stall the processor. */
static inline void road_measure_endless(const road *way, double z, camber_station *station) {
    sin_cos swing =
        way->amplitude != 0 ? real_sin_cos_turns(z * way->turns_per_m) : (sin_cos){0, 0};
    double radians_per_m = REAL_TAU * way->turns_per_m, x = way->amplitude * swing.sin;
    double slope = way->amplitude * radians_per_m * swing.cos;
    double forward_z = 1 / sqrt(1 + slope * slope), forward_x = slope * forward_z;
    station->x = x;
    station->y = way->y;
    station->z = z;
    station->forward_x = forward_x;
    station->forward_z = forward_z;
    station->right_x = way->hand * forward_z;
    station->right_z = -way->hand * forward_x;
    station->slope = station->camber = 0;
    station->curvature =
        -way->hand * radians_per_m * radians_per_m * x * (forward_z * forward_z * forward_z);
    station->left = -way->half_width;
    station->right = way->half_width;
}

camber_station road_station(const road *way, double along) {
    if (way->track)
        return camber_track_at(way->track, along);
    camber_station station;
    road_measure_endless(way, along, &station);
    return station;
}

double road_normalise(const road *way, double along) {
    if (!way->track)
        return real_clamp(along, -FIELD_FAR, FIELD_FAR);
    if (way->loop == 0)
        return real_clamp(along, 0, way->length);
    along -= way->loop * floor(along / way->loop);
    return along >= 0 && along < way->loop ? along : 0;
}

void road_walls(const road *way, const camber_station *station, double *left, double *right) {
    if (way->course) {
        course_walls(way->course, station, left, right);
    } else {
        *right = way->verge == VERGE_WALL ? way->half_width : FIELD_FAR;
        *left = -*right;
    }
}

/* What the scene itself stands in the world belongs to no leg, unless a bridge says which. */
static bool road_rides_its_leg(const entity *e, const entity *other) {
    const uint32_t riding = BIT(PART_CAR_DRIVE) | BIT(PART_TRACK_MOVER) | BIT(PART_ATTACH);
    return e->pooled || (e->running & riding) ||
           (fabs(e->body.y - e->road.y) < BRIDGE_M && road_bridges(other->road.y, e->road.y));
}

bool road_legs_differ(const camber_world *world, const entity *a, const entity *b, double reach) {
    return world->road.track &&
           fabs(road_gap(&world->road, a->body.along - b->body.along)) > road_leg_span(reach) &&
           road_rides_its_leg(a, b) && road_rides_its_leg(b, a);
}

static void road_settle(const road *way, entity *e, camber_place place) {
    e->body.along = place.along;
    e->body.across = place.across;
    e->road = camber_track_at(way->track, place.along);
    if (entity_enables(e, PART_CAR_DRIVE) || entity_enables(e, PART_TRACK_MOVER)) {
        double banked = real_clamp(place.across, e->road.left, e->road.right);
        e->body.y = e->road.y + e->road.camber * banked + entity_half_height(e) + e->body.lift;
    }
}

void road_follow(const road *way, entity *e) {
    body *b = &e->body;
    b->x = real_clamp(b->x, -FIELD_FAR, FIELD_FAR);
    b->z = real_clamp(b->z, -FIELD_FAR, FIELD_FAR);
    if (way->track) {
        road_settle(way, e, camber_track_follow(way->track, b->x, b->z, b->along));
    } else {
        road_measure_endless(way, b->z, &e->road);
        b->along = b->z;
        b->across = way->hand * (b->x - e->road.x);
    }
}

#if LANES
/* road_follow, on an endless road that bends. */
LANES_CODE static inline void road_place_lanes(const road *way, entity *const *group, lanes z,
                                               lanes_sin_cos swing) {
    lanes x = lanes_limit(LANES_OF(group, ->body.x), FIELD_FAR);
    double radians_per_m = REAL_TAU * way->turns_per_m;
    lanes centre = way->amplitude * swing.sin, slope = way->amplitude * radians_per_m * swing.cos;
    lanes forward_z = 1 / lanes_sqrt(1 + slope * slope), forward_x = slope * forward_z;
    lanes right_x = way->hand * forward_z, right_z = -way->hand * forward_x,
          across = way->hand * (x - centre);
    lanes curvature =
        -way->hand * radians_per_m * radians_per_m * centre * (forward_z * forward_z * forward_z);
#pragma GCC unroll 4
    for (int i = 0; i < LANES; i++) {
        body *b = &group[i]->body;
        b->x = x[i];
        b->z = b->along = z[i];
        b->across = across[i];
        camber_station *station = &group[i]->road; /* the rest of it is the same all the way */
        station->x = centre[i];
        station->z = z[i];
        station->forward_x = forward_x[i];
        station->forward_z = forward_z[i];
        station->right_x = right_x[i];
        station->right_z = right_z[i];
        station->curvature = curvature[i];
    }
}

/* In two stages, so that the processor can overlap the groups' long sums. Returns how many of the
 * entities it has done. */
LANES_CODE static size_t road_follow_lanes(const road *way, entity *const *all, size_t count) {
    enum { MAX_GROUPS = 8 };
    size_t groups = count / LANES < MAX_GROUPS ? count / LANES : MAX_GROUPS;
    lanes z[MAX_GROUPS];
    lanes_sin_cos swings[MAX_GROUPS];
    for (size_t i = 0; i < groups; i++) {
        z[i] = lanes_limit(LANES_OF(all + i * LANES, ->body.z), FIELD_FAR);
        swings[i] = lanes_sin_cos_turns(z[i] * way->turns_per_m);
    }
    for (size_t i = 0; i < groups; i++)
        road_place_lanes(way, all + i * LANES, z[i], swings[i]);
    return groups * LANES;
}
#endif

void road_follow_all(const road *way, entity *const *all, size_t count) {
    size_t done = 0;
#if LANES
    if (!way->track && way->amplitude != 0 && lanes_available())
        done = road_follow_lanes(way, all, count);
#endif
    for (; done < count; done++)
        road_follow(way, all[done]);
}

static void road_straighten_wheels(entity *e) {
    ((single_track *)entity_part(e, PART_SINGLE_TRACK))->state.steering = 0;
}

void road_put_near(const road *way, entity *e, vec3 position, double yaw, double along) {
    e->body.x = position.x;
    e->body.y = position.y == e->body.y ? position.y - e->body.lift : position.y;
    e->body.z = position.z;
    e->body.along = along;
    e->body.yaw_rate = e->body.steered = e->body.vy = e->body.lift = 0;
    e->body.airborne = false;
    if (entity_has(e, PART_SINGLE_TRACK))
        road_straighten_wheels(e);
    road_turn(e, yaw);
    road_follow(way, e);
    e->from = (vec2){e->body.x, e->body.z};
}

void road_put(const road *way, entity *e, vec3 position, double yaw) {
    double along =
        way->track ? camber_track_find(way->track, position.x, position.y, position.z).along : 0;
    road_put_near(way, e, position, yaw, along);
}

void road_put_at(const road *way, entity *e, camber_place place, double height) {
    double along = road_normalise(way, place.along);
    camber_station station = road_station(way, along);
    vec3 position = road_point(way, &station, place.across);
    position.y = way->track ? position.y + height : height;
    road_put_near(way, e, position, road_yaw(&station), along);
}
