/* What several sensors of one reading have in common, worked out when the first of them asks. */
#ifndef CORE_SENSOR_MEMO_H
#define CORE_SENSOR_MEMO_H

#include "core/sensor/sensor.h"

enum { MEMO_NEIGHBOURS = 64, MEMO_STATIONS = 8 };

/* Another car, or an obstacle. */
typedef struct neighbour {
    const entity *entity;
    vec2 centre;     /* local */
    double distance; /* centre to centre */
    bool is_car;
} neighbour;

/* Start with `next` NULL and `station_count` 0. */
typedef struct sensor_memo {
    entity *const *first, *const *next; /* the part of the roster that `neighbours` is of */
    uint32_t neighbour_count, station_count;
    neighbour neighbours[MEMO_NEIGHBOURS];
    double alongs[MEMO_STATIONS];
    camber_station stations[MEMO_STATIONS];
} sensor_memo;

/* Fills `neighbours` from that place of the roster on. Returns false at its end. */
bool memo_gather(const viewpoint *from, entity *const *place);

/* Visits them all, by slot. A world seldom has more than one memo holds. */
#define EACH_NEIGHBOUR(each, from)                                                                 \
    for (entity *const *each##_place = (from)->world->rosters[ROSTER_ALL];                         \
         memo_gather(from, each##_place); each##_place = (from)->memo->next)                       \
        for (const neighbour *each = (from)->memo->neighbours,                                     \
                             *each##_end = (each) + (from)->memo->neighbour_count;                 \
             (each) < each##_end; (each)++) /* NOLINT(bugprone-macro-parentheses) */

/* road_station. The result lasts until the next call. */
const camber_station *memo_station(const viewpoint *from, double along);

#endif
