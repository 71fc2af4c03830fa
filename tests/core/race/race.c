#include "core/math/random.h"
#include "tests/core/rig.h"

#include <stdio.h>

#define PI 3.141592653589793
#define RADIUS 60.0

/* A ring of 36 points with no walls, driven with the centre on the left. */
static const char *ring(void) {
    static char points[4096];
    size_t used = 0;
    for (int i = 0; i < 36; i++)
        used += (size_t)snprintf(points + used, sizeof points - used,
                                 "%s{'x': %.9f, 'z': %.9f, 'width': 12}", i ? "," : "",
                                 RADIUS * cos(i * PI / 18), -RADIUS * sin(i * PI / 18));
    return points;
}

#define RING(more)                                                                                 \
    "{" CAR ", 'Course': {'components': {'Track': {'closed': true, 'points': [%s]}" more "}}"
#define RACE(props) RING(", 'Race': {" props "}") "}"

static camber_standing standing_of(const rig *r, uint32_t seat) {
    camber_standing standing;
    ck_assert(camber_world_standing(r->world, seat, &standing));
    return standing;
}

TEST(the_grid_is_held_until_the_countdown_ends) {
    RIG(r, 1, RACE(""), ring());
    rig_drive(&r, 1, 0, 0);
    ck_assert_double_eq(number_at(rig_await(&r, "race.started", 200), "tick"), 180);
    ck_assert_str_eq(rig_types(&r, ""),
                     "race.countdown race.countdown race.countdown race.started");
    ck_assert_double_eq(rig_entity(&r, "Car").speed, 0);
    rig_run(&r, 1);
    ck_assert_double_gt(rig_entity(&r, "Car").speed, 0);
}

TEST(a_lobby_waits_for_the_start) {
    RIG(r, 1, RACE("'countdownSeconds': 0"), ring());
    rig_drive(&r, 1, 0, 0);
    rig_do(&r, "{'command': 'race.wait'}");
    rig_run(&r, 500);
    ck_assert_double_eq(rig_entity(&r, "Car").speed, 0);
    rig_do(&r, "{'command': 'race.start'}");
    ck_assert_str_eq(rig_types(&r, ""), "race.waiting race.started");
}

TEST(laps_are_timed_finer_than_a_tick_and_add_up_to_the_finish) {
    RIG(r, 3, RACE(""), ring());
    r.bot_count = 3;
    ck_assert_str_eq(text_at(rig_await(&r, "race.over", 6000), "reason"), "finished");
    ck_assert_uint_eq(rig_events(&r, "race.lap"), 9);
    for (size_t place = 0; place < 3; place++) {
        camber_value finish = rig_event(&r, "race.finished", place);
        double total = 0, at_tick = (number_at(finish, "tick") - 180) / 60;
        for (size_t i = 0; i < 9; i++)
            if (strcmp(text_at(rig_event(&r, "race.lap", i), "entityId"),
                       text_at(finish, "entityId")) == 0)
                total += number_at(rig_event(&r, "race.lap", i), "seconds");
        assert_near(number_at(finish, "seconds"), total);
        ck_assert(total < at_tick && total > at_tick - 1.0 / 60);
        camber_standing standing =
            standing_of(&r, (uint32_t)camber_world_seat_of(r.world, text_at(finish, "entityId")));
        ck_assert(standing.position == place + 1 &&
                  number_at(finish, "position") == standing.position && standing.laps == 3);
        double top_speed = 30 / 1.05; /* at a skill of 0.8 */
        ck_assert_double_eq_tol(standing.best_lap_seconds * top_speed / (2 * PI), RADIUS, 6);
    }
}

TEST(rocking_over_the_line_earns_no_lap_and_reversing_is_the_wrong_way) {
    RIG(r, 1, RACE("'countdownSeconds': 0"), ring());
    for (int i = 0; i < 4; i++) {
        rig_drive(&r, 1, 0, 0);
        while (standing_of(&r, 0).distance < 2)
            rig_run(&r, 5);
        rig_drive(&r, -1, 0, 0);
        while (standing_of(&r, 0).distance > -2)
            rig_run(&r, 5);
    }
    ck_assert_uint_eq(rig_events(&r, "race.lap"), 0);
    rig_run(&r, 70);
    ck_assert(standing_of(&r, 0).wrong_way);
}

