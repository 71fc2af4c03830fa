#include "core/math/random.h"
#include "core/math/real.h"
#include "tests/core/rig.h"

#include <stdio.h>

#define FREE "'maxSpeed': 1000, 'drag': 0"
#define RATE "'World': {'components': {'Rules': {'tickRate': %d}}}"
#define CONTACT "car.contact"

TEST(nothing_tunnels_at_120_metres_a_second) {
    for (int rate = 10; rate <= 60; rate += 50) {
        for (int phase = 0; phase < 12; phase++) {
            RIG(r, 2,
                "{'Car': " SEAT_AT(
                    0, 0, FREE) "," RATE ", 'Fence': {'components': {'Obstacle': {'halfWidth': 9, "
                                "'halfDepth': 0.01, 'center': [100, 50]}}}}",
                rate);
            rig_launch(&r, "Car", 0, phase * 1.01, 0, 120);
            rig_launch(&r, "Car#2", 0, 90, acos(-1), 120);
            assert_near(number_at(rig_await(&r, CONTACT, rate), "speed"), 240);
            ck_assert_double_le(rig_entity(&r, "Car").z + 4 - 1e-9, rig_entity(&r, "Car#2").z);
            rig_launch(&r, "Car", 100, phase * 1.01, 0, 120);
            ck_assert_str_eq(text_at(rig_await(&r, CONTACT, rate), "otherEntityId"), "Fence");
            ck_assert_double_le(rig_entity(&r, "Car").z, 48);
        }
    }
}

/* A car is an even slab: its inertia is its mass times (width² + depth²) / 12. */
static double energy_of(const camber_entity *car, double mass) {
    return mass *
           (car->speed * car->speed + (1.8 * 1.8 + 4 * 4) / 12 * car->yaw_rate * car->yaw_rate) / 2;
}

/* Sends cars of seeded masses at the origin from all sides. */
static void start_melee(rig *r, uint64_t *stream, double *masses, double top_speed) {
    uint32_t seats = camber_world_seats(r->world);
    for (uint32_t seat = 0; seat < seats; seat++) {
        const char *id = camber_world_seat_id(r->world, seat);
        double bearing = (seat + random_unit(stream) / 4) * REAL_TAU / seats;
        masses[seat] = 200 * pow(100, random_unit(stream));
        fixture_command(&r->frame,
                        "{'command': 'set', 'entityId': '%s', 'component': 'CarDrive', 'props': "
                        "{'mass': %.17g}}",
                        id, masses[seat]);
        rig_launch(r, id, -20 * sin(bearing), -20 * cos(bearing), bearing + 0.05,
                   random_between(stream, top_speed / 2, top_speed));
    }
}

TEST(collisions_conserve_momentum_and_never_gain_energy) {
    enum { CARS = 6 };
    uint64_t stream = 9;
    size_t contacts = 0;
    for (int round = 0; round < 40; round++) {
        RIG(r, CARS, "{'Car': " SEAT_AT(0, 0, FREE ", 'grip': 0, 'steerRate': 0, 'bounce': %g") "}",
            round % 5 / 4.0);
        double masses[CARS], first[2], before = INFINITY;
        start_melee(&r, &stream, masses, 60);
        for (int look = 0; look < 30; look++) {
            double energy = 0, momentum[2] = {0};
            camber_entity car;
            rig_run(&r, 3);
            for (uint32_t at = 0; camber_world_next(r.world, CAMBER_ROLE_CAR, &at, &car);) {
                energy += energy_of(&car, masses[car.seat]);
                momentum[0] += masses[car.seat] * car.vx;
                momentum[1] += masses[car.seat] * car.vz;
            }
            if (!look)
                memcpy(first, momentum, sizeof first);
            ck_assert_double_le(hypot(momentum[0] - first[0], momentum[1] - first[1]), 1e-3);
            ck_assert_double_le(energy, before * (1 + 1e-12));
            before = energy;
        }
        contacts += rig_events(&r, CONTACT);
    }
    ck_assert_uint_gt(contacts, 100);
}

