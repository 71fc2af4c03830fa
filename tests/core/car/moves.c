/* The moves of docs/cars.md, made by a default car at 30 m/s. */
#include "tests/core/rig.h"

#include <stdio.h>

#define PI 3.141592653589793
#define G 9.81
#define GRIP (0.85 * 30) /* m/s² */
#define CONTACT "car.contact"
#define RATE "'World': {'components': {'Rules': {'tickRate': %d}}}"
#define OTHER(z, depth, drive)                                                                     \
    "'Other': {'components': {'MeshPrimitive': {'width': 1.8, 'depth': " #depth                    \
    ", 'position': [0, 0.5, " #z "]}, 'CarDrive': {" drive "}}}"
#define WALLS                                                                                      \
    "'Road': {'components': {'RoadTreadmill': {'player': 'Car', 'scrollSpeed': 0, 'verge': "       \
    "'wall', 'laneWidth': 60}}}"

static const int rates[] = {10, 30, 60, 240};

static camber_entity car_of(const rig *r) {
    return rig_entity(r, "Car");
}

static double course_of(camber_entity car) {
    return atan2(car.vx, car.vz);
}

static double slip_of(camber_entity car) {
    return remainder(car.yaw - course_of(car), 2 * PI);
}

TEST(a_slide_rubs_off_speed_as_friction_across_the_car_does) {
    RIG(r, 1, "{'Car': " SEAT_AT(0, 0, "'drag': 0") "," RATE "}", 240);
    rig_launch(&r, "Car", 0, 0, 0, 30);
    rig_drive(&r, 0, 0, 1);
    rig_run(&r, 240);
    camber_entity before = car_of(&r);
    rig_run(&r, 1);
    camber_entity after = car_of(&r);
    double slip = after.yaw - course_of(before);
    ck_assert_double_gt(slip, 0.15);
    ck_assert_double_eq_tol((before.speed - after.speed) * 240, GRIP * sin(slip), 0.1);
    ck_assert_double_eq_tol((course_of(after) - course_of(before)) * 240,
                            GRIP * cos(slip) / before.speed, 0.01);
}

TEST(full_lock_costs_speed_and_a_bend_within_the_grip_costs_none) {
    for (size_t i = 0; i < 4; i++) {
        RIG(r, 1, "{" CAR "," RATE "}", rates[i]);
        rig_launch(&r, "Car", 0, 0, 0, 30);
        rig_drive(&r, 1, 0, 0.95 * GRIP / 30 / 1.8);
        rig_run(&r, 3 * rates[i]);
        assert_near(car_of(&r).speed, 30);
        rig_drive(&r, 1, 0, 1);
        rig_run(&r, 3 * rates[i]);
        ck_assert_double_lt(car_of(&r).speed, 24);
    }
}

TEST(a_held_or_swung_key_drifts_and_never_spins_on_any_surface) {
    const double grips[] = {1, 0.85, 0.4, 0.1, 0}, steer_rates[] = {1, 1.8, 3, 8};
    for (size_t i = 0; i < 80; i++) {
        int rate = rates[i % 4];
        RIG(r, 1, "{'Car': " SEAT_AT(0, 0, "'grip': %g, 'steerRate': %g") "," RATE "}",
            grips[i / 4 % 5], steer_rates[i / 20], rate);
        rig_launch(&r, "Car", 0, 0, 0, 30);
        for (int tenth = 0; tenth < 80; tenth++) {
            rig_drive(&r, 1, 0, tenth < 40 || tenth / 7 % 2 ? 1 : -1);
            rig_run(&r, rate / 10);
            ck_assert_double_lt(fabs(slip_of(car_of(&r))), PI / 4);
        }
    }
}