TEST(cutting_across_puts_the_car_back_where_it_left) {
    RIG(r, 1, RACE("'countdownSeconds': 0"), ring());
    rig_drive(&r, 1, 0, -1);
    rig_run(&r, 65);
    rig_drive(&r, 1, 0, 0);
    ck_assert_str_eq(text_at(rig_await(&r, "car.reset", 200), "reason"), "strayed");
    ck_assert(fabs(rig_entity(&r, "Car").across) < 1e-3 && standing_of(&r, 0).distance < 10);
}

TEST(being_moved_round_the_track_earns_no_lap) {
    RIG(r, 1, RACE("'countdownSeconds': 0"), ring());
    for (int i = 1; i < 20; i++)
        rig_do(&r, "{'command': 'entity.move', 'entityId': 'Car', 'along': %d}", i * 100);
    ck_assert(rig_events(&r, "race.lap") == 0 && standing_of(&r, 0).distance <= 0);
}

TEST(car_reset_stands_the_car_on_the_road_facing_forward) {
    RIG(r, 1, RING("") "}", ring());
    rig_do(&r,
           "{'command': 'entity.move', 'entityId': 'Car', 'x': 0, 'z': -75, 'yaw': 1, 'speed': 9}");
    rig_do(&r, "{'command': 'car.reset', 'entityId': 'Car'}");
    camber_entity car = rig_entity(&r, "Car");
    ck_assert(car.speed == 0 && fabs(car.z + RADIUS) < 0.05 && fabs(car.yaw + PI / 2) < 0.02);
}

TEST(a_time_limit_or_the_winners_grace_ends_the_race) {
    RIG(idle, 1, RACE("'timeLimitSeconds': 2"), ring());
    ck_assert_str_eq(fixture_text(rig_await(&idle, "race.over", 999)),
                     "{'type':'race.over','tick':300,'entityId':'Course','reason':'timeLimit'}");
    RIG(r, 2, RACE("'laps': 1, 'graceSeconds': 1"), ring());
    r.bot_count = 1;
    ck_assert_str_eq(text_at(rig_await(&r, "race.over", 3000), "reason"), "grace");
    ck_assert(!standing_of(&r, 1).finished && standing_of(&r, 1).position == 2);
}

#define SPRINT "{" CAR ", 'Sprint': {'components': {'Race': {'countdownSeconds': 0%s}}}}"

TEST(a_default_race_ends_a_minute_after_its_winner) {
    RIG(r, 2, SPRINT, ", 'distance': 28, 'idleSeconds': 0");
    rig_drive(&r, 1, 0, 0);
    double won = number_at(rig_await(&r, "race.finished", 999), "seconds");
    camber_value over = rig_await(&r, "race.over", 9999);
    ck_assert_str_eq(text_at(over, "reason"), "grace");
    ck_assert_double_eq(number_at(over, "tick"), ceil((won + 60) * 60));
}

TEST(a_default_race_ends_a_minute_after_anyone_last_got_anywhere) {
    RIG(parked, 1, SPRINT, "");
    ck_assert_str_eq(fixture_text(rig_await(&parked, "race.over", 9999)),
                     "{'type':'race.over','tick':3600,'entityId':'Sprint','reason':'idle'}");
    const double stuck_keys[][2] = {{0.2, 1}, {-1, 0}}; /* circling, and reversing */
    for (size_t i = 0; i < 2; i++) {
        RIG(r, 1, SPRINT, ", 'distance': 9000");
        rig_run(&r, 1);
        rig_drive(&r, stuck_keys[i][0], 0, stuck_keys[i][1]);
        ck_assert_str_eq(text_at(rig_await(&r, "race.over", 9999), "reason"), "idle");
    }
}

TEST(a_slow_driver_keeps_a_race_open_even_after_a_setback) {
    RIG(r, 2, SPRINT, ", 'distance': 400, 'idleSeconds': 5");
    rig_drive(&r, 1, 0, 0);
    rig_run(&r, 600);
    rig_move(&r, "Car", 20, -900);
    ck_assert_str_eq(text_at(rig_await(&r, "race.finished", 9999), "entityId"), "Car");
    ck_assert_uint_eq(rig_events(&r, "race.over"), 0);
}

