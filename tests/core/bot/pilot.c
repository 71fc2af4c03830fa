#include "core/math/random.h"
#include "core/world/world.h"
#include "tests/core/rig.h"

#include <stdio.h>
#include <stdlib.h>

#define ARCADE "'CarDrive': {}"
#define TRUCK                                                                                      \
    "'MeshPrimitive': {'width': 2.5, 'depth': 9}, 'CarDrive': {'maxSpeed': 22, 'braking': 10, "    \
    "'acceleration': 5, 'steerRate': 0.9, 'grip': 0.4, 'mass': 9000}"
#define BMW "'SingleTrack': {}"
#define F1TENTH "'SingleTrack': {'preset': 'f1tenth'}"
#define SEAT(id) "'" id "': {'tags': ['player'], 'components': {%s}}"
#define SKILLED(id)                                                                                \
    "'" id "': {'tags': ['player'], 'components': {%s, 'Driver': {'style': 'race', 'skill': %g}}}"
#define COURSE(track, race)                                                                        \
    "'Course': {'components': {'Track': {" track "}, 'TrackSurface': {}, 'Race': "                 \
    "{'countdownSeconds': 0, " race "}}}"
#define STRAIGHT                                                                                   \
    COURSE("'points': [{'x': 0, 'z': 0, 'width': %g}, {'x': 0, 'z': -%g, 'width': %g}]",           \
           "'laps': 1")
#define LOOP(laps) COURSE("'closed': true, 'points': [%s]", "'laps': " #laps)

static const struct kind {
    const char *components;
    double scale; /* of the tracks that suit it */
} kinds[] = {{ARCADE, 1}, {TRUCK, 1}, {BMW, 1}, {F1TENTH, 0.15}};

/* A loop of 120 points with `lobes` hollows, each point moved by up to `noise` each way. */
static const char *loop(double scale, int lobes, double noise) {
    static char points[120 * 64];
    uint64_t dice = 7;
    size_t used = 0;
    for (int i = 0; i < 120; i++) {
        double angle = i * REAL_TAU / 120, radius = 90 + (lobes ? 25 * cos(lobes * angle) : 0);
        double x = radius * sin(angle) + noise * (2 * random_unit(&dice) - 1);
        double z = radius * cos(angle) + noise * (2 * random_unit(&dice) - 1);
        used += (size_t)snprintf(points + used, sizeof points - used,
                                 "%s{'x': %.3f, 'z': %.3f, 'width': %g}", i ? "," : "", scale * x,
                                 scale * z, scale * 12);
    }
    return points;
}

static void race_to_the_end(rig *r, int seconds) {
    r->bot_count = camber_world_seats(r->world);
    for (int left = seconds; left > 0 && !rig_events(r, "race.over"); left--)
        rig_run(r, 60);
    ck_assert_uint_eq(rig_events(r, "race.finished"), r->bot_count);
    ck_assert_uint_eq(rig_events(r, "car.reset"), 0);
}

static camber_standing standing_of(const rig *r, uint32_t seat) {
    camber_standing standing;
    ck_assert(camber_world_standing(r->world, seat, &standing));
    return standing;
}

TEST(a_bot_goes_round_a_parked_car) {
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        double k = kind->scale;
        RIG(r, 1,
            "{" STRAIGHT ", " SEAT("Car") ", 'Parked': {'components': {'MeshPrimitive': {'width': "
                                          "%g, 'depth': %g, 'position': [0, 0, %g]}, 'CarDrive': "
                                          "{'maxSpeed': 0}}}}",
            6 * k, 300 * k, 6 * k, kind->components, 1.8 * k, 4 * k, -60 * k);
        race_to_the_end(&r, 40);
        ck_assert_uint_eq(rig_events(&r, "car.contact"), 0);
    }
}

TEST(a_field_gets_past_a_block_by_the_lane_or_else_by_the_run_off) {
    static const double half_widths[] = {1.5, 4.5};
    for (size_t i = 0; i < 2 * COUNT_OF(kinds); i++) {
        double k = kinds[i / 2].scale;
        RIG(r, 4,
            "{" STRAIGHT ", " SEAT("Car") ", 'Block': {'components': {'Obstacle': {'center': [0, "
                                          "%g], 'halfWidth': %g, 'halfDepth': %g}}}}",
            8 * k, 300 * k, 8 * k, kinds[i / 2].components, -100 * k, half_widths[i % 2] * k, k);
        race_to_the_end(&r, 90);
    }
}

