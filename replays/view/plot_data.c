#include "replays/view/plot_data.h"

#include "core/math/real.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_SPEED 200.0 /* m/s; what moves faster has been put somewhere else */

enum { TRACK_POINTS = 800 };

/* A track lies as on a map. A road runs from left to right, with its right-hand side below. */
static plot_data_point plot_data_place(const camber_world *world, double x, double z) {
    camber_scene_info about = camber_scene_about(camber_world_scene(world));
    double tick = (double)camber_world_tick(world), mirror = about.right_handed ? -1 : 1;
    return about.track ? (plot_data_point){.u = x, .v = -z * mirror, .tick = tick}
                       : (plot_data_point){.u = z, .v = x * mirror, .tick = tick};
}

static void plot_data_add(plot_data *self, camber_buffer *array, const void *item, size_t size) {
    camber_buffer_append(array, item, size);
    self->failed |= array->failed;
}

static void plot_data_track(plot_data *self, const camber_world *world, const camber_track *track) {
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i <= TRACK_POINTS; i++) {
            camber_station at =
                camber_track_at(track, camber_track_length(track) * i / TRACK_POINTS);
            double across = side ? at.right : at.left;
            plot_data_point edge =
                plot_data_place(world, at.x + at.right_x * across, at.z + at.right_z * across);
            edge.starts = i == 0;
            plot_data_add(self, &self->road, &edge, sizeof edge);
        }
    }
}

static int plot_data_by_u(const void *a, const void *b) {
    double first = ((const plot_data_point *)a)->u, second = ((const plot_data_point *)b)->u;
    return (first > second) - (first < second);
}

static void plot_data_road(plot_data *self, const camber_world *world) {
    camber_slab slab;
    for (uint64_t at = 0; camber_world_next_slab(world, CAMBER_EVERY_SEAT, &at, &slab);) {
        plot_data_point middle = plot_data_place(world, slab.x, slab.z);
        size_t count = PLOT_DATA_COUNT(plot_data_point, self->road);
        if (count == PLOT_DATA_MAX_ROAD_POINTS ||
            (count && bsearch(&middle, self->road.data, count, sizeof middle, plot_data_by_u)))
            continue;
        plot_data_add(self, &self->road, &middle, sizeof middle);
        if (!self->failed)
            qsort(self->road.data, count + 1, sizeof middle, plot_data_by_u);
    }
}

static plot_data_trail *plot_data_trail_of(plot_data *self, const camber_entity *car) {
    size_t count = PLOT_DATA_COUNT(plot_data_trail, self->trails), others = 0;
    for (size_t i = 0; i < count; i++) {
        plot_data_trail *trail = &PLOT_DATA_BEGIN(plot_data_trail, self->trails)[i];
        if (!strcmp(trail->id, car->id) && (car->seat >= 0 || trail->birth == car->birth))
            return trail;
        others += trail->seat < 0;
    }
    if (car->seat < 0 && others >= PLOT_DATA_MAX_TRAILS - CAMBER_MAX_SEATS)
        return NULL;
    plot_data_trail trail = {
        .seat = car->seat, .enemy = car->kind == CAMBER_ENEMY, .birth = car->birth};
    snprintf(trail.id, sizeof trail.id, "%s", car->id);
    plot_data_add(self, &self->trails, &trail, sizeof trail);
    return self->failed ? NULL : &PLOT_DATA_BEGIN(plot_data_trail, self->trails)[count];
}

static void plot_data_car(plot_data *self, const camber_world *world, const camber_entity *car) {
    plot_data_trail *trail = plot_data_trail_of(self, car);
    if (!trail)
        return;
    plot_data_point point = plot_data_place(world, car->x, car->z);
    size_t count = PLOT_DATA_COUNT(plot_data_point, trail->points);
    point.speed = car->speed;
    point.starts = !count || trail->last_sample + 1 != self->samples;
    if (!point.starts) {
        const plot_data_point *last = &PLOT_DATA_BEGIN(plot_data_point, trail->points)[count - 1];
        double rate = camber_scene_about(camber_world_scene(world)).tick_rate;
        point.starts = real_length(point.u - last->u, point.v - last->v) >
                       MAX_SPEED * (point.tick - last->tick) / rate;
    }
    trail->last_sample = self->samples;
    plot_data_add(self, &trail->points, &point, sizeof point);
}

