#include "core/track/course.h"

#include "core/surface/scales.h"
#include "tests/support/allocation.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

static camber_error error;

/* As the scene loader does it, but the course outlives its props. */
static course *course_try(camber_value track, camber_value surface, uint64_t seed) {
    reader at = {.error = &error};
    camber_buffer resolved = {0};
    size_t map = camber_open_map(&resolved, NULL);
    bool sound = course_resolve(&at, track, seed, &resolved);
    camber_close(&resolved, map);
    if (sound && resolved.failed)
        sound = error_no_memory(&error);
    course *made =
        sound ? course_create(&(course_source){&at, &at, camber_value_in(&resolved), surface, true})
              : NULL;
    camber_buffer_free(&resolved);
    return made;
}

static course *course_of(camber_value track, camber_value surface, uint64_t seed) {
    course *made = course_try(track, surface, seed);
    ck_assert_msg(made, "%s", error.message);
    return made;
}

#define NONE ((camber_value){0})
#define STRAIGHT(middle)                                                                           \
    "{'points': [{'x': 0, 'z': 0}, {'x': 0, 'z': -50" middle "}, {'x': 0, 'z': -100}]"

static camber_handling scales_at(const char *json, double along) {
    course *made = course_of(fixture_value("%s", json), NONE, 0);
    camber_handling scales = SCALES_NEUTRAL;
    course_scale_by_zones(made, along, &scales);
    course_destroy(made);
    return scales;
}

TEST(a_zone_scales_handling_by_its_weight) {
    ck_assert_double_eq_tol(scales_at(STRAIGHT(", 'zone': 'ice'") "}", 25).grip, 1 + (0.08 - 1) / 2,
                            1e-9);
    ck_assert_double_eq(scales_at(STRAIGHT(", 'zone': 'ice'") "}", 0).grip, 1);
    ck_assert_double_eq_tol(scales_at(STRAIGHT(", 'zone': 'dirt'") "}", 50).drag, 1.8, 1e-9);
    ck_assert_double_eq(scales_at(STRAIGHT(", 'zone': 'paint'") "}", 50).grip, 1);
    camber_handling fast = scales_at(
        STRAIGHT(", 'zone': 'fast'") ", 'zones': {'fast': {'surface': 'oil', 'maxSpeedScale': 2}}}",
        50);
    ck_assert_double_eq_tol(fast.max_speed, 2, 1e-9);
    ck_assert_double_eq_tol(fast.grip, 0.12, 1e-9);
}

static void assert_walls(camber_value surface, double left, double right) {
    course *made = course_of(fixture_value(STRAIGHT(", 'width': 20") "}"), surface, 0);
    camber_station station = camber_track_at(course_track(made), 50);
    double walls[2];
    course_walls(made, &station, &walls[0], &walls[1]);
    ck_assert_double_eq_tol(walls[0], left, 1e-5);
    ck_assert_double_eq_tol(walls[1], right, 1e-5);
    course_destroy(made);
}

TEST(the_innermost_wall_on_each_side_follows_its_anchor) {
    assert_walls(NONE, -FIELD_FAR, FIELD_FAR);
    assert_walls(fixture_value("{}"), -17, 17);
    assert_walls(fixture_value("{'section': [{'across': -30, 'wall': true}, {'across': -29},"
                               "{'from': 'left', 'across': -2, 'wall': true},"
                               "{'from': 'left', 'across': -1}, {'across': 40}]}"),
                 -11, FIELD_FAR);
}

static uint64_t digest_of(const char *track, const char *surface, uint64_t seed) {
    course *made = course_of(fixture_value("%s", track), fixture_value("%s", surface), seed);
    uint64_t digest = course_digest(made);
    course_destroy(made);
    return digest;
}

TEST(the_digest_covers_driving_and_not_drawing) {
    uint64_t plain = digest_of(STRAIGHT("") "}", "{}", 0);
    ck_assert(plain ==
              digest_of(STRAIGHT(", 'zone': 'paint'") "}", "{'spacing': 2, 'terrain': {}}", 0));
    ck_assert(plain != digest_of(STRAIGHT(", 'zone': 'ice'") "}", "{}", 0));
    ck_assert(plain != digest_of(STRAIGHT(", 'bank': 0.1") "}", "{}", 0));
    ck_assert(plain !=
              digest_of(STRAIGHT("") "}", "{'section': [{'across': -1}, {'across': 1}]}", 0));
}