TEST(a_bot_waits_at_a_road_block_and_goes_on_when_it_is_lifted) {
    RIG(r, 2,
        "{" STRAIGHT ", " SEAT("Car") ", 'Block': {'components': {'Obstacle': {'center': [0, "
                                      "-100], 'halfWidth': 20}}}}",
        8.0, 300.0, 8.0, ARCADE);
    r.bot_count = 2;
    rig_run(&r, 1200);
    ck_assert(rig_entity(&r, "Car").along > 60 && rig_entity(&r, "Car").along < 98);
    rig_do(&r, "{'command': 'entity.remove', 'entityId': 'Block'}");
    race_to_the_end(&r, 30);
}

TEST(a_bot_gets_going_from_any_spin_and_from_against_a_wall) {
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        for (int i = 0; i < 16; i++) {
            double k = kind->scale, yaw = i * REAL_TAU / 16;
            RIG(r, 1, "{" STRAIGHT ", " SEAT("Car") "}", 8 * k, 200 * k, 8 * k, kind->components);
            rig_do(&r,
                   "{'command': 'entity.move', 'entityId': 'Car', 'along': %g, 'across': %g, "
                   "'yaw': %g, 'speed': %g}",
                   100 * k, (i % 3 - 1) * 6 * k, yaw, i % 2 * 12 * sqrt(k));
            world_entity(r.world, 0)->body.yaw_rate = i % 4 * 2;
            race_to_the_end(&r, 50);
        }
    }
}

TEST(two_bots_that_stand_nose_to_nose_both_get_away) {
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        double k = kind->scale;
        RIG(r, 2, "{" STRAIGHT ", " SEAT("Car") "}", 8 * k, 200 * k, 8 * k, kind->components);
        double length = 2.05 * world_entity(r.world, 0)->hull.half_depth;
        for (uint32_t seat = 0; seat < 2; seat++)
            fixture_command(&r.frame,
                            "{'command': 'entity.move', 'entityId': '%s', 'along': %g, 'across': "
                            "0, 'yaw': %g}",
                            camber_world_seat_id(r.world, seat), 100 * k + seat * length,
                            seat ? 0 : REAL_PI);
        race_to_the_end(&r, 70);
    }
}

TEST(eight_bots_of_each_kind_finish_a_smooth_circuit_and_a_noisy_one) {
    for (size_t i = 0; i < 2 * COUNT_OF(kinds); i++) {
        RIG(r, 8, "{" LOOP(1) ", " SEAT("Car") "}", loop(kinds[i / 2].scale, 3, i % 2 ? 1.5 : 0),
            kinds[i / 2].components);
        race_to_the_end(&r, 90);
    }
}

TEST(a_mixed_field_finishes_generated_loops_and_descents) {
    for (int seed = 0; seed < 6; seed++) {
        RIG(r, 8,
            "{" COURSE("'generate': {'seed': %d, 'length': 700}, 'closed': %s",
                       "'laps': 1") ", " SEAT("A") ", " SEAT("B") ", " SEAT("C") "}",
            seed, seed % 3 ? "true" : "false", BMW, TRUCK, ARCADE);
        race_to_the_end(&r, 90);
    }
}

TEST(the_more_skilled_bot_passes_from_behind_without_a_touch) {
    RIG(r, 2, "{" LOOP(2) ", " SKILLED("Slow") ", " SKILLED("Fast") "}", loop(1, 3, 0), ARCADE, 0.0,
        ARCADE, 1.0);
    race_to_the_end(&r, 90);
    ck_assert_uint_eq(standing_of(&r, 1).position, 1);
    ck_assert_uint_eq(rig_events(&r, "car.contact"), 0);
}

static double flying_lap(const char *car, int lobes, double skill) {
    RIG(r, 1, "{" LOOP(2) ", " SKILLED("Car") "}", loop(1, lobes, 0), car, skill);
    race_to_the_end(&r, 150);
    return standing_of(&r, 0).last_lap_seconds;
}

/* Round a circle the least curvature is at the outer edge. */
TEST(the_bmw_laps_a_circle_within_a_tenth_of_what_friction_allows) {
    double radius = 90 + 6 - 1.61 / 2, least = REAL_TAU * sqrt(radius / (1.0489 * 9.81));
    ck_assert_double_eq_tol(flying_lap(BMW, 0, 1) / least, 1.03, 0.07);
}

TEST(lap_time_is_linear_in_skill) {
    static const char *const cars[] = {ARCADE, BMW};
    for (size_t i = 0; i < COUNT_OF(cars); i++) {
        double best = flying_lap(cars[i], 3, 1), worst = flying_lap(cars[i], 3, 0);
        ck_assert_double_eq_tol(worst / best, 1.25, 0.05);
        for (int quarters = 1; quarters < 4; quarters++)
            ck_assert_double_eq_tol(flying_lap(cars[i], 3, quarters / 4.0),
                                    worst + (best - worst) * quarters / 4, 0.01 * best);
    }
}

