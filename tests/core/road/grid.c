#include "tests/core/rig.h"

#include <stdio.h>
#include <stdlib.h>

#define PI 3.141592653589793

static const char *ring(double radius, double width) {
    static char track[2048];
    int used = snprintf(track, sizeof track, "'Track': {'closed': true, 'points': [");
    for (int i = 0; i < 16; i++)
        used += snprintf(track + used, sizeof track - (size_t)used,
                         "{'x': %f, 'z': %f, 'width': %g}%s", radius * cos(i * PI / 8),
                         radius * sin(i * PI / 8), width, i < 15 ? "," : "]}");
    return track;
}

#define ON_TRACK(more) "{" CAR ", 'Course': {'components': {'Race': {}, %s}}" more "}"
#define STRAIGHT(length) "'Track': {'points': [{'x': 0, 'z': 0}, {'x': 0, 'z': " #length "}]}"
#define BLOCK(id, x, z, half_width)                                                                \
    ", '" id "': {'components': {'Obstacle': {'center': [" #x ", " #z                              \
    "], 'halfWidth': " #half_width "}}}"
#define OIL(z, half_width)                                                                         \
    ", 'Oil': {'components': {'MeshPrimitive': {'position': [0, 0, " #z "]}, 'SurfacePatch': "     \
    "{'halfWidth': " #half_width ", 'halfDepth': 10}}}"

/* Whether any point of a fine net over `a` lies in `b`, both cars of one size. */
static bool overlap(camber_entity a, camber_entity b, double width, double depth) {
    for (int i = 0; i < 21 * 21; i++) {
        int column = i % 21, row = i / 21;
        double side = (column / 20.0 - 0.5) * width, ahead = (row / 20.0 - 0.5) * depth;
        double x = a.x + side * cos(a.yaw) + ahead * sin(a.yaw) - b.x;
        double z = a.z - side * sin(a.yaw) + ahead * cos(a.yaw) - b.z;
        if (fabs(x * cos(b.yaw) - z * sin(b.yaw)) < width / 2 &&
            fabs(x * sin(b.yaw) + z * cos(b.yaw)) < depth / 2)
            return true;
    }
    return false;
}

static void assert_apart(const camber_world *world, double width, double depth) {
    camber_entity a, b;
    for (uint32_t i = 0; camber_world_next(world, CAMBER_ROLE_CAR, &i, &a);)
        for (uint32_t k = i; camber_world_next(world, CAMBER_ROLE_CAR, &k, &b);)
            ck_assert_msg(!overlap(a, b, width, depth), "%s is in %s", a.id, b.id);
}

/* How many seats the refusal of 128 says there is room for, once that has proved exact. */
static uint32_t room_in(camber_scene *scene) {
    camber_error error;
    ck_assert(!camber_world_create(scene, &(camber_world_options){.seats = 128}, &error));
    ck_assert_int_eq(error.status, CAMBER_LIMIT);
    assert_contains(error.message, "the grid has room for ");
    uint32_t fit = (uint32_t)strtoul(error.message + strlen("the grid has room for "), NULL, 10);
    camber_world *world = camber_world_create(scene, &(camber_world_options){.seats = fit}, NULL);
    ck_assert(world &&
              !camber_world_create(scene, &(camber_world_options){.seats = fit + 1}, NULL));
    assert_apart(world, 1.8, 4);
    camber_world_destroy(world);
    camber_scene_release(scene);
    return fit;
}

TEST(a_short_loop_says_how_many_fit) {
    ck_assert_uint_eq(room_in(fixture_scene(ON_TRACK(""), ring(10, 5))), 8); /* 62.8 m by 8 */
}

TEST(a_short_open_track_keeps_room_for_its_race) {
    /* The line is 5 m along, and 4 m more for each further car, and 3.7 m must lie past it. */
    ck_assert_uint_eq(room_in(fixture_scene(ON_TRACK(""), STRAIGHT(40))), 8);
}

TEST(places_inside_a_tight_bend_are_passed_over) {
    for (int radius = 5; radius < 20; radius++)
        room_in(fixture_scene(ON_TRACK(""), ring(radius, 16)));
}

TEST(long_cars_keep_apart_where_the_lane_narrows) {
    RIG(r, 8,
        "{'Car': {'tags': ['player'], 'components': {'CarDrive': {}, 'MeshPrimitive': {'width': 2, "
        "'depth': 10}}}, "
        "'Course': {'components': {'Track': {'points': [{'x': 0, 'z': 0}, {'x': 0, 'z': 10, "
        "'width': 3}, {'x': 0, 'z': 300, 'width': 3}]}}}}");
    assert_apart(r.world, 2, 10);
}

TEST(the_grid_has_room_for_the_largest_class) {
    const char *tracks[] = {ring(60, 12), STRAIGHT(300), "'Rules': {}"};
    for (size_t i = 0; i < 3; i++) {
        RIG(r, 6,
            ON_TRACK(", 'Bus': {'tags': ['class'], 'components': {'MeshPrimitive': {'width': 3, "
                     "'depth': 16}}}"),
            tracks[i]);
        for (uint32_t seat = 0; seat < 6; seat++)
            camber_frame_add_seat_as(&r.frame, camber_world_seat_id(r.world, seat), "Bus", NULL);
        rig_run(&r, 1);
        ck_assert_uint_eq(rig_events(&r, "seat.taken"), 6);
        assert_apart(r.world, 3, 16);
    }
}

TEST(an_obstacle_on_the_grid_is_passed_over) {
    RIG(r, 4, ON_TRACK(BLOCK("Block", 0, 7, 6)), STRAIGHT(200));
    for (uint32_t seat = 0; seat < 4; seat++)
        ck_assert_double_ge(fabs(rig_entity(&r, camber_world_seat_id(r.world, seat)).z - 7), 3);
}

