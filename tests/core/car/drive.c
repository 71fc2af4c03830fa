#include "tests/core/rig.h"

#define DRIVEN(props) "{'Car': " SEAT_AT(0, 0, props) "}"
#define OILED                                                                                      \
    "{" CAR ", 'Slick': {'components': {'MeshPrimitive': {}, 'SurfacePatch': {'halfWidth': 1e4, "  \
    "'halfDepth': 1e4}}}}"

static double course_of(camber_entity car) {
    return atan2(car.vx, car.vz);
}

TEST(inputs_are_clamped_and_rounded_and_the_ends_stay_exact) {
    camber_input high = camber_input_of(7, 1, 1), low = camber_input_of(-1, -3, NAN),
                 half = camber_input_of(0.5, 0.2, -0.25);
    ck_assert(high.throttle == 127 && high.brake == 255 && high.steer == 127);
    ck_assert(low.throttle == -127 && low.brake == 0 && low.steer == 0);
    ck_assert(half.throttle == 64 && half.brake == 51 && half.steer == -32);
}

TEST(full_throttle_reaches_max_speed_and_holds_it) {
    RIG(r, 1, DRIVEN(""));
    rig_drive(&r, 1, 0, 0);
    rig_run(&r, 60);
    assert_near(rig_entity(&r, "Car").speed, 14);
    rig_run(&r, 600);
    ck_assert_double_eq(rig_entity(&r, "Car").speed, 30);
    ck_assert_double_eq(rig_entity(&r, "Car").x, 0);
}

TEST(drag_slows_a_coasting_car_and_brakes_stop_it) {
    RIG(r, 1, DRIVEN(""));
    rig_do(&r, "{'command': 'entity.move', 'entityId': 'Car', 'speed': 30}");
    rig_run(&r, 119);
    ck_assert_double_eq_tol(rig_entity(&r, "Car").speed, 30 * exp(-0.5), 0.05);
    rig_drive(&r, 0, 1, 0);
    rig_run(&r, 40);
    ck_assert_double_eq(rig_entity(&r, "Car").speed, 0);
}

TEST(a_lowered_cap_slows_the_car_smoothly) {
    RIG(r, 1, DRIVEN(""));
    rig_drive(&r, 1, 0, 0);
    rig_run(&r, 200);
    rig_do(&r, "{'command': 'set', 'entityId': 'Car', 'component': 'CarDrive', 'props': "
               "{'maxSpeed': 10}}");
    ck_assert(rig_entity(&r, "Car").speed > 29.5 && rig_entity(&r, "Car").speed < 30);
    rig_run(&r, 200);
    ck_assert_double_eq(rig_entity(&r, "Car").speed, 10);
}

TEST(negative_throttle_reverses_and_a_standing_car_cannot_turn) {
    RIG(r, 1, DRIVEN(""));
    rig_drive(&r, 0, 0, 1);
    rig_run(&r, 30);
    ck_assert_double_eq(rig_entity(&r, "Car").yaw, 0);
    rig_drive(&r, -1, 0, 0);
    rig_run(&r, 200);
    assert_near(rig_entity(&r, "Car").vz, -12);
}

TEST(right_is_plus_x_when_left_handed_and_minus_x_when_right_handed) {
    const char *hands[] = {"left", "right"};
    for (int i = 0; i < 2; i++) {
        RIG(r, 1, "{" CAR ", 'World': {'components': {'Rules': {'handedness': '%s'}}}}", hands[i]);
        rig_drive(&r, 1, 0, 0.5);
        rig_run(&r, 60);
        ck_assert_double_gt(rig_entity(&r, "Car").x * (i ? -1 : 1), 1);
        ck_assert_double_gt(rig_entity(&r, "Car").across, 1);
    }
}

TEST(oil_makes_the_car_slide_with_its_speed_kept) {
    RIG(r, 1, OILED);
    rig_drive(&r, 1, 0, 0);
    rig_run(&r, 200);
    rig_drive(&r, 1, 0, 1);
    rig_run(&r, 60);
    camber_entity car = rig_entity(&r, "Car");
    assert_near(car.speed, 30);
    ck_assert(course_of(car) < 0.11 && car.yaw > 0.5);
}

TEST(a_car_10000_km_out_drives_as_it_does_at_the_origin) {
    RIG(near, 1, DRIVEN(""));
    RIG(far, 1, "{'Car': " SEAT_AT(-1e7, 1e7, "") "}");
    for (int i = 0; i < 60; i++) {
        near.frame.inputs[0] = far.frame.inputs[0] =
            camber_input_of(sin(i) + 0.6, i % 7 == 0, cos(i * 1.7));
        rig_run(&near, 30);
        rig_run(&far, 30);
    }
    camber_entity a = rig_entity(&near, "Car"), b = rig_entity(&far, "Car");
    ck_assert(a.vx == b.vx && a.vz == b.vz && a.yaw == b.yaw && hypot(a.x, a.z) > 10);
    ck_assert_double_eq_tol(b.x + 1e7, a.x, 1e-6);
    ck_assert_double_eq_tol(b.z - 1e7, a.z, 1e-6);
}