TEST(a_tap_of_the_handbrake_starts_a_drift_and_holding_it_spins_the_car) {
    for (size_t i = 0; i < 8; i++) {
        int rate = rates[i % 4];
        bool held = i >= 4;
        RIG(r, 1, "{" CAR "," RATE "}", rate);
        rig_launch(&r, "Car", 0, 0, 0, 30);
        double most = 0;
        for (int tenth = 0; tenth < 20; tenth++) {
            rig_drive(&r, 1, 0, 1);
            r.frame.inputs[0].buttons = tenth < (held ? 10 : 2) ? CAMBER_HANDBRAKE : 0;
            rig_run(&r, rate / 10);
            most = fmax(most, fabs(slip_of(car_of(&r))));
        }
        ck_assert_msg(held ? most > PI / 2 : most > 0.3 && most < PI / 4, "case %zu: %g", i, most);
    }
}

TEST(the_yaw_rate_builds_with_a_lag_and_settles_without_wobble) {
    for (size_t i = 0; i < 4; i++) {
        RIG(r, 1, "{" CAR "," RATE "}", rates[i]);
        rig_launch(&r, "Car", 0, 0, 0, 30);
        rig_drive(&r, 1, 0, 1.0 / 3);
        double asked = 1.8 * 42 / 127, before = 0;
        for (int tenth = 1; tenth <= 10; tenth++) {
            rig_run(&r, rates[i] / 10);
            double now = car_of(&r).yaw_rate;
            ck_assert_double_eq_tol(now, asked * (1 - exp(-tenth)), 0.04 * asked);
            ck_assert(now > before && now <= asked);
            before = now;
        }
        rig_drive(&r, 1, 0, 1); /* out of a drift, it straightens without swinging back again */
        rig_run(&r, 2 * rates[i]);
        rig_drive(&r, 1, 0, 0);
        for (int tick = 0; tick < 2 * rates[i]; tick++) {
            rig_run(&r, 1);
            ck_assert_double_gt(slip_of(car_of(&r)), -1e-9);
        }
        ck_assert_double_eq(car_of(&r).yaw_rate, 0);
    }
}

TEST(a_clipped_obstacle_turns_the_car_aside_and_a_square_hit_stops_it) {
    for (size_t i = 0; i < 8; i++) {
        RIG(r, 1, "{" CAR "," RATE ", 'Block': {'components': {'Obstacle': {'center': [%g, 20]}}}}",
            rates[i % 4], i < 4 ? 1.85 : 0);
        rig_launch(&r, "Car", 0, 0, 0, 30);
        rig_drive(&r, 1, 0, 0);
        camber_value hit = rig_await(&r, CONTACT, rates[i % 4]);
        camber_entity car = car_of(&r);
        if (i >= 4) {
            ck_assert(fabs(car.vz + 0.2 * 30) < 1e-9 && fabs(car.yaw_rate) < 1e-9);
            ck_assert_double_eq_tol(number_at(hit, "impulse"), 1000 * 1.2 * 30, 1e-6);
            assert_near(number_at(hit, "x"), 0);
            assert_near(number_at(hit, "z"), 19);
            continue;
        }
        ck_assert_double_eq_tol(number_at(hit, "impulse"), 1000 * hypot(car.vx, 30 - car.vz), 1e-6);
        ck_assert(car.vx < -0.5 && car.yaw_rate < -0.3 && car.speed > 27);
        rig_run(&r, rates[i]);
        car = car_of(&r);
        ck_assert(car.z > 40 && car.speed > 25 && car.yaw < -0.05 && car.yaw > -0.8);
    }
}

