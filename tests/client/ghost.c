#include "tools/client/camber_session.h"

#include "tests/support/fixture.h"
#include "tests/support/test.h"

/* Four seconds along z, at 10, 20, 30 and 40 m/s. As the second lap of 100 m, it starts at 100. */
static camber_ghost *ghost_of(const char *lap, int start_cm, const char *jumps) {
    camber_error error;
    camber_ghost *ghost = camber_ghost_create(
        fixture_value(
            "{'seconds': 4, 'lap': %s, 'xCm': [100, 0, 0, 0, -200], 'yCm': [50, 0, 0, 0, 0],"
            " 'zCm': [0, 1000, 2000, 3000, 4000], 'yawMrad': [3000, 1000, 0, 0, 0],"
            " 'distanceCm': [%d, 1000, 2000, 3000, 4000], 'jumps': %s}",
            lap, start_cm, jumps),
        &error);
    ck_assert_msg(ghost, "%s", error.message);
    return ghost;
}

static bool beside(camber_ghost *ghost, double seconds, camber_standing own,
                   camber_ghost_pose *pose) {
    camber_client_standing all[] = {{.id = "Rival"}, {.id = "Car", .standing = own}};
    camber_client_view view = {.car = &(camber_entity){.id = "Car"},
                               .race = &(camber_race){.seconds = seconds},
                               .standings = all,
                               .standing_count = 2};
    return camber_ghost_beside(ghost, &view, NULL, pose);
}

static void assert_beside(camber_ghost *ghost, double seconds, camber_standing own, double z,
                          double gap) {
    camber_ghost_pose pose;
    ck_assert(beside(ghost, seconds, own, &pose));
    ck_assert_double_eq_tol(pose.z, z, 1e-9);
    ck_assert_double_eq_tol(pose.gap_seconds, gap, 1e-9);
}

TEST(a_pose_lies_between_its_samples_and_stops_at_the_ends) {
    camber_ghost *ghost = ghost_of("null", 0, "[4]");
    camber_ghost_pose pose = camber_ghost_at(ghost, 0.5);
    ck_assert(pose.x == 1 && pose.y == 0.5 && pose.z == 5 && pose.yaw == 3.5);
    ck_assert_double_eq(camber_ghost_at(ghost, 2.5).z, 45);
    ck_assert_double_eq(camber_ghost_at(ghost, -1).z, 0);
    ck_assert_double_eq(camber_ghost_at(ghost, NAN).z, 0);
    ck_assert_double_eq(camber_ghost_at(ghost, INFINITY).z, 100);
    ck_assert_double_eq(camber_ghost_at(ghost, 3.4).z, 60); /* a jump is not driven through */
    ck_assert_double_eq(camber_ghost_at(ghost, 3.6).z, 100);
    camber_ghost_destroy(ghost);
}

TEST(the_gap_is_the_time_since_the_ghost_was_where_the_car_is) {
    camber_ghost *ghost = ghost_of("null", 0, "[]");
    assert_beside(ghost, -2, (camber_standing){.distance = -3}, 0, 0);
    assert_beside(ghost, 2, (camber_standing){.distance = 20}, 30, 0.5);
    assert_beside(ghost, 2, (camber_standing){.distance = 80}, 30, -1.5);
    assert_beside(ghost, 9, (camber_standing){.finished = true, .finish_seconds = 5}, 100, 1);
    ck_assert(!camber_ghost_beside(ghost, &(camber_client_view){0}, "Car", NULL));
    camber_ghost_destroy(ghost);
}

TEST(a_laps_ghost_sets_off_again_with_each_lap_even_one_that_is_taken_back) {
    camber_ghost *ghost = ghost_of("2", 10000, "[]");
    assert_beside(ghost, 2, (camber_standing){.distance = 20}, 30, 0.5);
    camber_standing second = {.laps = 1, .last_lap_seconds = 5, .distance = 120};
    assert_beside(ghost, 7, second, 30, 0.5);
    assert_beside(ghost, 12, (camber_standing){.laps = 2, .last_lap_seconds = 6, .distance = 210},
                  10, 0);
    second.distance = 180;
    assert_beside(ghost, 11, second, 100, 2.5);
    assert_beside(ghost, 12.5,
                  (camber_standing){.laps = 2, .last_lap_seconds = 6.5, .distance = 205}, 10, 0.5);
    assert_beside(ghost, 1, (camber_standing){.distance = 10}, 10, 0); /* a restart */
    camber_ghost_destroy(ghost);
}

TEST(a_laps_ghost_that_comes_in_mid_race_waits_for_the_line) {
    camber_ghost *ghost = ghost_of("1", 0, "[]");
    camber_ghost_pose pose;
    camber_standing own = {.laps = 3, .last_lap_seconds = 5, .distance = 399};
    ck_assert(!beside(ghost, 20.9, own, &pose));
    own.laps = 4;
    own.distance = 400;
    assert_beside(ghost, 21, own, 0, 0);
    own.distance = 420;
    assert_beside(ghost, 23, own, 30, 0.5);
    camber_ghost_destroy(ghost);
}

TEST(what_is_no_ghost_is_refused_by_name) {
    static const char *const cases[][2] = {
        {"{'type': 'error', 'code': 'not_found', 'message': 'pruned'}", "not_found: pruned"},
        {"{'xCm': [1]}", "ghost.xCm: must have 2 to"},
        {"{'xCm': [1, 2]}", "ghost.seconds"},
        {"{'seconds': 1, 'xCm': [1, 'a']}", "ghost.xCm[1]"},
        {"{'seconds': 1, 'xCm': [1, 2], 'yCm': [1, 2, 3]}", "ghost.yCm: must be a list of 2"},
        {"{'seconds': 1, 'xCm': [1, 2], 'yCm': [1, 2], 'zCm': [1, 2], 'yawMrad': [1, 2],"
         " 'distanceCm': [1, 2], 'jumps': [2]}",
         "ghost.jumps[0]"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        camber_error error;
        ck_assert_ptr_null(camber_ghost_create(fixture_value("%s", cases[i][0]), &error));
        assert_contains(error.message, cases[i][1]);
    }
}
