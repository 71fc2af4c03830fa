#include "replays/view/plot_data.h"

#include "core/math/real.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_SPEED 200.0 /* m/s; what moves faster has been put somewhere else */

enum { TRACK_POINTS = 800 };

/* A track lies as on a map. A road runs from left to right, with its right-hand side below. */
static survey_point survey_place(const camber_world *world, double x, double z) {
    camber_scene_info about = camber_scene_about(camber_world_scene(world));
    double tick = (double)camber_world_tick(world), mirror = about.right_handed ? -1 : 1;
    return about.track ? (survey_point){.u = x, .v = -z * mirror, .tick = tick}
                       : (survey_point){.u = z, .v = x * mirror, .tick = tick};
}

static void survey_add(survey *self, camber_buffer *array, const void *item, size_t size) {
    camber_buffer_append(array, item, size);
    self->failed |= array->failed;
}

static void survey_track(survey *self, const camber_world *world, const camber_track *track) {
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i <= TRACK_POINTS; i++) {
            camber_station at =
                camber_track_at(track, camber_track_length(track) * i / TRACK_POINTS);
            double across = side ? at.right : at.left;
            survey_point edge =
                survey_place(world, at.x + at.right_x * across, at.z + at.right_z * across);
            edge.starts = i == 0;
            survey_add(self, &self->road, &edge, sizeof edge);
        }
    }
}

static int survey_by_u(const void *a, const void *b) {
    double first = ((const survey_point *)a)->u, second = ((const survey_point *)b)->u;
    return (first > second) - (first < second);
}

static void survey_road(survey *self, const camber_world *world) {
    camber_slab slab;
    for (uint64_t at = 0; camber_world_next_slab(world, CAMBER_EVERY_SEAT, &at, &slab);) {
        survey_point middle = survey_place(world, slab.x, slab.z);
        size_t count = SURVEY_COUNT(survey_point, self->road);
        if (count == SURVEY_MAX_ROAD_POINTS ||
            (count && bsearch(&middle, self->road.data, count, sizeof middle, survey_by_u)))
            continue;
        survey_add(self, &self->road, &middle, sizeof middle);
        if (!self->failed)
            qsort(self->road.data, count + 1, sizeof middle, survey_by_u);
    }
}

static survey_trail *survey_trail_of(survey *self, const camber_entity *car) {
    size_t count = SURVEY_COUNT(survey_trail, self->trails), others = 0;
    for (size_t i = 0; i < count; i++) {
        survey_trail *trail = &SURVEY_BEGIN(survey_trail, self->trails)[i];
        if (!strcmp(trail->id, car->id) && (car->seat >= 0 || trail->birth == car->birth))
            return trail;
        others += trail->seat < 0;
    }
    if (car->seat < 0 && others >= SURVEY_MAX_TRAILS - CAMBER_MAX_SEATS)
        return NULL;
    survey_trail trail = {
        .seat = car->seat, .enemy = car->kind == CAMBER_ENEMY, .birth = car->birth};
    snprintf(trail.id, sizeof trail.id, "%s", car->id);
    survey_add(self, &self->trails, &trail, sizeof trail);
    return self->failed ? NULL : &SURVEY_BEGIN(survey_trail, self->trails)[count];
}

static void survey_car(survey *self, const camber_world *world, const camber_entity *car) {
    survey_trail *trail = survey_trail_of(self, car);
    if (!trail)
        return;
    survey_point point = survey_place(world, car->x, car->z);
    size_t count = SURVEY_COUNT(survey_point, trail->points);
    point.speed = car->speed;
    point.starts = !count || trail->last_sample + 1 != self->samples;
    if (!point.starts) {
        const survey_point *last = &SURVEY_BEGIN(survey_point, trail->points)[count - 1];
        double rate = camber_scene_about(camber_world_scene(world)).tick_rate;
        point.starts = real_length(point.u - last->u, point.v - last->v) >
                       MAX_SPEED * (point.tick - last->tick) / rate;
    }
    trail->last_sample = self->samples;
    survey_add(self, &trail->points, &point, sizeof point);
}