/* The blow gives it a turn of r × J / I, as an even slab. */
TEST(a_tap_on_the_rear_corner_turns_the_rival) {
    RIG(r, 1, "{" CAR "," OTHER(3, 4, "'drag': 0") "}");
    rig_launch(&r, "Car", 2.4, 0, -0.15, 30);
    rig_launch(&r, "Other", 0, 3, 0, 29);
    rig_drive(&r, 1, 0, 0);
    camber_value hit = rig_await(&r, CONTACT, 30);
    camber_entity rival = rig_entity(&r, "Other");
    double x = number_at(hit, "x") - rival.x, z = number_at(hit, "z") - rival.z;
    ck_assert(fabs(x - 0.9) < 0.02 && z < -0.8);
    ck_assert_double_eq_tol(rival.yaw_rate,
                            (z * rival.vx - x * (rival.vz - 29)) * 12 / (1.8 * 1.8 + 4 * 4), 0.02);
    rig_run(&r, 30);
    ck_assert_double_gt(rig_entity(&r, "Other").yaw, 0.1);
}

TEST(momentum_goes_by_mass) {
    RIG(r, 1,
        "{'Car': " SEAT_AT(0, 0, "'drag': 0, 'bounce': 0.5") "," OTHER(
            25, 16, "'drag': 0, 'mass': 20000") "}");
    rig_launch(&r, "Car", 0, 0, 0, 30);
    rig_await(&r, CONTACT, 60);
    assert_near(car_of(&r).vz, 30 * (1000 - 0.5 * 20000) / 21000);
    assert_near(rig_entity(&r, "Other").vz, 30 * 1.5 * 1000 / 21000);
}

/* Friction of 0.4 takes at least that share of the blow off the speed along the wall. */
TEST(a_graze_scrapes) {
    RIG(r, 1, "{" CAR "," WALLS "}");
    rig_launch(&r, "Car", 25, 0, PI / 12, 30);
    rig_drive(&r, 1, 0, 0);
    rig_await(&r, CONTACT, 60);
    rig_run(&r, 15);
    ck_assert_double_lt(car_of(&r).vz, 30 * (cos(PI / 12) - 0.4 * sin(PI / 12)));
    ck_assert_double_gt(car_of(&r).vz, 20);
}

/* A ring 8 m wide with a wall at each edge. */
static const char *ring_of(double radius) {
    static char text[4096];
    int used = snprintf(text, sizeof text,
                        "'Ring': {'components': {'Track': {'closed': true, 'points': [");
    for (int i = 0; i < 24; i++)
        used +=
            snprintf(text + used, sizeof text - (size_t)used, "%s{'x': %g, 'z': %g, 'width': 8}",
                     i ? "," : "", radius * cos(i * PI / 12), radius * sin(i * PI / 12));
    snprintf(text + used, sizeof text - (size_t)used,
             "]}, 'TrackSurface': {'section': [{'from': 'left', 'height': 1, 'wall': true}, "
             "{'from': 'left'}, {'from': 'right', 'wall': true}, {'from': 'right', 'height': 1}]}, "
             "'Race': {'countdownSeconds': 0, 'laps': 100}}}");
    return text;
}

/* Driving it takes the speed at which grip, steering or the engine runs out. */
TEST(riding_a_wall_round_a_bend_is_slower_than_driving_it) {
    const double radii[] = {12, 25, 60}, engines[] = {14, 60};
    for (size_t i = 0; i < 18; i++) {
        double radius = radii[i % 3];
        RIG(r, 1, "{'Car': " SEAT_AT(0, 0, "'acceleration': %g") ", %s}", engines[i / 3 % 2],
            ring_of(radius));
        double driven = fmin(30, fmin(sqrt(GRIP * radius), 1.8 * radius));
        rig_do(&r, "{'command': 'entity.move', 'entityId': 'Car', 'along': 0, 'speed': 30}");
        rig_drive(&r, 1, 0, floor((double)i / 6) * 0.3 * driven / radius / 1.8);
        camber_standing from, to;
        camber_world_standing(r.world, 0, &from);
        rig_run(&r, 240);
        camber_world_standing(r.world, 0, &to);
        ck_assert_uint_gt(rig_events(&r, CONTACT), 0);
        ck_assert_double_lt(to.distance - from.distance, 0.95 * 4 * driven);
    }
}

