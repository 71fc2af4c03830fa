/* The one readable snapshot of a world, for traces, replays and the plain stream:
 *
 *     {type: "snapshot", tick, hash,
 *      cars:      [{PLACE, kind, vx, vz, speed, handling}],
 *      slabs:     [{id, index, x, y, z, yaw}],
 *      patches:   [{PLACE, surface, FOOTPRINT, enabled}],
 *      obstacles: [{PLACE, halfWidth, halfDepth}],
 *      triggers:  [{PLACE, FOOTPRINT, armed}],
 *      props:     [{PLACE, vx, vz}],
 *      race:      {phase, seconds, laps, distance, standings: [{id, position, laps, distance,
 *                  lastLapSeconds, bestLapSeconds, finished, finishSeconds, wrongWay}]},
 *      vars:      {ENTITY: {KEY: VALUE}},
 *      events:    [{type, tick, ...}]}
 *
 * PLACE is id, x, y, z and yaw, with `source` where it is not the id, and `along` and `across` on a
 * track. FOOTPRINT is shape "disc" with radius, or shape "box" with halfWidth and halfDepth. An
 * obstacle's x and z are its box's centre. Standings go by position, and a time that there is none
 * of yet is null. `race` is left out without a race, and `vars` where there are none; every list is
 * there unless omitted.
 *
 * A car table is a row of little-endian doubles for each of `carIds`: x, y, z, yaw, vx, vz, speed,
 * yawRate, along and across. A program reads that as one array, with no map to build for each car.
 */
#ifndef PROTO_SNAPSHOT_SNAPSHOT_H
#define PROTO_SNAPSHOT_SNAPSHOT_H

#include "proto/snapshot/event_log.h"

/* The parts that a reader may do without, as bits in the order of their names, which NULL ends. */
enum {
    SNAPSHOT_CARS = 1,
    SNAPSHOT_HANDLING = 2,
    SNAPSHOT_SLABS = 4,
    SNAPSHOT_PATCHES = 8,
    SNAPSHOT_OBSTACLES = 16,
    SNAPSHOT_TRIGGERS = 32,
    SNAPSHOT_PROPS = 64,
    SNAPSHOT_RACE = 128,
    SNAPSHOT_VARS = 256
};
extern const char *const snapshot_part_names[];

typedef struct snapshot_view {
    int seat;                /* whose slabs and slab events it has, or CAMBER_EVERY_SEAT */
    const event_log *events; /* may be NULL */
    size_t events_from;      /* a cursor in `events` */
    camber_value extra;      /* a map whose entries follow the snapshot's own; may be absent */
    unsigned omitted;        /* parts */
    bool car_table;          /* `carIds` and `carTable` take the place of `cars` */
} snapshot_view;

/* Appends the snapshot as a value. It only reads the world; check `out->failed`. */
void snapshot_write(const camber_world *world, const snapshot_view *view, camber_buffer *out);

/* What all views of one tick have in common. Start from {0}, and clear `bytes` whenever the world
 * changes. */
typedef struct snapshot_common {
    camber_buffer bytes;
    size_t slabs_at;
    uint32_t entries;
} snapshot_common;

/* Appends the same as msgpack, and packs the common part only if `common` lacks it. */
void snapshot_pack(const camber_world *world, const snapshot_view *view, snapshot_common *common,
                   camber_buffer *out);

/* Writes the `race` entry alone into an open map, or nothing without a race. */
void snapshot_write_race(const camber_world *world, camber_buffer *out);

/* A hash as people and programs see it: 16 hexadecimal digits. */
typedef struct snapshot_hash {
    char text[17];
} snapshot_hash;

snapshot_hash snapshot_hash_of(uint64_t hash);

#endif
