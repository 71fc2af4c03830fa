/* What a built-in driver knows of itself and sees around it.
 *
 * It measures from a path: the racing line or the middle of a track, or the centreline of the
 * endless road. An offset is to the right of that path. */
#ifndef CORE_BOT_PERCEPTION_H
#define CORE_BOT_PERCEPTION_H

#include "core/bot/ability.h"
#include "core/road/road.h"
#include "core/track/path.h"

#define PERCEPTION_LEAST_SIZE_M 0.05

enum { PERCEPTION_MAX_SOLIDS = 10, PERCEPTION_MAX_HAZARDS = 4 };

/* The driver's own car. Its sizes are the only measures of length that a driver has. */
typedef struct situation {
    const camber_world *world;
    const entity *car;
    const car_drive *drive;
    const path *path; /* NULL on the endless road */
    path_place place;
    double speed; /* along the path */
    double length, width;
    ability can;       /* on the surface that it is on */
    double response_s; /* in which it means to put its heading right */
} situation;

/* Offsets from `low` to `high`. */
typedef struct offset_range {
    double low, high;
} offset_range;

/* How far outside the range an offset is; negative inside. */
static inline double offset_range_beyond(offset_range range, double offset) {
    return real_max(range.low - offset, offset - range.high);
}

typedef struct sighting {
    const entity *entity;
    double lead; /* from the driver's centre to its centre */
    double gap;  /* from the driver's nose to its tail; below 0 when it is alongside */
    double offset;
    offset_range taken; /* where the driver would touch it, now or soon */
    double speed;       /* along the path */
    uint32_t node;
} sighting;

typedef struct perception {
    offset_range lane,
        near_lane; /* where the whole car stays on the lane: for a while, and half as long */
    uint32_t solid_count, hazard_count; /* the nearest ones */
    sighting solids[PERCEPTION_MAX_SOLIDS], hazards[PERCEPTION_MAX_HAZARDS];
} perception;

/* Fills in `place` where it lies: a copy of fresh doubles stalls the processor. */
static inline void perception_place(const path *way, const entity *e, path_place *place) {
    if (way) {
        path_locate(way, (vec2){e->body.x, e->body.z}, e->body.along, place);
        return;
    }
    place->node = 0;
    place->distance = e->body.along;
    place->offset = e->body.across;
    place->forward = (vec2){e->road.forward_x, e->road.forward_z};
}

/* How fast the entity passes along the path at its `place`, over a road that may scroll. */
static inline double perception_speed(const road *way, const entity *e, const path_place *place) {
    return e->body.vx * place->forward.x + e->body.vz * place->forward.z + way->scroll -
           road_drift(way, e);
}

/* For a driver that will leave its controls alone for `hold_s`. One that `races` measures from the
 * racing line. */
static inline void perception_situation(const camber_world *world, const entity *car, bool races,
                                        double hold_s, situation *own) {
    own->world = world;
    own->car = car;
    own->drive = entity_part(car, PART_CAR_DRIVE);
    own->path = world->road.course ? course_path(world->road.course, races) : NULL;
    perception_place(own->path, car, &own->place);
    own->speed = perception_speed(&world->road, car, &own->place);
    own->length = real_max(2 * car->hull.half_depth, PERCEPTION_LEAST_SIZE_M);
    own->width = real_max(2 * car->hull.half_width, PERCEPTION_LEAST_SIZE_M);
    ability_of(car, &own->drive->state.handling, &own->can);
    own->response_s = 2 * own->can.lag_s + hold_s;
}

/* A speed at which a car of this size can manoeuvre, and a bump does no harm. */
static inline double perception_creep(const situation *own) {
    return 1.5 * sqrt(own->length);
}

/* How far it may be from where it means to be, just for going as fast as it does. */
static inline double perception_slack(const situation *own) {
    return 0.03 * fabs(own->speed) * own->response_s;
}

/* Where the whole car stays on the lane for `reach` metres from a node of its path. */
offset_range perception_lane(const situation *own, uint32_t node, double reach);

/* Looks `range` ahead, and alongside, at all but `ignored`. world->ahead must be in order. */
void perception_look(const situation *own, double range, const entity *ignored, perception *out);

/* Sees only the solid things ahead that may be in the way of a car that is heading for `offset`. */
void perception_look_ahead(const situation *own, double range, double offset, perception *out);

#endif