TEST(a_pile_up_comes_to_rest_and_stays_there) {
    enum { CARS = 12 };
    uint64_t stream = 3;
    for (int round = 0; round < 12; round++) {
        RIG(r, CARS,
            "{'Car': " SEAT_AT(
                0, 0, "'drag': 1") "," RATE
                                   ", 'Post': {'components': {'Obstacle': {'center': [0, 0]}}}}",
            round % 2 ? 60 : 20);
        double masses[CARS];
        camber_entity rested[CARS];
        start_melee(&r, &stream, masses, 40);
        for (int tick = 0; tick < 90; tick++)
            rig_run(&r, 1);
        for (uint32_t seat = 0; seat < CARS; seat++)
            r.frame.inputs[seat] = camber_input_of(0, 1, 0);
        rig_run(&r, 300);
        ck_assert_uint_gt(rig_events(&r, CONTACT), 5);
        for (uint32_t seat = 0; seat < CARS; seat++)
            rested[seat] = rig_entity(&r, camber_world_seat_id(r.world, seat));
        rig_run(&r, 60);
        for (const camber_entity *was = rested; was < rested + CARS; was++) {
            camber_entity now = rig_entity(&r, was->id);
            ck_assert_msg(now.x == was->x && now.z == was->z && now.yaw == was->yaw &&
                              now.speed == 0,
                          "%s moves by %g, %g and turns by %g", now.id, now.x - was->x,
                          now.z - was->z, now.yaw - was->yaw);
        }
    }
}

TEST(a_truck_cannot_crush_a_kart_through_a_fence) {
    RIG(r, 1,
        "{'Car': " SEAT_AT(0, 0, FREE ", 'mass': 40000") ", 'Kart': {'components': {" BOX_AT(
            0, 47.9) ", 'CarDrive': {'mass': 150}}}, 'Fence': {'components': {'Obstacle': "
                     "{'halfWidth': 50, 'halfDepth': 0.01, 'center': [0, 50]}}}}");
    rig_launch(&r, "Car", 0, 0, 0, 60);
    rig_drive(&r, 1, 0, 0);
    for (int tick = 0; tick < 240; tick++) {
        rig_run(&r, 1);
        ck_assert_double_le(rig_entity(&r, "Kart").z, 48.01);
        ck_assert_double_le(rig_entity(&r, "Car").z, 44.02);
    }
}

TEST(no_car_squeezes_through_a_gap_that_is_narrower_than_it) {
    for (int round = 0; round < 40; round++) {
        double slant = round % 2 * 0.1, half_gap = 0.85 - round % 4 * 0.04;
        double x = half_gap + cos(slant) + 6 * sin(slant);
        RIG(r, 1,
            "{" CAR ", 'A': {'components': {'MeshPrimitive': {'rotation': %g}, 'Obstacle': "
            "{'halfDepth': 6, 'center': [%g, 30]}}}, 'B': {'components': {'MeshPrimitive': "
            "{'rotation': %g}, 'Obstacle': {'halfDepth': 6, 'center': [%g, 30]}}}}",
            slant, -x, -slant, x);
        rig_launch(&r, "Car", round * 0.004, 0, 0, round * 0.75);
        rig_drive(&r, 1, 0, round % 3 ? 0 : 0.01);
        for (int tick = 0; tick < 400; tick++) {
            rig_run(&r, 1);
            camber_entity car = rig_entity(&r, "Car");
            ck_assert_msg(car.z < 36 || fabs(car.x) > 2, "round %d", round);
        }
    }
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
    rig_launch(&r, "Car#2", 2.5, 0, 0, 0);
    rig_run(&r, 1);
    ck_assert_uint_eq(rig_events(&r, CONTACT), 0);
    rig_launch(&r, "Car#2", 2.5, 0, acos(0), 0);
    rig_run(&r, 1);
    camber_value met = rig_event(&r, CONTACT, 0);
    ck_assert(number_at(met, "speed") == 0 && number_at(met, "impulse") == 0);
    assert_near(rig_entity(&r, "Car#2").x - rig_entity(&r, "Car").x, 2.9);
}

TEST(a_wall_verge_keeps_the_car_on_the_road_and_lets_it_slide_along) {
    RIG(r, 1,
        "{" CAR
        ", 'Road': {'components': {'RoadTreadmill': {'scrollSpeed': 0, 'verge': 'wall'}}}}");
    rig_launch(&r, "Car", 0, 0, 0.3, 30);
    rig_drive(&r, 1, 0, 0);
    ck_assert_str_eq(text_at(rig_await(&r, CONTACT, 60), "otherEntityId"), "Road");
    rig_run(&r, 30);
    ck_assert(rig_entity(&r, "Car").x <= 4.1 && rig_entity(&r, "Car").vz > 20);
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
        rig_launch(&r, camber_world_seat_id(r.world, seat), 0, 4.5 * seat, 0, seat ? 0 : 120);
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
            i < count ? "'CarDrive': {}"
                      : "'Obstacle': {'center': [0, 0], 'halfWidth': 900, 'halfDepth': 900}";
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