/* Each is drawn where it was first seen. */
static void plot_data_hazard(plot_data *self, const camber_world *world,
                             const camber_entity *entity) {
    bool patch = entity->roles & CAMBER_ROLE_PATCH;
    const camber_footprint *shape = patch ? &entity->patch : &entity->obstacle;
    size_t count = PLOT_DATA_COUNT(plot_data_spot, self->hazards);
    for (size_t i = 0; i < count; i++) {
        const plot_data_spot *known = &PLOT_DATA_BEGIN(plot_data_spot, self->hazards)[i];
        if (known->birth == entity->birth && strcmp(known->id, entity->id) == 0)
            return;
    }
    if (count == PLOT_DATA_MAX_SPOTS || (patch && !shape->enabled))
        return;
    double x = entity->x, z = entity->z;
    plot_data_spot spot = {.birth = entity->birth,
                           .at = plot_data_place(world, x, z),
                           .disc = shape->disc,
                           .radius = shape->radius};
    for (int corner = 0; corner < 4; corner++) {
        double side = corner == 0 || corner == 3 ? -shape->half_width : shape->half_width;
        double ahead = corner < 2 ? -shape->half_depth : shape->half_depth;
        double sine = sin(entity->yaw), cosine = cos(entity->yaw);
        spot.corners[corner] = plot_data_place(world, x + side * cosine + ahead * sine,
                                               z - side * sine + ahead * cosine);
    }
    snprintf(spot.id, sizeof spot.id, "%s", entity->id);
    snprintf(spot.what, sizeof spot.what, "%s", patch ? entity->surface : "obstacle");
    plot_data_add(self, &self->hazards, &spot, sizeof spot);
}

static void plot_data_moment(plot_data *self, camber_buffer *spots, const camber_world *world,
                             const char *id, const char *what) {
    camber_entity car;
    if (PLOT_DATA_COUNT(plot_data_spot, *spots) == PLOT_DATA_MAX_SPOTS ||
        !camber_world_find(world, id, &car))
        return;
    plot_data_spot spot = {.at = plot_data_place(world, car.x, car.z)};
    spot.at.speed = car.speed;
    snprintf(spot.id, sizeof spot.id, "%s", car.id);
    snprintf(spot.what, sizeof spot.what, "%s", what);
    plot_data_add(self, spots, &spot, sizeof spot);
}

/* It is drawn on a driver's path, if either of the two has one. */
static void plot_data_contact(plot_data *self, const camber_world *world,
                              const camber_event *event) {
    const char *ids[] = {camber_text(camber_get(event->body, "entityId")),
                         camber_text(camber_get(event->body, "otherEntityId"))};
    bool other =
        camber_world_seat_of(world, ids[0]) < 0 && camber_world_seat_of(world, ids[1]) >= 0;
    plot_data_moment(self, &self->contacts, world, ids[other], ids[!other]);
}

void plot_data_observe(plot_data *self, const camber_world *world, const event_log *events) {
    camber_event event;
    for (size_t at = 0; event_log_next(events, &at, &event);) {
        if (strcmp(event.type, "car.contact") == 0)
            plot_data_contact(self, world, &event);
        else if (strcmp(event.type, "button.pressed") == 0)
            plot_data_moment(self, &self->presses, world,
                             camber_text(camber_get(event.body, "entityId")),
                             camber_text(camber_get(event.body, "button")));
    }

    uint64_t tick = camber_world_tick(world);
    uint64_t stride = (self->last_tick - self->first_tick) / PLOT_DATA_SAMPLES + 1;
    if ((tick - self->first_tick) % stride != 0 && tick != self->last_tick)
        return;
    const camber_track *track = camber_scene_about(camber_world_scene(world)).track;
    self->on_track = track != NULL;
    if (!track)
        plot_data_road(self, world);
    else if (!self->samples)
        plot_data_track(self, world, track);
    self->samples++;

    camber_entity entity;
    for (uint32_t at = 0; camber_world_next(world, CAMBER_ROLE_ANY, &at, &entity);) {
        if (entity.roles & CAMBER_ROLE_CAR)
            plot_data_car(self, world, &entity);
        else if (entity.roles & (CAMBER_ROLE_PATCH | CAMBER_ROLE_OBSTACLE))
            plot_data_hazard(self, world, &entity);
    }
}

void plot_data_free(plot_data *self) {
    for (size_t i = 0; i < PLOT_DATA_COUNT(plot_data_trail, self->trails); i++)
        camber_buffer_free(&PLOT_DATA_BEGIN(plot_data_trail, self->trails)[i].points);
    camber_buffer_free(&self->road);
    camber_buffer_free(&self->trails);
    camber_buffer_free(&self->hazards);
    camber_buffer_free(&self->contacts);
    camber_buffer_free(&self->presses);
}