/* A ring is the same all the way round, so the start line must feel like any other place. */
TEST(a_wall_has_no_joint_at_the_start_line) {
    double slowest[2] = {30, 30};
    for (int i = 0; i < 400; i++) {
        int half = i % 2;
        RIG(r, 1, "{" CAR ", %s}", ring_of(60));
        rig_do(&r, "{'command': 'entity.move', 'entityId': 'Car', 'along': %g, 'speed': 30}",
               PI * 60 * (1 + half) - 16 - 0.02 * i);
        rig_drive(&r, 1, 0, 0);
        rig_run(&r, 55);
        ck_assert_uint_gt(rig_events(&r, CONTACT), 0);
        slowest[half] = fmin(slowest[half], car_of(&r).speed);
    }
    ck_assert_double_eq_tol(slowest[0], slowest[1], 1);
}

TEST(a_car_with_its_nose_in_a_wall_gets_out_within_3_seconds) {
    for (int i = 0; i < 40; i++) {
        int rate = rates[i % 4];
        RIG(r, 1, "{" CAR "," WALLS "," RATE "}", rate);
        rig_launch(&r, "Car", 27.5, 0, PI / 2 + (floor(i / 8.0) - 2) * 0.15, 0);
        rig_drive(&r, 1, 0, 0);
        rig_run(&r, rate);
        ck_assert_double_lt(car_of(&r).speed, 1);
        rig_drive(&r, 1, 0, i / 4 % 2 ? 1 : -1);
        bool out = false;
        for (int tick = 0; tick < 3 * rate && !out; tick++) {
            rig_run(&r, 1);
            out = car_of(&r).x < 26 && car_of(&r).speed > 5;
        }
        ck_assert_msg(out, "case %d", i);
    }
}

/* A road along Z that is level, but for a crest with this radius at z = 100, 2 m high. */
static const char *crest_of(double radius) {
    static char text[8192];
    double half = PI * sqrt(radius); /* a cosine 1 m high has a curvature of (pi / half)² */
    int used = snprintf(text, sizeof text, "'Hill': {'components': {'Track': {'points': [");
    for (int z = 0; z < 300; z += 2)
        used +=
            snprintf(text + used, sizeof text - (size_t)used, "%s{'x': 0, 'z': %d, 'y': %.4f}",
                     z ? "," : "", z, fabs(z - 100.0) < half ? 1 + cos(PI * (z - 100) / half) : 0);
    snprintf(text + used, sizeof text - (size_t)used, "]}}}");
    return text;
}

TEST(a_car_leaves_a_crest_only_where_gravity_cannot_hold_it) {
    for (size_t i = 0; i < 8; i++) {
        bool sharp = i >= 4;
        RIG(r, 1, "{" CAR "," RATE ", %s}", rates[i % 4],
            crest_of(30 * 30 / G * (sharp ? 0.7 : 1.1)));
        rig_launch(&r, "Car", 0, 20, 0, 30);
        rig_drive(&r, 1, 0, 0);
        rig_run(&r, 6 * rates[i % 4]);
        ck_assert_str_eq(rig_types(&r, "car."), sharp ? "car.tookOff car.landed" : "");
        assert_near(car_of(&r).y, 0.5);
    }
}