TEST(the_endless_road_races_over_a_distance_scrolling_or_not) {
    RIG(driven, 1,
        "{" CAR ", 'Sprint': {'components': {'Race': {'distance': 28, 'countdownSeconds': 0}}}}");
    rig_drive(&driven, 1, 0, 0);
    ck_assert_double_eq_tol(number_at(rig_await(&driven, "race.finished", 999), "seconds"), 2,
                            0.01);
    RIG(scrolled, 1,
        "{" CAR ", 'Road': {'components': {'RoadTreadmill': {}, 'Race': {'distance': 100}}}}");
    assert_near(number_at(rig_await(&scrolled, "race.finished", 999), "seconds"), 100.0 / 30);
}

#define SLOPE(more)                                                                                \
    "{'Car': " SEAT_AT(                                                                            \
        0, 0,                                                                                      \
        "'drag': 0") ", 'Course': {'components': {'Track': {'points': [{'x': 0, 'y': 30, 'z': 0, " \
                     "'width': 8}, {'x': 0, 'y': 0, 'z': -300, 'width': 8, 'zone': 'ice'}]}" more  \
                     "}}}"

TEST(gravity_acts_along_the_slope_and_the_track_ends_in_a_barrier) {
    RIG(r, 1, SLOPE(""));
    rig_run(&r, 120);
    camber_entity car = rig_entity(&r, "Car");
    ck_assert_double_eq_tol(car.speed, 2 * 9.81 * sin(atan(0.1)), 0.02);
    ck_assert_double_eq_tol(car.y, 30.5 + car.z / 10, 1e-6);
    ck_assert_str_eq(text_at(rig_await(&r, "car.contact", 3000), "otherEntityId"), "Course");
    ck_assert_double_ge(rig_entity(&r, "Car").z, -300 - 1e-6);
}

TEST(zones_blend_in_and_ground_past_the_edge_is_gravel) {
    RIG(r, 1, SLOPE(""));
    rig_drive(&r, 0, 1, 0);
    rig_move(&r, "Car", 0, -150);
    ck_assert_double_eq_tol(rig_entity(&r, "Car").handling.grip, 0.85 * (1 + (0.08 - 1) * 0.5),
                            1e-4);
    rig_move(&r, "Car", 4.5, -150);
    ck_assert_double_eq_tol(rig_entity(&r, "Car").across, 4.5, 1e-6);
    ck_assert_double_eq(rig_entity(&r, "Car").handling.max_speed, 22.5);
}

TEST(the_sections_walls_limit_across) {
    RIG(r, 1,
        SLOPE(", 'TrackSurface': {'section': [{'from': 'left', 'across': -1}, {'from': 'right', "
              "'across': 2, 'wall': true}, {'from': 'right', 'across': 2.5, 'height': 1}]}"));
    rig_drive(&r, 1, 0, 0.2);
    rig_await(&r, "car.contact", 600);
    ck_assert(rig_entity(&r, "Car").across > 3.5 && rig_entity(&r, "Car").across <= 5.1);
}

TEST(movers_traffic_and_scatter_go_round_a_closed_track) {
    RIG(r, 1,
        RING(", 'RoadSpawner': {'player': 'Car', 'enemyChance': 0, 'trafficSpeed': 10}, "
             "'RoadScatter': {'pool': 'Oil', 'chance': 1}") ", 'traffic': {'components': {'Pool': "
                                                            "{}, 'CarDrive': {}}}, 'Oil': "
                                                            "{'components': {'Pool': {}, "
                                                            "'SurfacePatch': {'surface': 'gravel', "
                                                            "'halfWidth': 1}}},"
                                                            "'Drone': {'components': "
                                                            "{'TrackMover': {'speed': 20, "
                                                            "'across': -9, 'along': 7}}}}",
        ring());
    r.bot_count = 1;
    rig_run(&r, 3600);
    double length = camber_track_length(camber_scene_about(camber_world_scene(r.world)).track);
    camber_entity drone = rig_entity(&r, "Drone"), other;
    ck_assert_double_eq_tol(drone.along, fmod(7 + 1200, length), 1e-6);
    ck_assert_double_eq_tol(hypot(drone.x, drone.z), RADIUS - 9, 0.05);
    ck_assert_uint_eq(rig_count(&r, CAMBER_ROLE_PATCH), 14);
    ck_assert_uint_gt(rig_events(&r, "roadSpawner.despawned"), 5);
    for (uint32_t at = 0;
         camber_world_next(r.world, CAMBER_ROLE_CAR | CAMBER_ROLE_PATCH, &at, &other);)
        ck_assert_double_eq_tol(hypot(other.x, other.z), RADIUS, 6);
}

