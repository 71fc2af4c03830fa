#include "core/math/random.h"
#include "core/math/real.h"
#include "tests/support/test.h"

#include "core/camber.h"

#include <stdlib.h>

static camber_track *track_of(const camber_track_point *points, size_t count, bool closed) {
    camber_error error = {0};
    camber_track *track =
        camber_track_create(&(camber_track_options){points, count, .closed = closed}, &error);
    ck_assert_msg(track, "%s", error.message);
    return track;
}

static camber_track *circle(double radius, size_t count, bool left_handed) {
    camber_track_point *points = calloc(count, sizeof *points);
    for (size_t i = 0; i < count; i++) {
        double angle = REAL_TAU * (double)i / (double)count;
        points[i] = (camber_track_point){.x = radius * cos(angle),
                                         .z = radius * sin(angle),
                                         .width = 10,
                                         .bank = 0.1,
                                         .offset = 1};
    }
    camber_track *track = camber_track_create(
        &(camber_track_options){points, count, true, .left_handed = left_handed}, NULL);
    free(points);
    return track;
}

/* A figure of eight that passes over the origin 6 m up after a quarter, and under it later. */
static camber_track *bridge(void) {
    camber_track_point points[48];
    for (int i = 0; i < 48; i++) {
        double angle = REAL_TAU * i / 48;
        points[i] = (camber_track_point){200 * cos(angle), 3 + 3 * sin(angle), 90 * sin(2 * angle),
                                         .width = 12};
    }
    return track_of(points, 48, true);
}

static const camber_track_point descent[] = {
    {0, 0, 0, .width = 12}, {8, -4, -20, .width = 14, .zone = "ice"}, {-8, -8, -45, .width = 12}};

TEST(a_circle_has_its_circumference_and_curvature) {
    camber_track *track = circle(100, 90, false);
    ck_assert_double_eq_tol(camber_track_length(track), REAL_TAU * 100, 0.01);
    for (int along = -700; along < 700; along += 13) {
        camber_station at = camber_track_at(track, along);
        ck_assert_double_eq_tol(at.x, 100 * cos(along / 100.0), 0.01);
        ck_assert_double_eq_tol(at.z, 100 * sin(along / 100.0), 0.01);
        ck_assert_double_eq_tol(at.curvature, 0.01, 1e-4);
    }
    camber_track_destroy(track);
}

TEST(handedness_renames_the_sides_and_moves_nothing) {
    camber_track *right = circle(100, 90, false), *left = circle(100, 90, true);
    camber_station a = camber_track_at(right, 50), b = camber_track_at(left, 50);
    ck_assert_double_eq(a.curvature, -b.curvature);
    ck_assert_double_eq(a.right, 6);
    ck_assert_double_eq_tol(a.camber, tan(0.1), 1e-12);
    double p[3], q[3];
    camber_track_position(right, (camber_place){50, a.right}, p);
    camber_track_position(left, (camber_place){50, b.left}, q);
    ck_assert_mem_eq(p, q, sizeof p);
    camber_track_destroy(right);
    camber_track_destroy(left);
}

/* Barry and Goldman's pyramid, with knots a square root of the chord apart. */
static void pyramid(const camber_track_point *p, double share, double out[3]) {
    double t[4] = {0}, at[4][3];
    for (int i = 0; i < 4; i++) {
        memcpy(at[i], (double[]){p[i].x, p[i].y, p[i].z}, sizeof at[i]);
        if (i)
            t[i] = t[i - 1] + sqrt(hypot(hypot(p[i].x - p[i - 1].x, p[i].y - p[i - 1].y),
                                         p[i].z - p[i - 1].z));
    }
    double now = real_lerp(t[1], t[2], share);
    for (int level = 1; level <= 3; level++)
        for (int i = 0; i + level < 4; i++) {
            double from = level == 3 ? t[1] : t[i], to = level == 3 ? t[2] : t[i + level];
            for (int k = 0; k < 3; k++)
                at[i][k] = real_lerp(at[i][k], at[i + 1][k], (now - from) / (to - from));
        }
    memcpy(out, at[0], sizeof at[0]);
}

TEST(the_curve_is_centripetal_catmull_rom_by_arc_length_in_space) {
    const camber_track_point points[] = {{0, 0, 0, .width = 4},
                                         {5, 1, -8, .width = 4},
                                         {70, 20, -30, .width = 4},
                                         {75, 18, -5, .width = 4}};
    camber_track *track = track_of(points, 4, false);
    double along = camber_track_find(track, 5, 1, -8).along, before[3] = {5, 1, -8}, at[3];
    for (int i = 1; i <= 2000; i++) {
        pyramid(points, i / 2000.0, at);
        along += hypot(hypot(at[0] - before[0], at[1] - before[1]), at[2] - before[2]);
        camber_station station = camber_track_at(track, along);
        ck_assert_double_lt(hypot(hypot(at[0] - station.x, at[1] - station.y), at[2] - station.z),
                            0.002);
        memcpy(before, at, sizeof at);
    }
    camber_track_destroy(track);
}

TEST(a_zone_and_the_width_are_linear_in_distance_between_points) {
    camber_track *track = track_of(descent, 3, false);
    double middle = camber_track_find(track, 8, -4, -20).along, end = camber_track_length(track);
    ck_assert_double_eq(camber_track_zone_weight(track, 0, "ice"), 0);
    ck_assert_double_eq(camber_track_zone_weight(track, end, "ice"), 0);
    ck_assert_double_eq_tol(camber_track_zone_weight(track, middle, "ice"), 1, 1e-4);
    ck_assert_double_eq_tol(camber_track_zone_weight(track, middle / 4, "ice"), 0.25, 1e-4);
    ck_assert_double_eq(camber_track_zone_weight(track, middle, "dirt"), 0);
    camber_station at = camber_track_at(track, (middle + end) / 2);
    ck_assert_double_eq_tol(at.right - at.left, 13, 1e-3);
    camber_track_destroy(track);
}