TEST(of_two_seats_in_one_place_the_second_stands_behind) {
    RIG(r, 3, "{" CAR ", 'Twin': " SEAT_AT(1, 1, "") ", 'Beside': " SEAT_AT(-1.8, 0, "") "}");
    assert_near(rig_entity(&r, "Car").z, 0);
    assert_near(rig_entity(&r, "Beside").x, -1.8);
    assert_near(rig_entity(&r, "Twin").z, -8);
}

TEST(a_seat_whose_place_is_blocked_starts_elsewhere_or_not_at_all) {
    RIG(r, 2, ON_TRACK(""), STRAIGHT(100));
    camber_entity own = rig_entity(&r, "Car#2");
    rig_do(&r, "{'command': 'seat.leave', 'entityId': 'Car#2'}");
    rig_move(&r, "Car", own.x, own.z);
    rig_do(&r, "{'command': 'seat.take', 'entityId': 'Car#2'}");
    assert_apart(r.world, 1.8, 4);
    rig_do(&r, "{'command': 'seat.leave', 'entityId': 'Car#2'}");
    rig_do(&r, "{'command': 'entity.add', 'entityId': 'Slab', 'components': {'Obstacle': "
               "{'center': [0, 50], 'halfWidth': 20, 'halfDepth': 60}}}");
    rig_do(&r, "{'command': 'seat.take', 'entityId': 'Car#2'}");
    assert_contains(text_at(rig_event(&r, "command.refused", 0), "reason"), "no clear road");
    ck_assert(!rig_has(&r, "Car#2"));
}

TEST(joining_a_race_7_s_late_is_from_the_grid_and_7_s_down) {
    const char *roads[] = {ring(150, 12), STRAIGHT(900),
                           "'RoadTreadmill': {'scrollSpeed': 0, 'player': 'Car'}"};
    for (size_t i = 0; i < 3; i++) {
        RIG(prompt, 2, ON_TRACK(""), roads[i]);
        RIG(late, 2, ON_TRACK(""), roads[i]);
        rig_do(&prompt, "{'command': 'seat.leave', 'entityId': 'Car'}");
        rig_do(&late, "{'command': 'seat.leave', 'entityId': 'Car#2'}");
        late.bot_count = 1;
        rig_run(&prompt, 179);
        rig_run(&late, 179 + 7 * 60);
        prompt.frame.inputs[1] = late.frame.inputs[1] = camber_input_of(1, 0, 0);
        fixture_command(&late.frame, "{'command': 'seat.take', 'entityId': 'Car#2'}");
        rig_run(&prompt, 90);
        rig_run(&late, 90);
        camber_standing on_time, behind;
        ck_assert(camber_world_standing(prompt.world, 1, &on_time));
        ck_assert(camber_world_standing(late.world, 1, &behind));
        ck_assert_double_gt(behind.distance, 0);
        assert_near(behind.distance, on_time.distance);
    }
}

static camber_entity put_back_from(rig *r, double z) {
    rig_move(r, "Car", 0, z);
    rig_do(r, "{'command': 'car.reset', 'entityId': 'Car'}");
    return rig_entity(r, "Car");
}

TEST(a_car_is_put_back_beside_oil_or_well_before_it) {
    RIG(narrow, 1, ON_TRACK(OIL(100, 2)), STRAIGHT(300));
    camber_entity car = put_back_from(&narrow, 100);
    ck_assert(fabs(car.x) > 2.9 && fabs(car.x) < 5.1 && fabs(car.z - 100) < 1e-6);
    RIG(wide, 1, ON_TRACK(OIL(100, 6)), STRAIGHT(300));
    car = put_back_from(&wide, 100);
    ck_assert(car.z + 2 < 90 - 15 && car.z > 60);
}

TEST(a_car_is_put_back_with_a_clear_run_past_a_block) {
    RIG(r, 1, ON_TRACK(BLOCK("Block", 0, 105, 2)), STRAIGHT(300));
    rig_run(&r, 180);
    put_back_from(&r, 100);
    rig_drive(&r, 1, 0, 0);
    rig_run(&r, 120);
    ck_assert(rig_entity(&r, "Car").z > 110 && !rig_events(&r, "car.contact"));
}

TEST(no_ground_is_gained_to_get_off_oil) {
    RIG(r, 1, ON_TRACK(OIL(10, 6)), STRAIGHT(300));
    assert_near(put_back_from(&r, 15).z, 15);
}

TEST(a_race_ends_at_the_line_that_it_tells_of) {
    const char *scenes[] = {
        "sled",
        "{" CAR ", 'C': {'components': {'Race': {'distance': 70}, " STRAIGHT(200) "}}}",
        "{" CAR ", 'C': {'components': {'Race': {'distance': 999}, " STRAIGHT(60) "}}}",
        "{" CAR ", 'C': {'components': {'Race': {'distance': 700}, 'Track': {'generate': "
        "{'length': 500}}}}}",
        "{'Car': " SEAT_AT(0, 30, "") ", 'C': {'components': {'Race': {'distance': 90}}}}",
        "{'Car': " SEAT_AT(0, 0, "'holdZ': true") ", 'C': {'components': {'Race': {'distance': "
                                                  "90}, 'RoadTreadmill': {}}}}"};
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        RIG(r, 1, "%s", scenes[i]);
        r.bot_count = 1;
        rig_await(&r, "race.finished", 20000);
        camber_race race;
        camber_world_race(r.world, &race);
        double past = rig_entity(&r, camber_world_seat_id(r.world, 0)).along - race.finish_along;
        ck_assert_msg(past > -1e-6 && past < 0.7, "scene %zu ends %g m past its line", i, past);
    }
}