TEST(cars_on_the_two_legs_of_a_crossing_never_touch_or_change_legs) {
    char points[4096];
    size_t used = 0;
    for (int i = 0; i < 40; i++) /* a figure of eight, which starts at its crossing */
        used += (size_t)snprintf(points + used, sizeof points - used,
                                 "%s{'x': %.6f, 'z': %.6f, 'width': 12}", i ? "," : "",
                                 200 * sin(i * PI / 20), 90 * sin(i * PI / 10));
    RIG(r, 2, RING("") "}", points);
    double length = camber_track_length(camber_scene_about(camber_world_scene(r.world)).track);
    r.bot_count = 2;
    fixture_command(&r.frame,
                    "{'command': 'entity.move', 'entityId': 'Car', 'along': %f, 'across': 0}",
                    length - 30);
    rig_do(&r, "{'command': 'entity.move', 'entityId': 'Car#2', 'along': %f, 'across': 0}",
           length / 2 - 30);
    double nearest = 1e9;
    for (int i = 0; i < 100; i++) {
        rig_run(&r, 2);
        camber_entity a = rig_entity(&r, "Car"), b = rig_entity(&r, "Car#2");
        nearest = fmin(nearest, hypot(a.x - b.x, a.z - b.z));
        ck_assert_double_eq_tol(fabs(a.along - b.along), length / 2, 5);
    }
    ck_assert(nearest < 1.8 && rig_events(&r, "car.contact") == 0);
}

#define DESCENT                                                                                    \
    "{" CAR ", 'Course': {'components': {'Race': {}, 'TrackSurface': {}, 'Track': {'generate': "   \
    "{'length': 800, 'drop': 60, 'zones': {'ice': {'share': 0.15}}}}}}}"

TEST(the_racing_bot_laps_200_generated_tracks_with_no_contact_and_eight_all_finish) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        for (uint32_t bots = 1; bots <= 8; bots += 7) {
            RIG_SEEDED(r, seed, bots, seed % 4 == 3 ? DESCENT : "circuit");
            r.bot_count = bots;
            fixture_command(&r.frame, "{'command': 'set', 'entityId': 'Course', 'component': "
                                      "'Race', 'props': {'laps': 1}}");
            const char *reason = text_at(rig_await(&r, "race.over", 60000), "reason");
            ck_assert_msg(strcmp(reason, "finished") == 0, "seed %d, %u bots: %s", (int)seed, bots,
                          reason);
            ck_assert_msg(bots > 1 ||
                              rig_events(&r, "car.contact") + rig_events(&r, "car.reset") == 0,
                          "seed %d: contact", (int)seed);
        }
    }
}

/* A square of 200 m sides, with a point every metre that strays by up to `noise`. */
static const char *square(double noise) {
    static char points[65536];
    size_t used = 0;
    uint64_t stream = 1;
    for (int i = 0; i < 800; i++) {
        int side = i / 200, run = i % 200;
        double x = (side == 0   ? run
                    : side == 1 ? 200
                    : side == 2 ? 200 - run
                                : 0) +
                   random_between(&stream, -noise, noise);
        double z = (side == 0   ? 0
                    : side == 1 ? run
                    : side == 2 ? 200
                                : 200 - run) +
                   random_between(&stream, -noise, noise);
        used += (size_t)snprintf(points + used, sizeof points - used,
                                 "%s{'x':%.2f,'z':%.2f,'width':12}", i ? "," : "", x, z);
    }
    return points;
}