TEST(following_round_trips_and_keeps_its_leg_over_a_crossing) {
    camber_track *track = bridge();
    double length = camber_track_length(track), previous = 0, world[3], worst = 0;
    uint64_t stream = 1;
    for (int i = 1; i < 3000; i++) {
        camber_place want = {fmod(i * 1.7, length), random_between(&stream, -12, 12)};
        camber_track_position(track, want, world);
        camber_place got = camber_track_follow(track, world[0], world[2], previous);
        worst = fmax(worst, hypot(got.along - want.along, got.across - want.across));
        previous = got.along;
    }
    ck_assert_double_lt(worst, 1e-9);
    camber_track_destroy(track);
}

TEST(height_tells_a_bridge_from_the_lane_below) {
    camber_track *track = bridge();
    double length = camber_track_length(track);
    ck_assert_double_eq_tol(camber_track_find(track, 3, 6.5, 3).along, length / 4, 6);
    ck_assert_double_eq_tol(camber_track_find(track, 3, 0.5, 3).along, length * 3 / 4, 6);
    ck_assert_double_eq_tol(camber_track_find(track, -200, 500, 0).along, length / 2, 0.1);
    camber_track_destroy(track);
}

TEST(stations_are_continuous_over_points_and_the_seam) {
    camber_track *track = bridge();
    double worst = 0;
    for (int i = -2000; i < 20000; i++) {
        camber_station a = camber_track_at(track, i * 0.01),
                       b = camber_track_at(track, (i + 1) * 0.01);
        worst = fmax(worst, fabs(a.curvature - b.curvature) + fabs(a.slope - b.slope) +
                                hypot(a.right_x - b.right_x, a.right_z - b.right_z));
    }
    ck_assert_double_lt(worst, 5e-4);
    camber_track_destroy(track);
}

TEST(following_is_defined_at_a_centre_past_an_end_and_far_away) {
    camber_track *ring = circle(100, 90, false),
                 *line = track_of((camber_track_point[]){{.width = 8}, {.z = -50, .width = 8}}, 2,
                                  false);
    ck_assert_double_eq_tol(camber_track_follow(ring, 0, 0, 30).across, 100, 0.01);
    ck_assert_double_eq_tol(camber_track_follow(ring, 0, 1e9, 0).along, REAL_TAU * 25, 0.01);
    camber_place past = camber_track_follow(line, 3, -80, 10),
                 before = camber_track_follow(line, -2, 9, 40);
    ck_assert(past.along == camber_track_length(line) && past.across == 3);
    ck_assert(before.along == 0 && before.across == -2);
    ck_assert_double_eq(camber_track_at(ring, NAN).x, 100);
    camber_track_destroy(ring);
    camber_track_destroy(line);
}

TEST(repeated_points_change_nothing_and_doubling_back_stays_finite) {
    camber_track *plain = track_of(descent, 3, false);
    camber_track *repeats =
        track_of((camber_track_point[]){descent[0], descent[0], descent[1], descent[1], descent[2]},
                 5, false);
    camber_track *back =
        track_of((camber_track_point[]){descent[0], descent[1], descent[0]}, 3, false);
    ck_assert_double_eq(camber_track_length(repeats), camber_track_length(plain));
    for (int i = 0; i <= 4096; i++) {
        camber_station at = camber_track_at(back, camber_track_length(back) * i / 4096);
        ck_assert(isfinite(at.curvature + at.slope) &&
                  fabs(hypot(at.right_x, at.right_z) - 1) < 1e-9);
    }
    camber_track_destroy(plain);
    camber_track_destroy(repeats);
    camber_track_destroy(back);
}

TEST(a_hundred_thousand_points_make_a_hundred_kilometres) {
    camber_track *track = circle(16000, 100000, false);
    ck_assert_double_eq_tol(camber_track_length(track), REAL_TAU * 16000, 0.01);
    camber_place place = camber_track_find(track, -16004, 0, 0);
    ck_assert_double_eq_tol(place.along, REAL_PI * 16000, 0.01);
    ck_assert_double_eq_tol(place.across, -4, 1e-4);
    camber_track_destroy(track);
}

TEST(a_bad_track_names_the_point_and_the_cause) {
    static const struct {
        camber_track_point second;
        size_t count;
        bool closed;
        const char *message;
    } cases[] = {
        {{.x = 9, .width = 5}, 1, false, "points: a track needs at least 2 points, got 1"},
        {{.width = 5}, 2, false, "points: the track has no length"},
        {{.x = 9}, 2, false, "points[1].width: must be above 0"},
        {{.x = NAN, .width = 5}, 2, false, "points[1].x: must be"},
        {{.y = 9, .width = 5}, 2, false, "points[1]: lies straight above"},
        {{.x = 9, .width = 5}, 2, true, "a closed track needs at least 3"},
        {{.x = 1e9, .width = 5}, 2, false, "a track may be 250000 m long"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        camber_error error;
        camber_track_point points[] = {{.width = 5}, cases[i].second};
        ck_assert(!camber_track_create(
            &(camber_track_options){points, cases[i].count, .closed = cases[i].closed}, &error));
        assert_contains(error.message, cases[i].message);
    }
}
