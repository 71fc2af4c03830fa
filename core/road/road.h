/* Road coordinates, the same for a track and for the endless road, and placing entities by them.
 *
 * On the endless road `along` is z, and `across` is measured along X. */
#ifndef CORE_ROAD_ROAD_H
#define CORE_ROAD_ROAD_H

#include "core/world/world.h"

/* Derives world->road. The first RoadTreadmill shapes it; without one, the first RoadSpawner. */
void road_derive(camber_world *world);

camber_station road_station(const road *way, double along);

/* `station` must be the one at the place's `along`. */
static inline vec3 road_point(const road *way, const camber_station *station, double across) {
    if (!way->track)
        return (vec3){station->x + way->hand * across, station->y, station->z};
    return (vec3){station->x + station->right_x * across, station->y + station->camber * across,
                  station->z + station->right_z * across};
}

static inline double road_yaw(const camber_station *station) {
    return real_atan2(station->forward_x, station->forward_z);
}

/* A difference of two `along`s, the short way round a closed track. */
static inline double road_gap(const road *way, double difference) {
    if (way->loop == 0 || fabs(difference) <= way->loop / 2)
        return difference;
    return difference - way->loop * real_round(difference / way->loop);
}

/* `along` of the leg of a track that is nearest seen from above. */
static inline double road_nearest_along(const road *way, double x, double z) {
    return camber_track_find(way->track, x, DBL_MAX / 8, z).along; /* at no leg's height */
}

/* Wraps or clamps `along` onto a track. */
double road_normalise(const road *way, double along);

/* `across` of the walls; -FIELD_FAR and FIELD_FAR where there are none. */
void road_walls(const road *way, const camber_station *station, double *left, double *right);

/* How far a box on the entity reaches across the road (x) and along it (z). */
static inline vec2 road_extent(const entity *e, double half_width, double half_depth) {
    double with = fabs(e->heading.sin * e->road.forward_x + e->heading.cos * e->road.forward_z);
    double against = fabs(e->heading.sin * e->road.right_x + e->heading.cos * e->road.right_z);
    return (vec2){half_width * with + half_depth * against,
                  half_depth * with + half_width * against};
}

/* How fast a scrolling road carries the entity towards -Z. Only pools' instances ride it. */
static inline double road_drift(const road *way, const entity *e) {
    if (way->scroll == 0 || !e->pooled || entity_runs(e, PART_ATTACH))
        return 0;
    bool holds_z =
        entity_runs(e, PART_CAR_DRIVE) && ((car_drive *)entity_part(e, PART_CAR_DRIVE))->hold_z;
    return holds_z ? 0 : way->scroll;
}

/* The entity's velocity in the world, drift included. */
static inline vec2 road_velocity(const road *way, const entity *e) {
    double drift = road_drift(way, e);
    if (drift == 0)
        return (vec2){e->body.vx, e->body.vz};
    return (vec2){e->body.vx - drift * e->road.forward_x / e->road.forward_z, e->body.vz - drift};
}

/* How fast the entity passes over the road, negative if backward. */
static inline double road_speed(const road *way, const entity *e) {
    return e->body.vx * e->road.forward_x + e->body.vz * e->road.forward_z + way->scroll -
           road_drift(way, e);
}

#define BRIDGE_M 3.0

/* Whether legs of these heights pass over each other. */
static inline bool road_bridges(double y, double other_y) {
    return fabs(y - other_y) > BRIDGE_M;
}

/* Two things within `reach` of each other, but further apart than this along a track, are on
 * different legs of it. */
static inline double road_leg_span(double reach) {
    return 20 + 2 * reach;
}

/* Whether two entities that are within `reach` of each other cannot touch for that reason. */
bool road_legs_differ(const camber_world *world, const entity *a, const entity *b, double reach);

/* Updates the road coordinates of an entity that has moved a short way. */
void road_follow(const road *way, entity *e);
void road_follow_all(const road *way, entity *const *all, size_t count);

static inline void road_turn(entity *e, double yaw) {
    e->body.yaw = real_wrap_angle(yaw);
    e->heading = real_sin_cos(e->body.yaw);
}

/* Each puts an entity somewhere at once, passing nothing on the way. It keeps its velocity, but
 * neither spins nor flies, so one that is given its own y comes down. The first takes the nearest
 * leg of a track, and the second the leg that holds `along`. The third faces it along the road, at
 * `height`, which on a track counts from the surface. */
void road_put(const road *way, entity *e, vec3 position, double yaw);
void road_put_near(const road *way, entity *e, vec3 position, double yaw, double along);
void road_put_at(const road *way, entity *e, camber_place place, double height);

#endif
