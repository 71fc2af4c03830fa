#include "core/math/random.h"
#include "tests/core/rig.h"

#include <stdio.h>

#define FREE "'maxSpeed': 200, 'drag': 0"
#define RATE "'World': {'components': {'Rules': {'tickRate': %d}}}"
#define CONTACT "car.contact"

static void launch(rig *r, const char *id, double x, double z, double yaw, double speed) {
    fixture_command(&r->frame,
                    "{'command': 'entity.move', 'entityId': '%s', 'x': %.17g, 'z': %.17g, 'yaw': "
                    "%.17g, 'speed': %.17g}",
                    id, x, z, yaw, speed);
}

TEST(nothing_tunnels_at_120_metres_a_second) {
    for (int rate = 10; rate <= 60; rate += 50) {
        for (int phase = 0; phase < 12; phase++) {
            RIG(r, 2,
                "{'Car': " SEAT_AT(
                    0, 0, FREE) "," RATE ", 'Fence': {'components': {'Obstacle': {'halfWidth': 9, "
                                "'halfDepth': 0.01, 'center': [100, 50]}}}}",
                rate);
            launch(&r, "Car", 0, phase * 1.01, 0, 120);
            launch(&r, "Car#2", 0, 90, acos(-1), 120);
            assert_near(number_at(rig_await(&r, CONTACT, rate), "speed"), 240);
            ck_assert_double_le(rig_entity(&r, "Car").z + 4 - 1e-9, rig_entity(&r, "Car#2").z);
            launch(&r, "Car", 100, phase * 1.01, 0, 120);
            ck_assert_str_eq(text_at(rig_await(&r, CONTACT, rate), "otherEntityId"), "Fence");
            ck_assert_double_le(rig_entity(&r, "Car").z, 48);
        }
    }
}

TEST(collisions_never_gain_energy) {
    uint64_t stream = 9;
    size_t contacts = 0;
    for (int round = 0; round < 40; round++) {
        RIG(r, 6,
            "{'Car': " SEAT_AT(0, 0,
                               FREE) ", 'Post': {'components': {'Obstacle': {}}}, 'Road': "
                                     "{'components': {'RoadTreadmill': {'scrollSpeed': 0, "
                                     "'laneWidth': 60, 'verge': 'wall', 'curveAmplitude': 5}}}}");
        double before = 0;
        for (uint32_t seat = 0; seat < 6; seat++) {
            double bearing = seat + random_unit(&stream) / 2,
                   speed = random_between(&stream, 5, 60);
            launch(&r, camber_world_seat_id(r.world, seat), -20 * sin(bearing), -20 * cos(bearing),
                   bearing + 0.2, speed);
            before += speed * speed;
        }
        for (int look = 0; look < 30; look++) {
            double energy = 0;
            camber_entity car;
            rig_run(&r, 3);
            for (uint32_t at = 0; camber_world_next(r.world, CAMBER_ROLE_CAR, &at, &car);)
                energy += car.speed * car.speed;
            ck_assert_double_le(energy, before + 1e-9);
            before = energy;
        }
        contacts += rig_events(&r, CONTACT);
    }
    ck_assert_uint_gt(contacts, 100);
}

TEST(pushing_on_is_one_touch_and_coming_back_is_another) {
    RIG(r, 1, "{" CAR ", 'Block': {'components': {'Obstacle': {'center': [0, 4]}}}}");
    for (size_t touches = 1; touches <= 2; touches++) {
        rig_drive(&r, 1, 0, 0);
        rig_run(&r, 300);
        ck_assert_uint_eq(rig_events(&r, CONTACT), touches);
        ck_assert_double_eq_tol(rig_entity(&r, "Car").z, 1, 0.01);
        rig_drive(&r, -1, 0, 0);
        rig_run(&r, 15);
    }
}

TEST(boxes_are_oriented) {
    RIG(r, 2, "{" CAR "}");
    launch(&r, "Car#2", 2.5, 0, 0, 0);
    rig_run(&r, 1);
    ck_assert_uint_eq(rig_events(&r, CONTACT), 0);
    launch(&r, "Car#2", 2.5, 0, acos(0), 0);
    rig_run(&r, 1);
    ck_assert_str_eq(
        fixture_text(rig_event(&r, CONTACT, 0)),
        "{'type':'car.contact','tick':2,'entityId':'Car','otherEntityId':'Car#2','speed':0}");
    assert_near(rig_entity(&r, "Car#2").x - rig_entity(&r, "Car").x, 2.9);
}