TEST(a_generated_track_takes_the_runs_seed_unless_it_has_its_own) {
    uint64_t seven = digest_of("{'generate': {}}", "{}", 7);
    ck_assert(seven != digest_of("{'generate': {}}", "{}", 8));
    ck_assert(seven == digest_of("{'generate': {'seed': 7}}", "{}", 8));
}

static void assert_never_near_itself(const camber_track *track, double apart) {
    enum { SAMPLES = 400 };
    camber_station at[SAMPLES];
    double step = camber_track_length(track) / SAMPLES, nearest = DBL_MAX, tightest = 0;
    for (int i = 0; i < SAMPLES; i++) {
        at[i] = camber_track_at(track, i * step);
        tightest = real_max(tightest, fabs(at[i].curvature));
        for (int k = 0; k < i; k++) {
            int gap = camber_track_closed(track) && i - k > SAMPLES / 2 ? SAMPLES - i + k : i - k;
            if (gap * step > 2 * apart)
                nearest = real_min(nearest, real_length(at[i].x - at[k].x, at[i].z - at[k].z));
        }
    }
    ck_assert_double_ge(nearest, apart);
    ck_assert_double_ge(1 / tightest, 0.38 * apart);
}

TEST(generated_tracks_keep_their_length_their_distance_and_a_straight_start) {
    static const double lengths[] = {1200, 1200, 600, 200, 3000};
    for (uint64_t seed = 0; seed < 400; seed++) {
        double length = lengths[seed % 5];
        bool closed = seed % 2;
        course *made = course_of(fixture_value("{'closed': %s, 'generate': {'length': %g}}",
                                               closed ? "true" : "false", length),
                                 NONE, seed);
        const camber_track *track = course_track(made);
        ck_assert(camber_track_closed(track) == closed);
        ck_assert_double_eq_tol(camber_track_length(track), length, length / 100);
        assert_never_near_itself(track, 12 + 2 * 12);
        ck_assert_double_eq_tol(
            camber_track_at(track, closed ? -0.06 * length : real_min(0.06 * length, 100)).x, 0,
            0.2);
        ck_assert_double_eq_tol(camber_track_at(track, length * 2).y, closed ? 0 : -length / 10,
                                0.5);
        course_destroy(made);
    }
}

TEST(generated_zones_take_their_share) {
    course *made = course_of(
        fixture_value(
            "{'generate': {'length': 4000, 'drop': 300, 'zones': {'ice': {'share': 0.3}}}}"),
        NONE, 1);
    double icy = 0;
    for (int along = 0; along < 4000; along++)
        icy += camber_track_zone_weight(course_track(made), along, "ice");
    ck_assert_double_eq_tol(icy / 4000, 0.3, 0.04);
    course_destroy(made);
}

TEST(bad_props_are_refused_by_name) {
    static const char *const cases[][3] = {
        {"{}", "{}", "needs exactly one of"},
        {"{'csv': 'monza.csv'}", "{}", "csv: only a scene that is loaded from a file"},
        {STRAIGHT(", 'width': 0") "}", "{}", "points[1].width: must be above 0"},
        {"{'generate': {'length': 150}}", "{}", "generate.length: must be at least 198"},
        {"{'closed': true, 'generate': {'drop': 9}}", "{}", "closed: a track with a \"drop\""},
        {STRAIGHT("") "}", "{'section': [{}]}", "section: needs at least 2 points"},
        {STRAIGHT("") "}", "{'section': [{'across': 5}, {}]}", "from the left to the right"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert(
            !course_try(fixture_value("%s", cases[i][0]), fixture_value("%s", cases[i][1]), 0));
        assert_contains(error.message, cases[i][2]);
    }
}

TEST(any_allocation_may_fail) {
    camber_value track = fixture_value("{'generate': {'zones': {'ice': {}}}}");
    for (size_t n = 0;; n++) {
        allocation_fail_after(n);
        course *made = course_try(track, NONE, 0);
        bool failed = allocation_stop_failing();
        ck_assert(failed ? !made && error.status == CAMBER_NO_MEMORY : made != NULL);
        course_destroy(made);
        if (!failed)
            break;
    }
}
