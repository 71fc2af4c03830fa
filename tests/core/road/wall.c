/* Walls are held against the triangles of the real mesh, with none of the code that finds them. */
#include "core/math/random.h"
#include "tests/core/rig.h"

#include <stdlib.h>

#define POINT(x, y, z) "{'x': " #x ", 'y': " #y ", 'z': " #z ", 'width': 6}"
#define COURSE(track, surface)                                                                     \
    "{" CAR ", 'Course': {'components': {'Track': " track ", " surface "}}}"

/* Out along x = 0, and back along x = 17, where the walls between are trimmed away. */
#define HAIRPIN_POINTS(y)                                                                          \
    "{'points': [" POINT(0, 0, 0) "," POINT(0, 0, -60) "," POINT(0, 0, -90) "," POINT(             \
        0, 0,                                                                                      \
        -120) "," POINT(8.5, 0,                                                                    \
                        -130) "," POINT(17, y,                                                     \
                                        -120) "," POINT(17, y,                                     \
                                                        -90) "," POINT(17, y,                      \
                                                                       -60) "," POINT(17, y,       \
                                                                                      0) "]}"
#define HAIRPIN COURSE(HAIRPIN_POINTS(0), "'TrackSurface': {}")
#define WEDGE                                                                                      \
    "{'points': [" POINT(0, 0, 0) "," POINT(0, 0, -100) "," POINT(7, 0, -110) "," POINT(           \
        14, 0, -100) "," POINT(45, 0, 0) "]}"
#define EIGHT(y)                                                                                   \
    "{'closed': true, 'points': [" POINT(0, 0, 0) "," POINT(40, 0, 35) "," POINT(                  \
        70, 0, 0) "," POINT(40, y,                                                                 \
                            -35) "," POINT(0, y, 0) "," POINT(-40, y,                              \
                                                              35) "," POINT(-70, 0,                \
                                                                            0) "," POINT(-40, 0,   \
                                                                                         -35) "]}"
#define FUNNEL                                                                                     \
    "{'points': [{'x': 0, 'z': 0, 'width': 30}, {'x': 0, 'z': 40, 'width': 30}, {'x': 0, 'z': "    \
    "52, 'width': 6}, {'x': 0, 'z': 90, 'width': 6}]}"
#define EDGE_WALLS                                                                                 \
    "'TrackSurface': {'section': [{'from': 'left', 'height': 1, 'wall': true}, {'from': 'left'}, " \
    "{'from': 'right', 'wall': true}, {'from': 'right', 'height': 1}]}"

/* The corners of the upright triangles, and the feet of the posts. */
typedef struct drawn {
    struct corner {
        double x, z;
        bool tall; /* of a wall at least 0.9 m high */
    } * corners;
    size_t count;
} drawn;

static drawn drawn_walls(const rig *r) {
    camber_mesh *mesh = camber_scene_mesh(camber_world_scene(r->world), NULL);
    const camber_mesh_zone *zone = mesh->zones;
    drawn walls = {.corners =
                       calloc(3 * zone->triangle_count + mesh->prop_count, sizeof *walls.corners)};
    for (const uint32_t *at = zone->indices; at < zone->indices + 3 * zone->triangle_count;
         at += 3) {
        const float *a = zone->vertices[at[0]].position, *b = zone->vertices[at[1]].position,
                    *c = zone->vertices[at[2]].position;
        double rise = fmaxf(a[1], fmaxf(b[1], c[1])) - fminf(a[1], fminf(b[1], c[1]));
        for (const float *const *p = (const float *const[]){a, b, c, NULL}; *p && rise > 1e-3; p++)
            walls.corners[walls.count++] = (struct corner){(*p)[0], (*p)[2], rise > 0.9};
    }
    for (const camber_prop *post = mesh->props; post < mesh->props + mesh->prop_count; post++)
        walls.corners[walls.count++] = (struct corner){post->position[0], post->position[2], true};
    camber_mesh_destroy(mesh);
    return walls;
}