/* Each is drawn where it was first seen. */
static void survey_hazard(survey *self, const camber_world *world, const camber_entity *entity) {
    bool patch = entity->roles & CAMBER_ROLE_PATCH;
    const camber_footprint *shape = patch ? &entity->patch : &entity->obstacle;
    size_t count = SURVEY_COUNT(survey_spot, self->hazards);
    for (size_t i = 0; i < count; i++) {
        const survey_spot *known = &SURVEY_BEGIN(survey_spot, self->hazards)[i];
        if (known->birth == entity->birth && strcmp(known->id, entity->id) == 0)
            return;
    }
    if (count == SURVEY_MAX_SPOTS || (patch && !shape->enabled))
        return;
    double x = entity->x, z = entity->z;
    survey_spot spot = {.birth = entity->birth,
                        .at = survey_place(world, x, z),
                        .disc = shape->disc,
                        .radius = shape->radius};
    for (int corner = 0; corner < 4; corner++) {
        double side = corner == 0 || corner == 3 ? -shape->half_width : shape->half_width;
        double ahead = corner < 2 ? -shape->half_depth : shape->half_depth;
        double sine = sin(entity->yaw), cosine = cos(entity->yaw);
        spot.corners[corner] =
            survey_place(world, x + side * cosine + ahead * sine, z - side * sine + ahead * cosine);
    }
    snprintf(spot.id, sizeof spot.id, "%s", entity->id);
    snprintf(spot.what, sizeof spot.what, "%s", patch ? entity->surface : "obstacle");
    survey_add(self, &self->hazards, &spot, sizeof spot);
}

/* It is drawn on a driver's path, if either of the two has one. */
static void survey_contact(survey *self, const camber_world *world, const camber_event *event) {
    const char *ids[] = {camber_text(camber_get(event->body, "entityId")),
                         camber_text(camber_get(event->body, "otherEntityId"))};
    bool other =
        camber_world_seat_of(world, ids[0]) < 0 && camber_world_seat_of(world, ids[1]) >= 0;
    camber_entity car;
    if (SURVEY_COUNT(survey_spot, self->contacts) == SURVEY_MAX_SPOTS ||
        !camber_world_find(world, ids[other], &car))
        return;
    survey_spot spot = {.at = survey_place(world, car.x, car.z)};
    spot.at.speed = car.speed;
    snprintf(spot.id, sizeof spot.id, "%s", car.id);
    snprintf(spot.what, sizeof spot.what, "%s", ids[!other]);
    survey_add(self, &self->contacts, &spot, sizeof spot);
}

void survey_observe(survey *self, const camber_world *world, const event_log *events) {
    camber_event event;
    for (size_t at = 0; event_log_next(events, &at, &event);)
        if (strcmp(event.type, "car.contact") == 0)
            survey_contact(self, world, &event);

    uint64_t tick = camber_world_tick(world);
    uint64_t stride = (self->last_tick - self->first_tick) / SURVEY_SAMPLES + 1;
    if ((tick - self->first_tick) % stride != 0 && tick != self->last_tick)
        return;
    const camber_track *track = camber_scene_about(camber_world_scene(world)).track;
    self->on_track = track != NULL;
    if (!track)
        survey_road(self, world);
    else if (!self->samples)
        survey_track(self, world, track);
    self->samples++;

    camber_entity entity;
    for (uint32_t at = 0; camber_world_next(world, CAMBER_ROLE_ANY, &at, &entity);) {
        if (entity.roles & CAMBER_ROLE_CAR)
            survey_car(self, world, &entity);
        else if (entity.roles & (CAMBER_ROLE_PATCH | CAMBER_ROLE_OBSTACLE))
            survey_hazard(self, world, &entity);
    }
}

void survey_free(survey *self) {
    for (size_t i = 0; i < SURVEY_COUNT(survey_trail, self->trails); i++)
        camber_buffer_free(&SURVEY_BEGIN(survey_trail, self->trails)[i].points);
    camber_buffer_free(&self->road);
    camber_buffer_free(&self->trails);
    camber_buffer_free(&self->hazards);
    camber_buffer_free(&self->contacts);
}