TEST(a_wall_verge_keeps_the_car_on_the_road_and_lets_it_slide_along) {
    RIG(r, 1,
        "{" CAR
        ", 'Road': {'components': {'RoadTreadmill': {'scrollSpeed': 0, 'verge': 'wall'}}}}");
    launch(&r, "Car", 0, 0, 0.3, 30);
    rig_drive(&r, 1, 0, 0);
    ck_assert_str_eq(text_at(rig_await(&r, CONTACT, 60), "otherEntityId"), "Road");
    rig_run(&r, 30);
    ck_assert(rig_entity(&r, "Car").x <= 4.1 && rig_entity(&r, "Car").vz > 25);
}

TEST(a_hold_z_car_is_never_pushed_along_the_road) {
    RIG(r, 1, "classic");
    rig_await(&r, CONTACT, 7200);
    rig_run(&r, 600);
    ck_assert_double_eq(rig_entity(&r, "Car").z, 0);
}

TEST(a_car_that_is_shunted_does_not_pass_through_the_next) {
    RIG(r, 4, "{'Car': " SEAT_AT(0, 0, FREE) "," RATE "}", 10);
    for (uint32_t seat = 0; seat < 4; seat++)
        launch(&r, camber_world_seat_id(r.world, seat), 0, 4.5 * seat, 0, seat ? 0 : 120);
    for (int tick = 0; tick < 10; tick++) {
        rig_run(&r, 1);
        for (uint32_t seat = 1; seat < 4; seat++)
            ck_assert_double_gt(rig_entity(&r, camber_world_seat_id(r.world, seat)).z,
                                rig_entity(&r, camber_world_seat_id(r.world, seat - 1)).z + 3);
        ck_assert(tick || rig_events(&r, CONTACT) <= 6);
    }
}

/* The contacts that the first tick announces, when `count` cars and blocks start at one spot. */
static void count_pile(uint32_t rules, int count, size_t *with_cars, size_t *with_blocks) {
    camber_buffer document = {0};
    size_t map = camber_open_map(&document, NULL);
    for (int i = 0; i < 2 * count; i++) {
        char id[16];
        snprintf(id, sizeof id, "%c%d", i < count ? 'C' : 'B', i);
        const char *part =
            i < count ? "'CarDrive': {}" : "'Obstacle': {'halfWidth': 900, 'halfDepth': 900}";
        camber_put(&document, id, fixture_value("{'components': {%s}}", part));
    }
    camber_put(&document, "World", fixture_value("{'components': {'Rules': {'reserve': 8192}}}"));
    camber_close(&document, map);
    camber_scene *scene =
        camber_scene_load(camber_value_in(&document), &(camber_load_options){.rules = rules}, NULL);
    __attribute__((cleanup(rig_free))) rig r = {.world = camber_world_create(scene, NULL, NULL)};
    camber_scene_release(scene);
    camber_buffer_free(&document);
    rig_run(&r, 1);
    *with_cars = *with_blocks = 0;
    for (size_t at = 0; at < r.events.size;) {
        camber_value event = {r.events.data + at};
        ++*(text_at(event, "otherEntityId")[0] == 'C' ? with_cars : with_blocks);
        at += camber_value_size(event);
    }
}

TEST(a_car_in_a_pile_meets_32_cars_and_32_obstacles_in_a_tick_except_under_rules_1) {
    enum { CARS = 200 };
    size_t with_cars, with_blocks;
    count_pile(2, CARS, &with_cars, &with_blocks);
    ck_assert(with_cars > CARS / 2 && with_cars <= CARS * 32 / 2);
    ck_assert(with_blocks >= CARS && with_blocks <= CARS * 32);
    count_pile(1, CARS, &with_cars, &with_blocks);
    ck_assert_uint_gt(with_cars, CARS * 32 / 2);
}