TEST(in_the_air_a_car_follows_a_parabola_with_no_grip_pedals_or_patches) {
    RIG(r, 1,
        "{" CAR ", %s, 'Slick': {'components': {'MeshPrimitive': {'position': [0, 0, 112]}, "
        "'SurfacePatch': {}}}, 'Kerb': {'components': {'MeshPrimitive': {'height': 0.3}, "
        "'Obstacle': {'center': [0, 114]}}}}",
        crest_of(20));
    rig_launch(&r, "Car", 0, 20, 0, 30);
    rig_drive(&r, 1, 0, 0);
    rig_await(&r, "car.tookOff", 300);
    rig_drive(&r, -1, 1, 1);
    camber_entity first = car_of(&r);
    rig_run(&r, 1);
    double climb = (car_of(&r).y - first.y) * 60 + G / 120;
    double flight = (climb + sqrt(climb * climb + 2 * G * (first.y - 0.5))) / G;
    for (int tick = 2; tick < flight * 60; tick++) {
        rig_run(&r, 1);
        camber_entity car = car_of(&r);
        double t = tick / 60.0;
        ck_assert(car.airborne && car.vz == first.vz && car.yaw == first.yaw);
        assert_near(car.y, first.y + climb * t - G * t * t / 2);
    }
    ck_assert_double_eq_tol(number_at(rig_await(&r, "car.landed", 1), "speed"), G * flight - climb,
                            G / 60);
    ck_assert(!car_of(&r).airborne && car_of(&r).z > 118);
    ck_assert_uint_eq(rig_events(&r, "surfacePatch.entered") + rig_events(&r, CONTACT), 0);
}

TEST(a_car_that_is_put_on_a_slope_or_stopped_on_one_stays_on_the_ground) {
    RIG(r, 1,
        "{" CAR
        ", 'Hill': {'components': {'Track': {'points': [{'x': 0, 'z': 0}, {'x': 0, 'y': 60, "
        "'z': 300}]}}}, 'Block': {'components': {'Obstacle': {'center': [0, 200]}}}}");
    rig_launch(&r, "Car", 0, 150, PI, 30);
    rig_run(&r, 60);
    rig_launch(&r, "Car", 0, 180, 0, 30);
    rig_run(&r, 120);
    ck_assert_str_eq(rig_types(&r, "car."), CONTACT);
}

/* A wake is eight lengths long, and fades evenly. */
TEST(following_closely_gives_a_draft_where_the_scene_asks_for_one) {
    const double drafts[] = {0, 0.2, 0.2}, asides[] = {0, 0, 2};
    for (size_t i = 0; i < 3; i++) {
        RIG(r, 1,
            "{'Car': " SEAT_AT(0, 0, "'draft': %g, 'drag': 0") "," OTHER(0, 4, "'drag': 0") "}",
            drafts[i]);
        rig_launch(&r, "Car", asides[i], 0, 0, 30);
        rig_launch(&r, "Other", 0, 4 + 8, 0, 30);
        rig_run(&r, 60);
        double top = i == 1 ? 30 * (1 + 0.2 * (1 - 8 / 32.0)) : 30;
        assert_near(car_of(&r).handling.max_speed, top);
        rig_drive(&r, 1, 0, 0);
        rig_run(&r, 30);
        ck_assert(i == 1 ? car_of(&r).speed > top : car_of(&r).speed == 30);
        rig_launch(&r, "Other", 50, 0, 0, 0);
        rig_run(&r, 120);
        ck_assert_double_eq(car_of(&r).speed, 30);
    }
}

/* A lap with the throttle held. The keys steer as the built-in driver would, but are all or
 * nothing, and change only every `reaction` ticks. */
static double lap_on_keys(uint64_t seed, int reaction) {
    RIG_SEEDED(r, seed, 1, "circuit");
    camber_standing standing = {0};
    for (int tick = 0; tick < 60 * 300 && standing.laps == 0; tick++) {
        camber_input advice = camber_bot_drive(&r.bots[0], r.world, 0);
        if (tick % reaction == 0)
            rig_drive(&r, 1, 0, (advice.steer > 40) - (advice.steer < -40));
        camber_world_step(r.world, &r.frame, NULL);
        camber_world_standing(r.world, 0, &standing);
    }
    ck_assert_uint_eq(standing.laps, 1);
    return standing.last_lap_seconds;
}

TEST(on_keys_short_taps_lap_a_tenth_faster_than_long_swerves) {
    for (uint64_t seed = 0; seed < 4; seed++)
        ck_assert_double_lt(lap_on_keys(seed, 4), 0.9 * lap_on_keys(seed, 24));
}