TEST(a_bot_brakes_for_a_bend_that_is_iced) {
    RIG(r, 1,
        "{" COURSE("'generate': {'seed': 5, 'zones': {'ice': {'share': 0.3}}}",
                   "'laps': 1") ", " SEAT("Car") "}",
        ARCADE);
    race_to_the_end(&r, 150);
    ck_assert_uint_eq(rig_events(&r, "car.contact"), 0);
}

TEST(a_cruising_driver_keeps_its_lane_round_a_track) {
    RIG(r, 0,
        "{'Course': {'components': {'Track': {'closed': true, 'points': [%s]}}}, 'Van': "
        "{'components': {" BOX_AT(0, 118) ", 'CarDrive': {'cruiseSpeed': 15}, 'Driver': {}}}}",
        loop(1, 3, 0));
    double lane = rig_entity(&r, "Van").across;
    rig_run(&r, 600);
    for (int i = 0; i < 100; i++) {
        rig_run(&r, 23);
        ck_assert_double_eq_tol(rig_entity(&r, "Van").across, lane, 0.7);
        ck_assert_double_eq_tol(rig_entity(&r, "Van").speed, 15, 0.2);
    }
}

TEST(a_bot_with_hold_z_steps_aside_from_what_comes_at_it) {
    RIG(r, 1,
        "{'Car': " SEAT_AT(0, 0,
                           "'holdZ': true") ", 'Road': {'components': {'RoadTreadmill': "
                                            "{'scrollSpeed': 34, 'laneWidth': 12}}}, 'Crate': "
                                            "{'components': {'Pool': {}, 'Obstacle': {}}}}");
    r.bot_count = 1;
    for (int i = 0; i < 10; i++) {
        rig_do(&r, "{'command': 'pool.spawn', 'pool': 'Crate', 'x': %g, 'z': 70}",
               rig_entity(&r, "Car").x);
        rig_run(&r, 150);
    }
    ck_assert_uint_eq(rig_events(&r, "car.contact"), 0);
}

TEST(a_bot_that_is_stored_and_brought_back_drives_the_same) {
    RIG(r, 1, "{" LOOP(1) ", " SEAT("Car") "}", loop(1, 3, 0), ARCADE);
    camber_bot kept = {0}, stored = {0};
    for (int tick = 0; tick < 300; tick++) {
        for (size_t i = 0; i < COUNT_OF(stored.memory); i++) {
            char text[32];
            snprintf(text, sizeof text, "%.17g", stored.memory[i]);
            stored.memory[i] = strtod(text, NULL);
        }
        camber_input input = camber_bot_drive(&stored, r.world, 0);
        r.frame.inputs[0] = camber_bot_drive(&kept, r.world, 0);
        ck_assert_mem_eq(&input, &r.frame.inputs[0], sizeof input);
        rig_run(&r, 1);
    }
}

TEST(a_driver_of_a_car_that_can_do_nothing_keeps_the_state_in_range) {
    static const char *const cars[] = {
        "'CarDrive': {'maxSpeed': 0, 'acceleration': 0, 'braking': 0, 'steerRate': 0, 'grip': 0}",
        "'CarDrive': {'maxSpeed': 1000, 'acceleration': 1000, 'braking': 0, 'steerRate': 1000}",
        "'CarDrive': {}, 'MeshPrimitive': {'size': 0}",
        "'CarDrive': {'holdZ': true, 'steerRate': 0, 'grip': 0}",
        "'SingleTrack': {'friction': 0, 'maxSteeringAngle': 0, 'maxSteeringRate': 0}",
        "'SingleTrack': {'maxAcceleration': 0, 'maxSpeed': 0, 'cgHeight': 100}"};
    for (size_t i = 0; i < COUNT_OF(cars); i++) {
        RIG(r, 0,
            "{'Course': {'components': {'Track': {'points': [{'x': 0, 'z': 0}, {'x': 0, 'z': 9}, "
            "{'x': 0, 'z': 0.01}]}}}, 'Car': {'components': {%s, 'Driver': {'style': 'race'}}}}",
            cars[i]);
        rig_run(&r, 120);
        rig_do(&r, "{'command': 'entity.move', 'entityId': 'Car', 'speed': 300, 'yaw': 1}");
        rig_run(&r, 120);
    }
}