#define WALLED                                                                                     \
    ", 'Race': {'laps': 1, 'countdownSeconds': 0}, 'TrackSurface': {'section': [{'from': 'left', " \
    "'across': -4, 'height': 1, 'wall': true}, {'from': 'left', 'across': -3}, {'from': 'right', " \
    "'across': 3, 'wall': true}, {'from': 'right', 'across': 4, 'height': 1}]}"

TEST(cutting_inside_a_sharp_corner_meets_no_wall_that_is_not_there) {
    RIG(r, 1, RING(WALLED) "}", square(0));
    rig_do(
        &r,
        "{'command': 'entity.move', 'entityId': 'Car', 'x': 195.5, 'z': 3, 'yaw': 0, 'speed': 10}");
    rig_run(&r, 180);
    ck_assert(rig_events(&r, "car.contact") + rig_events(&r, "car.reset") == 0 &&
              rig_entity(&r, "Car").z > 20);
    ck_assert_double_eq_tol(fabs(rig_entity(&r, "Car").across), 4.5, 0.01);
}

TEST(the_racing_bot_is_not_slowed_by_sharp_corners_or_noisy_points) {
    for (int noisy = 0; noisy < 2; noisy++) {
        RIG(r, 1, RING(WALLED) "}", square(noisy * 0.5));
        r.bot_count = 1;
        ck_assert_double_lt(number_at(rig_await(&r, "race.finished", 6000), "seconds"), 800.0 / 12);
        ck_assert_uint_eq(rig_events(&r, "car.contact"), 0);
    }
}

TEST(a_crowd_collides_across_the_start_line_too) {
    RIG(r, 40, RING("") "}", ring());
    fixture_command(&r.frame,
                    "{'command': 'entity.move', 'entityId': 'Car#40', 'along': 1, 'across': 5}");
    rig_do(&r, "{'command': 'entity.move', 'entityId': 'Car', 'along': -1, 'across': 5}");
    ck_assert_str_eq(text_at(rig_event(&r, "car.contact", 0), "otherEntityId"), "Car#40");
}

TEST(bots_finish_a_short_open_track_and_a_late_joiner_there_finishes_last) {
    RIG(r, 4,
        "{" CAR ", 'Course': {'components': {'Race': {}, 'Track': {'points': [{'x': 0, 'z': 0}, "
        "{'x': 0, 'z': 90}]}}}}");
    r.bot_count = 4;
    rig_do(&r, "{'command': 'seat.leave', 'entityId': 'Car#4'}");
    rig_await(&r, "race.finished", 3000);
    rig_do(&r, "{'command': 'seat.take', 'entityId': 'Car#4'}");
    ck_assert_str_eq(text_at(rig_await(&r, "race.over", 3000), "reason"), "finished");
    ck_assert(rig_events(&r, "race.lap") == 4 && standing_of(&r, 3).position == 4);
}

TEST(what_stands_under_a_bridge_does_not_catch_a_car_on_it) {
    RIG(r, 1,
        "{" CAR ", 'Post': {'components': {'Obstacle': {'center': [0, 0]}}}, 'Course': "
        "{'components': {'Track': {'points': "
        "[{'x': 0, 'z': -60}, {'x': 0, 'z': 60}, {'x': 60, 'y': 5, 'z': 60}, {'x': 60, 'y': 10, "
        "'z': 0}, {'x': 20, 'y': 10, 'z': 0}, {'x': -60, 'y': 10, 'z': 0}]}}}}");
    for (size_t under = 0; under < 2; under++) {
        rig_do(&r, "{'command': 'entity.move', 'entityId': 'Car', 'x': 0, 'y': %d, 'z': 0}",
               under ? 0 : 10);
        ck_assert_uint_eq(rig_events(&r, "car.contact"), under);
    }
}

TEST(a_move_that_keeps_progress_counts_as_driven) {
    RIG(r, 1, RACE("'countdownSeconds': 0"), ring());
    for (int hop = 1; hop <= 4; hop++) {
        rig_do(&r,
               "{'command': 'entity.move', 'entityId': 'Car', 'along': %d, 'keepProgress': true}",
               100 * hop);
        ck_assert_double_eq_tol(standing_of(&r, 0).distance, 100 * hop, 0.01);
    }
    ck_assert_uint_eq(standing_of(&r, 0).laps, 1);
}