TEST(hold_z_steers_across_without_advancing) {
    RIG(r, 1, DRIVEN("'holdZ': true"));
    rig_drive(&r, 1, 0, -1);
    rig_run(&r, 60);
    ck_assert(rig_entity(&r, "Car").x < -5 && rig_entity(&r, "Car").z == 0);
}

TEST(a_seat_without_car_drive_stays_put) {
    RIG(r, 1, "{'Car': {'tags': ['player']}}");
    rig_drive(&r, 1, 0, 1);
    rig_run(&r, 60);
    camber_entity car = rig_entity(&r, "Car");
    ck_assert(car.z == 0 && car.kind == CAMBER_DRIVER && !car.has_handling);
}

#define BENDS                                                                                      \
    "'Road': {'components': {'RoadTreadmill': {'scrollSpeed': %d, 'curveAmplitude': 6, "           \
    "'curveWavelength': 140}}}"
#define VAN(x, z, speed, more)                                                                     \
    "'Van" #z "': {'components': {" BOX_AT(                                                        \
        x, z) ", 'CarDrive': {'keyboardControlled': false, 'cruiseSpeed': " #speed "}" more "}}"

TEST(traffic_holds_its_lane_through_bends_scrolling_or_not) {
    for (int scroll = 0; scroll <= 30; scroll += 30) {
        RIG(r, 0,
            "{" BENDS
            ", 'Van': {'components': {'Pool': {}, 'CarDrive': {'keyboardControlled': false}}}}",
            scroll);
        rig_do(&r, "{'command': 'pool.spawn', 'pool': 'Van', 'x': 9.2, 'z': 35, 'speed': 20}");
        for (int i = 0; i < 100; i++) {
            rig_run(&r, 13);
            ck_assert_double_eq_tol(rig_entity(&r, "Van:0").across, 3.2, 0.5);
            ck_assert_double_eq_tol(rig_entity(&r, "Van:0").speed, 20, 0.01);
        }
    }
}

TEST(traffic_brakes_for_the_car_ahead) {
    RIG(r, 0,
        "{" VAN(0, 0, 30, "") "," VAN(
            0, 80, 10, "") ", 'Wall': {'components': {'Obstacle': {'center': [0, 300]}}}}");
    rig_run(&r, 900);
    ck_assert_double_eq_tol(rig_entity(&r, "Van0").speed, 10, 0.1);
    rig_run(&r, 1200);
    ck_assert(rig_entity(&r, "Van0").speed < 0.1 && rig_entity(&r, "Van80").z > 290);
    ck_assert_uint_eq(rig_events(&r, "car.contact"), 0);
}

TEST(a_cruising_driver_passes_and_returns_to_its_lane) {
    RIG(r, 0, "{" VAN(0, 0, 30, ", 'Driver': {}") "," VAN(0, 80, 10, "") "}");
    rig_run(&r, 900);
    ck_assert_double_gt(rig_entity(&r, "Van0").z, rig_entity(&r, "Van80").z + 100);
    ck_assert_double_eq_tol(rig_entity(&r, "Van0").x, 0, 0.1);
    ck_assert_uint_eq(rig_events(&r, "car.contact"), 0);
}

TEST(a_chasing_driver_hunts_a_seat_down) {
    RIG(r, 1,
        "{'Car': " SEAT_AT(5, 60, "'maxSpeed': 15") "," VAN(0, 0, 30,
                                                            ", 'Driver': {'style': 'chase'}") "}");
    rig_drive(&r, 1, 0, 0);
    ck_assert_str_eq(text_at(rig_await(&r, "car.contact", 900), "otherEntityId"), "Van0");
    ck_assert_int_eq(rig_entity(&r, "Van0").kind, CAMBER_ENEMY);
}

TEST(bots_outrun_the_slowest_traffic_on_the_highway_and_stay_on_it) {
    RIG(r, 8, "highway");
    r.bot_count = 8;
    rig_run(&r, 3600);
    for (uint32_t seat = 0; seat < 8; seat++) {
        camber_entity car = rig_entity(&r, camber_world_seat_id(r.world, seat));
        ck_assert_msg(car.z > 60 * 17 && fabs(car.across) < 7.5, "%s is at %g, %g", car.id, car.z,
                      car.across);
    }
}

TEST(a_bot_turns_round_and_backs_away_from_what_it_is_stuck_on) {
    RIG(r, 1,
        "{" CAR
        ", 'Road': {'components': {'RoadTreadmill': {'scrollSpeed': 0, 'laneWidth': 12, 'verge': "
        "'wall'}}}, 'Block': {'components': {'Obstacle': {'center': [0, 3.05]}}}}");
    r.bot_count = 1;
    rig_run(&r, 900);
    ck_assert_double_gt(rig_entity(&r, "Car").z, 100);
    rig_do(
        &r,
        "{'command': 'entity.move', 'entityId': 'Car', 'x': 3, 'z': 1000, 'yaw': 3, 'speed': 0}");
    rig_run(&r, 900);
    ck_assert_double_gt(rig_entity(&r, "Car").z, 1100);
}