/* How far the car's box is from the nearest corner; negative if one is inside. */
static double gap_to(const drawn *walls, camber_entity car, bool only_tall) {
    double least = INFINITY, s = sin(car.yaw), c = cos(car.yaw);
    for (const struct corner *at = walls->corners; at < walls->corners + walls->count; at++) {
        double dx = at->x - car.x, dz = at->z - car.z;
        double side = fabs(dx * c - dz * s) - 0.9, ahead = fabs(dx * s + dz * c) - 2;
        double gap = side > ahead ? side : ahead;
        least = gap < least && (at->tall || !only_tall) ? gap : least;
    }
    return least;
}

static void throw_car(rig *r, double x, double z, double yaw, double speed) {
    rig_do(
        r,
        "{'command': 'entity.move', 'entityId': 'Car', 'x': %f, 'z': %f, 'yaw': %f, 'speed': %f}",
        x, z, yaw, speed);
}

/* Returns how many times the car hit a wall. */
static size_t throw_about(rig *r, const drawn *walls, uint64_t *stream) {
    const camber_track *track = camber_scene_about(camber_world_scene(r->world)).track;
    double along = random_between(stream, 5, camber_track_length(track) - 5);
    double yaw = random_between(stream, -3.2, 3.2), speed = random_between(stream, 5, 60);
    rig_do(r,
           "{'command': 'entity.move', 'entityId': 'Car', 'along': %f, 'across': 0, 'yaw': %f, "
           "'speed': %f}",
           along, yaw, speed);
    rig_drive(r, 1, 0, random_between(stream, -0.4, 0.4));
    size_t hits = 0;
    for (int tick = 0; tick < 100; tick++) {
        camber_entity before = rig_entity(r, "Car");
        rig_forget(r);
        rig_run(r, 1);
        camber_entity car = rig_entity(r, "Car");
        ck_assert_double_lt(hypot(car.x - before.x, car.z - before.z), before.speed / 60 + 0.3);
        ck_assert_double_gt(gap_to(walls, car, true), -0.1);
        if (rig_events(r, "car.contact") && ++hits)
            ck_assert_double_lt(gap_to(walls, car, false), 0.4); /* corners are 0.5 m apart */
    }
    return hits;
}

static void assert_stopped_by_what_is_drawn(const char *scene) {
    RIG(r, 1, "%s", scene);
    drawn walls = drawn_walls(&r);
    uint64_t stream = 1;
    size_t hits = 0;
    for (int i = 0; i < 30; i++)
        hits += throw_about(&r, &walls, &stream);
    ck_assert_uint_gt(hits, 15);
    free(walls.corners);
}

TEST(what_stops_a_car_is_what_is_drawn_where_legs_part) {
    assert_stopped_by_what_is_drawn(COURSE(WEDGE, "'TrackSurface': {}"));
}

TEST(what_stops_a_car_is_what_is_drawn_at_a_crossing) {
    assert_stopped_by_what_is_drawn(COURSE(EIGHT(0), "'TrackSurface': {}"));
    assert_stopped_by_what_is_drawn(COURSE(EIGHT(0), EDGE_WALLS));
}

TEST(what_stops_a_car_is_what_is_drawn_on_a_tight_generated_track) {
    assert_stopped_by_what_is_drawn(COURSE("{'generate': {'seed': 3, 'length': 300, 'width': 8, "
                                           "'clearance': 3, 'hills': 0, 'banking': 0}}",
                                           "'TrackSurface': {}"));
}

TEST(a_car_crosses_a_hairpin_where_no_wall_is_drawn_and_meets_the_far_one) {
    RIG(r, 1, HAIRPIN);
    throw_car(&r, 0, -60, 1.570796, 10);
    rig_drive(&r, 0.5, 0, 0);
    ck_assert_double_eq_tol(number_at(rig_await(&r, "car.contact", 600), "x"), 17 + 3 + 7, 0.2);
    ck_assert_double_eq_tol(fabs(rig_entity(&r, "Car").across), 10 - 2, 0.2);
    ck_assert_double_gt(rig_entity(&r, "Car").along, 190);
}

