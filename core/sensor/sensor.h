/* What every sensor works with: its settings, and the view from one car.
 *
 * A `local` vector is in the car's own axes: x to its right and z out of its nose. So is an angle,
 * which grows to the right. Handedness ends there. */
#ifndef CORE_SENSOR_SENSOR_H
#define CORE_SENSOR_SENSOR_H

#include "core/road/road.h"
#include "core/sensor/variable.h"
#include "core/track/vector.h"

enum { SENSOR_MAX_COLUMNS = 8 };

typedef struct ray {
    double angle;
    double bearing; /* see sensor_bearing */
    vec2 local;     /* a unit vector */
    uint32_t place; /* in the reading */
    uint32_t index; /* in ray k, the number of the first ray that is in bucket k or beyond */
} ray;

/* Each sensor uses the members that its options name. */
typedef struct sensor_settings {
    int64_t count; /* of its rows */
    double range, field_of_view;
    field_flag edges, walls, cars, obstacles;
    camber_value list, given_noise; /* only while the request is being read */

    ray *rays;                        /* from left to right; an allocation of its own, or NULL */
    double noise[SENSOR_MAX_COLUMNS]; /* the standard deviation of each column's */
    bool noisy;
    union {
        double distances[CAMBER_MAX_SENSOR_ROWS];
        variable_path variables[CAMBER_MAX_SENSOR_VARS];
    };
} sensor_settings;

typedef struct viewpoint {
    const camber_world *world;
    const entity *car;
    vec2 forward, right; /* its axes, in the world */
    double heading_error;
    struct sensor_memo *memo;
} viewpoint;

/* Fills in `settings->count` rows. */
typedef void sensor_reader(const viewpoint *from, const sensor_settings *settings, double *rows);

static inline vec2 sensor_turn(const viewpoint *from, vec2 direction) {
    return (vec2){vec2_dot(direction, from->right), vec2_dot(direction, from->forward)};
}

static inline vec2 sensor_locate(const viewpoint *from, double x, double z) {
    return sensor_turn(from, (vec2){x - from->car->body.x, z - from->car->body.z});
}

#define SENSOR_HALF_TURN 2.0

/* Grows with the angle of a local vector, from -2 to 2, and costs one division. */
static inline double sensor_bearing(vec2 local) {
    double share = local.x / (fabs(local.x) + fabs(local.z));
    return local.z >= 0 ? share : (local.x >= 0 ? SENSOR_HALF_TURN : -SENSOR_HALF_TURN) - share;
}

/* A fan has as many buckets of bearings as rays. */
static inline uint32_t sensor_bucket(const sensor_settings *fan, double bearing) {
    double count = (double)fan->count, share = bearing * (0.5 / SENSOR_HALF_TURN) + 0.5;
    return (uint32_t)real_clamp(share * count, 0, count - 1);
}

/* The number of the first ray whose bearing is at least this, or else of all the rays. */
static inline uint32_t sensor_first_ray(const sensor_settings *fan, double bearing) {
    uint32_t number = fan->rays[sensor_bucket(fan, bearing)].index;
    while (number < fan->count && fan->rays[number].bearing < bearing)
        number++;
    return number;
}

/* Open ground has none. */
static inline bool sensor_road_has_edges(const camber_world *world) {
    return world->road.track || world->road.treadmill || world->rosters[PART_SPAWNER][0];
}

static inline bool sensor_on_road(const camber_world *world, const camber_station *station,
                                  double across) {
    return (across >= station->left && across <= station->right) || !sensor_road_has_edges(world);
}

/* Whether snapshots list the entity among their cars. */
static inline bool sensor_is_car(const camber_world *world, const entity *e) {
    return entity_has(e, PART_CAR_DRIVE) || world_is_seat(world, e) ||
           (e->pooled && e->identity.owner > 0);
}

/* Whether the car could meet something that is `distance` away: not itself, nor a car that has
 * finished its race, nor one on the other leg of a crossing. */
static inline bool sensor_could_meet(const viewpoint *from, const entity *e, double distance) {
    return e != from->car && !(world_is_seat(from->world, e) && e->identity.ghost) &&
           !(from->world->road.track && road_legs_differ(from->world, from->car, e, distance));
}

#endif