TEST(a_racer_that_cuts_across_a_hairpin_is_put_back) {
    RIG(r, 1, COURSE(HAIRPIN_POINTS(0), "'TrackSurface': {}, 'Race': {'countdownSeconds': 0}"));
    throw_car(&r, 0, -60, 1.570796, 10);
    rig_drive(&r, 0.5, 0, 0);
    rig_await(&r, "car.reset", 600);
    camber_standing standing;
    camber_world_standing(r.world, 0, &standing);
    ck_assert(standing.distance < 60 && !rig_events(&r, "car.contact"));
}

TEST(a_car_drops_to_a_lower_leg_and_never_jumps_to_a_higher) {
    RIG(r, 1, COURSE(HAIRPIN_POINTS(6), "'TrackSurface': {}"));
    rig_drive(&r, 0.5, 0, 0);
    throw_car(&r, 0, -60, 1.570796, 10);
    rig_run(&r, 90);
    ck_assert(rig_entity(&r, "Car").x > 14 && rig_entity(&r, "Car").y < 1);
    throw_car(&r, 17, -60, -1.570796, 8);
    rig_await(&r, "car.landed", 300);
    ck_assert_double_eq_tol(rig_entity(&r, "Car").y, 0.5, 0.1);
}

TEST(bots_get_over_a_crossing_or_a_bridge_between_walls) {
    const char *scenes[] = {COURSE(EIGHT(0), EDGE_WALLS ", 'Race': {'laps': 1}"),
                            COURSE(EIGHT(6), "'TrackSurface': {}, 'Race': {'laps': 1}")};
    for (int i = 0; i < 2; i++) {
        RIG(r, 1, "%s", scenes[i]);
        r.bot_count = 1;
        rig_await(&r, "race.finished", 4000);
        ck_assert_uint_eq(rig_events(&r, "car.reset"), 0);
    }
}

TEST(a_wall_stops_a_car_from_behind_too) {
    RIG(r, 1, HAIRPIN);
    throw_car(&r, -20, -75, 1.570796, 30);
    rig_await(&r, "car.contact", 60);
    ck_assert_double_eq_tol(rig_entity(&r, "Car").x, -3 - 7.6 - 2, 0.2);
}

TEST(no_speed_takes_a_car_through_a_wall_or_an_end) {
    RIG(r, 1, COURSE(FUNNEL, EDGE_WALLS));
    for (int turn = 0; turn < 64; turn++) {
        throw_car(&r, 0, 20, turn * 0.1, 1000);
        for (int tick = 0; tick < 10; tick++)
            rig_run(&r, 1);
        camber_entity car = rig_entity(&r, "Car");
        ck_assert(fabs(car.x) < 15 && car.z > 0 && car.z < 90);
    }
}

TEST(a_wall_that_narrows_the_lane_turns_a_car_as_it_lies) {
    RIG(r, 1, COURSE(FUNNEL, EDGE_WALLS));
    throw_car(&r, 10, 35, 0, 20);
    double closing = number_at(rig_await(&r, "car.contact", 60), "speed");
    ck_assert_double_eq_tol(closing, 20 * sqrt(0.5), 1.5); /* 12 m in, over 12 m, less some drag */
}

TEST(an_open_end_stops_the_nose_at_a_row_of_posts) {
    RIG(r, 1, COURSE("{'points': [" POINT(0, 0, 0) "," POINT(0, 0, 50) "]}", "'Rules': {}"));
    rig_drive(&r, 1, 0, 0);
    rig_run(&r, 600);
    ck_assert_double_eq_tol(rig_entity(&r, "Car").z, 48, 0.05);
    drawn walls = drawn_walls(&r);
    ck_assert_uint_eq(walls.count, 26); /* every half metre of 6, at each end */
    ck_assert_double_eq_tol(gap_to(&walls, rig_entity(&r, "Car"), true), 0, 0.05);
    free(walls.corners);
}
