#include "core/math/random.h"
#include "tests/core/rig.h"
#include "tests/support/allocation.h"

#include <stdio.h>

#define FAN(more)                                                                                  \
    "{'ranges': {'angles': [2.5, -3.14159, -2, -1.5707963267948966, -0.7, -0.1, -0.02, 0, 0.03, "  \
    "0.3, 1.2, 1.5707963267948966], 'range': 120" more "}}"
static const double fan[] = {2.5,   -3.14159, -2,   -M_PI / 2, -0.7, -0.1,
                             -0.02, 0,        0.03, 0.3,       1.2,  M_PI / 2};
enum { FAN_RANGE = 120, MOST = 256 };

#define ROAD(props) "'Road': {'components': {'RoadTreadmill': {'player': 'Car', " props "}}}"
#define STRAIGHT ROAD("'laneWidth': 10, 'scrollSpeed': 0, 'verge': 'gravel'")
#define PARKED(id, x, z) "'" id "': {'components': {" BOX_AT(x, z) ", 'CarDrive': {}}}"

typedef struct reading {
    float at[MOST];
} reading;

static reading sense(const rig *r, uint32_t seat, const char *request) {
    camber_error error;
    reading seen = {0};
    camber_sensors *sensors = camber_sensors_create(fixture_value("%s", request), &error);
    ck_assert_msg(sensors, "%s", error.message);
    ck_assert_uint_le(camber_sensors_size(sensors), MOST);
    camber_sensors_read(sensors, r->world, seat, seen.at);
    camber_sensors_destroy(sensors);
    return seen;
}

#define assert_reads(got, wanted) ck_assert_double_eq_tol(got, wanted, 1e-4)

/* ---- Range finders, against a walk in small steps ---- */

typedef struct road_shape {
    const camber_track *track; /* or else: */
    double amplitude, wavelength, half_width;
    camber_entity solids[64];
    size_t solid_count;
} road_shape;

/* How far a point is inside the lane, or with a minus sign outside it. */
static double margin_of_lane(const road_shape *g, double x, double z, double *along) {
    if (!g->track)
        return g->half_width - fabs(x - g->amplitude * sin(2 * M_PI * z / g->wavelength));
    camber_place place = camber_track_follow(g->track, x, z, *along);
    camber_station at = camber_track_at(g->track, *along = place.along);
    double past_end = fabs((x - at.x) * at.forward_x + (z - at.z) * at.forward_z);
    double to_end = camber_track_closed(g->track)
                        ? INFINITY
                        : fmin(*along, camber_track_length(g->track) - *along);
    return past_end > 1e-6 ? -past_end
                           : fmin(to_end, fmin(place.across - at.left, at.right - place.across));
}

/* Every car of these scenes is 1.8 by 4 m. */
static double margin_of_solid(const camber_entity *e, double x, double z) {
    double dx = x - e->x, dz = z - e->z, s = sin(e->yaw), c = cos(e->yaw);
    bool car = e->roles & CAMBER_ROLE_CAR;
    return fmax(fabs(dx * c - dz * s) - (car ? 0.9 : e->obstacle.half_width),
                fabs(dx * s + dz * c) - (car ? 2 : e->obstacle.half_depth));
}

/* The ray is clear all the way, and ends on something or at its range. Returns whether on a solid.
 */
static bool check_ray(const road_shape *g, const camber_entity *car, double yaw, double length) {
    const double slack = 0.01;
    double along = car->along, lane = 0, solid = 0, walked = 0;
    bool on_road = margin_of_lane(g, car->x, car->z, &along) >= 0;
    for (int step = 0, last = false; !last; step++) {
        walked = 0.1 * step;
        last = walked >= length;
        double x = car->x + sin(yaw) * fmin(walked, length),
               z = car->z + cos(yaw) * fmin(walked, length);
        lane = on_road ? margin_of_lane(g, x, z, &along) : INFINITY;
        solid = INFINITY;
        for (size_t i = 0; i < g->solid_count; i++)
            solid = fmin(solid, margin_of_solid(&g->solids[i], x, z));
        if (length > 0 && fmin(lane, solid) < -slack)
            ck_abort_msg("a ray of %g m is blocked at %g m", length, walked);
    }
    if (length < FAN_RANGE && fmin(lane, solid) > slack)
        ck_abort_msg("a ray ends at %g m, %g m clear of everything", length, fmin(lane, solid));
    return solid < lane;
}

static void place_at_random(rig *r, const road_shape *g, const char *id, double along,
                            uint64_t *stream) {
    double share = random_between(stream, -0.05, 1.05), yaw = random_between(stream, -M_PI, M_PI);
    double at[3] = {g->amplitude * sin(2 * M_PI * along / g->wavelength) +
                        (2 * share - 1) * g->half_width,
                    0.5, along};
    if (g->track) {
        camber_station station = camber_track_at(g->track, along);
        camber_track_position(
            g->track, (camber_place){along, station.left + share * (station.right - station.left)},
            at);
    }
    fixture_command(
        &r->frame,
        "{'command': 'entity.move', 'entityId': '%s', 'x': %f, 'y': %f, 'z': %f, 'yaw': %f}", id,
        at[0], at[1], at[2], yaw);
}

static void check_rays(rig *r, road_shape g) {
    camber_scene_info scene = camber_scene_about(camber_world_scene(r->world));
    uint64_t stream = 1;
    int on_solids = 0, on_edges = 0;
    g.track = scene.track;
    for (int pose = 0; pose < 150; pose++) {
        double along = random_between(&stream, 0, g.track ? camber_track_length(g.track) : 5000);
        place_at_random(r, &g, "Car", along, &stream);
        place_at_random(r, &g, "Other", along + 9, &stream);
        place_at_random(r, &g, "Block", along - 8, &stream);
        rig_run(r, 1);
        camber_entity car = rig_entity(r, "Car");
        g.solids[0] = rig_entity(r, "Other");
        g.solids[1] = rig_entity(r, "Block");
        g.solid_count = 2;
        reading seen = sense(r, 0, FAN(", 'walls': false"));
        for (size_t i = 0; i < sizeof fan / sizeof *fan; i++) {
            bool solid =
                check_ray(&g, &car, car.yaw + (scene.right_handed ? -fan[i] : fan[i]), seen.at[i]);
            on_solids += solid;
            on_edges += !solid && seen.at[i] > 0 && seen.at[i] < FAN_RANGE;
        }
    }
    ck_assert_int_gt(on_solids, 30);
    ck_assert_int_gt(on_edges, 1000);
}

#define COMPANY                                                                                    \
    CAR ", " PARKED("Other", 0, 20) ", 'Block': {'components': {'Obstacle': {'center': [0, 0], "   \
                                    "'halfWidth': 1.5, 'halfDepth': 0.5}}}"

TEST(range_finders_agree_with_brute_force_on_roads) {
    static const road_shape roads[] = {{.amplitude = 0, .wavelength = 100, .half_width = 5},
                                       {.amplitude = 14, .wavelength = 420, .half_width = 7.5},
                                       {.amplitude = -9, .wavelength = 50, .half_width = 6},
                                       {.amplitude = 2, .wavelength = 25, .half_width = 5}};
    for (size_t i = 0; i < sizeof roads / sizeof *roads; i++) {
        RIG(r, 1,
            "{" COMPANY
            ", 'Rules': {'components': {'Rules': {'handedness': '%s'}}}, " ROAD("'scrollSpeed': 0, "
                                                                                "'curveAmplitude': "
                                                                                "%g, "
                                                                                "'curveWavelength':"
                                                                                " %g, 'laneWidth': "
                                                                                "%g") "}",
            i % 2 ? "left" : "right", roads[i].amplitude, roads[i].wavelength,
            2 * roads[i].half_width);
        check_rays(&r, roads[i]);
    }
}

TEST(range_finders_agree_with_brute_force_on_tracks) {
    static const char *const tracks[] = {
        "'generate': {'seed': 3, 'length': 900}",
        "'generate': {'seed': 4, 'length': 500}, 'closed': false",
        /* A figure of eight whose width changes. */
        "'closed': true, 'points': [{'x': 0, 'z': 0, 'width': 9}, {'x': 70, 'z': 50, 'width': 16}, "
        "{'x': 120, 'z': 0, 'width': 8}, {'x': 70, 'z': -50, 'width': 12}, {'x': 0, 'y': 8, 'z': "
        "0, 'width': 9}, "
        "{'x': -70, 'z': 50, 'width': 14}, {'x': -120, 'z': 0, 'width': 10}, {'x': -70, 'z': -50, "
        "'width': 8}]"};
    for (size_t i = 0; i < 6; i++) {
        RIG(r, 1,
            "{" COMPANY ", 'Rules': {'components': {'Rules': {'handedness': '%s'}}}, 'T': "
            "{'components': {'Track': {%s}}}}",
            i % 2 ? "left" : "right", tracks[i / 2]);
        check_rays(&r, (road_shape){.wavelength = 1});
    }
}

TEST(each_kind_of_target_can_be_left_out) {
    RIG(r, 1,
        "{" CAR ", " STRAIGHT ", " PARKED("Other", 0, 20) ", 'Block': {'components': {" BOX_AT(
            0, 50) ", 'Obstacle': {'halfWidth': 1, 'halfDepth': 1}}}}");
    assert_reads(sense(&r, 0, "{'ranges': {'angles': [0]}}").at[0], 18);
    assert_reads(sense(&r, 0, "{'ranges': {'angles': [0], 'cars': false}}").at[0], 49);
    assert_reads(
        sense(&r, 0, "{'ranges': {'angles': [0], 'cars': false, 'obstacles': false}}").at[0], 200);
    assert_reads(sense(&r, 0, "['ranges']").at[18], 5);
    assert_reads(sense(&r, 0, "{'ranges': {'edges': false}}").at[18], 200);
}

/* ---- Walls ---- */

#define RING_M 60.0

/* A circle about the origin with a lane of 10 m. */
static const char *ring_points(void) {
    static char text[8192];
    char *end = text;
    for (int i = 0; i < 90; i++)
        end += snprintf(end, 64, "%s{'x': %f, 'z': %f, 'width': 10}", i ? ", " : "",
                        RING_M * cos(i * M_PI / 45), RING_M * sin(i * M_PI / 45));
    return text;
}

/* How far a ray from between two circles about the origin runs before it meets one. */
static double run_between_circles(const camber_entity *car, double yaw, double inner,
                                  double outer) {
    double along = car->x * sin(yaw) + car->z * cos(yaw);
    double aside_squared = car->x * car->x + car->z * car->z - along * along;
    return along < 0 && aside_squared < inner * inner
               ? -along - sqrt(inner * inner - aside_squared)
               : -along + sqrt(outer * outer - aside_squared);
}

/* A ray may end anywhere between where it would on walls a little nearer and a little further. */
static void check_ring_ray(const camber_entity *car, double yaw, double reach, double got) {
    const double slack = 0.03;
    ck_assert_double_ge(
        got, run_between_circles(car, yaw, RING_M - reach + slack, RING_M + reach - slack));
    ck_assert_double_le(
        got, run_between_circles(car, yaw, RING_M - reach - slack, RING_M + reach + slack));
}

TEST(a_scan_meets_the_walls_all_round_and_so_do_range_finders_off_the_road) {
    uint64_t stream = 3;
    for (int hand = -1; hand <= 1; hand += 2) {
        RIG(r, 1,
            "{" CAR ", 'T': {'components': {'Rules': {'handedness': '%s'}, 'TrackSurface': {}, "
            "'Track': {'closed': true, 'points': [%s]}}}}",
            hand > 0 ? "left" : "right", ring_points());
        for (int pose = 0; pose < 40; pose++) {
            double turn = random_between(&stream, 0, 2 * M_PI),
                   out = random_between(&stream, -9, 9);
            rig_launch(&r, "Car", (RING_M + out) * cos(turn), (RING_M + out) * sin(turn), pose, 0);
            rig_run(&r, 1);
            camber_entity car = rig_entity(&r, "Car");
            reading scan =
                sense(&r, 0, "{'walls': {'count': 181, 'fieldOfView': 6.2832, 'range': 200}}");
            for (int i = 0; i <= 180; i++) /* the default walls stand 7 m from the lane */
                check_ring_ray(&car, car.yaw + hand * (i - 90) * M_PI / 90, 12, scan.at[i]);
            reading seen = sense(&r, 0, FAN(""));
            for (size_t i = 0; i < sizeof fan / sizeof *fan && fabs(out) > 5.1; i++)
                if (seen.at[i] < FAN_RANGE)
                    check_ring_ray(&car, car.yaw + hand * fan[i], 12, seen.at[i]);
            if (fabs(out) > 5.1)
                ck_assert_float_lt(fminf(seen.at[1], seen.at[7]), FAN_RANGE);
        }
    }
}

#define LINE "'Track': {'points': [{'x': 0, 'z': 50}, {'x': 0, 'z': -200}]}"

TEST(range_finders_see_a_wall_that_stands_in_the_lane_unless_told_not_to) {
    RIG(r, 1,
        "{" CAR ", 'T': {'components': {" LINE ", 'TrackSurface': {'section': [{'across': -8}, "
        "{'across': 4, 'wall': true}, {'across': 4, 'height': 1}, {'across': 8}]}}}}");
    rig_do(&r, "{'command': 'entity.move', 'entityId': 'Car', 'along': 50, 'across': 0}");
    assert_reads(sense(&r, 0, "['ranges']").at[0], 6);
    assert_reads(sense(&r, 0, "['ranges']").at[18], 4);
    assert_reads(sense(&r, 0, "{'ranges': {'walls': false}}").at[18], 6);
}

TEST(a_scan_sees_cars_and_the_walls_of_an_endless_road) {
    RIG(r, 1,
        "{" CAR ", " ROAD("'scrollSpeed': 0, 'verge': 'wall'") ", " PARKED("Other", 0, 20) "}");
    reading seen = sense(&r, 0, "{'walls': {'count': 5, 'fieldOfView': 3.14159265}}");
    const double wanted[] = {5, 5 * sqrt(2), 18, 5 * sqrt(2), 5};
    for (int i = 0; i < 5; i++)
        assert_reads(seen.at[i], wanted[i]);
    assert_reads(sense(&r, 0, "{'walls': {'count': 3, 'cars': false}}").at[1], 30);
    RIG(open, 1, "{" CAR ", " STRAIGHT "}");
    assert_reads(sense(&open, 0, "{'walls': {'count': 3}}").at[0], 30);
}

TEST(every_car_of_a_crowd_is_seen) {
    RIG(r, 1,
        "{" CAR
        ", 'P': {'components': {" BOX_AT(0, 0) ", 'CarDrive': {}, 'Pool': {'size': 300}}}}");
    for (int i = 299; i >= 0; i--)
        fixture_command(&r.frame, "{'command': 'pool.spawn', 'pool': 'P', 'x': 0, 'z': %d}",
                        10 + 5 * i);
    rig_run(&r, 1);
    reading seen = sense(
        &r, 0, "{'ranges': {'angles': [0]}, 'opponents': {'sectors': 1}, 'cars': {'count': 2}}");
    assert_reads(seen.at[0], 8);
    assert_reads(seen.at[1], 10);
    assert_reads(seen.at[3], 10);
    assert_reads(seen.at[11], 15);
}

TEST(a_car_is_in_the_sector_of_its_angle_however_near_the_line_between_two) {
    RIG(r, 1, "{" CAR ", " PARKED("Other", 0, 20) "}");
    for (int i = 0; i < 400; i++) {
        int line = i / 2;
        double angle = (line + 0.5 + (i % 2 ? 1e-5 : -1e-5)) * M_PI / 100;
        rig_do(&r, "{'command': 'entity.move', 'entityId': 'Other', 'x': %.12f, 'z': %.12f}",
               50 * sin(angle), 50 * cos(angle));
        assert_reads(sense(&r, 0, "{'opponents': {'sectors': 200}}").at[(line + i % 2) % 200], 50);
    }
}

/* ---- Noise ---- */

TEST(noise_has_its_deviation_and_follows_from_the_seed_the_tick_and_the_seat) {
    static const char *const noisy = "{'width': {'noise': 0.5}, 'pose': {'noise': {'z': 2}}}";
    RIG_SEEDED(r, 5, 2, "{" CAR ", " STRAIGHT "}");
    RIG_SEEDED(same, 5, 2, "{" CAR ", " STRAIGHT "}");
    RIG_SEEDED(other, 6, 2, "{" CAR ", " STRAIGHT "}");
    assert_reads(sense(&r, 0, noisy).at[0], sense(&same, 0, noisy).at[0]);
    ck_assert_float_ne(sense(&r, 0, noisy).at[0], sense(&other, 0, noisy).at[0]);
    ck_assert_float_ne(sense(&r, 0, noisy).at[0], sense(&r, 1, noisy).at[0]);
    const int count = 2000;
    double sum = 0, squares = 0, products = 0, z_squares = 0;
    for (int i = 0; i < count; i++) {
        camber_world_step(r.world, &r.frame, NULL);
        reading seen = sense(&r, 0, noisy);
        double error = seen.at[0] - 10;
        sum += error, squares += error * error;
        products += error * seen.at[2], z_squares += seen.at[2] * seen.at[2];
        ck_assert_float_eq(seen.at[1], 0);
    }
    ck_assert_double_eq_tol(sum / count, 0, 4 * 0.5 / sqrt(count));
    ck_assert_double_eq_tol(sqrt(squares / count), 0.5, 0.04);
    ck_assert_double_eq_tol(sqrt(z_squares / count), 2, 0.16);
    ck_assert_double_eq_tol(products / count, 0, 4 / sqrt(count));
    reading table = sense(&r, 0, "{'cars': {'count': 2, 'noise': {'forward': 1}}}");
    ck_assert_float_ne(table.at[1], sense(&r, 0, "['cars']").at[1]);
    ck_assert_float_eq(table.at[9], 0);
}

/* ---- Signs and units ---- */

TEST(a_steady_right_turn_reads_as_geometry_has_it) {
    static const char *const laws[] = {"'CarDrive': {}", "'SingleTrack': {}"};
    for (int i = 0; i < 4; i++) {
        int hand = i % 2 ? 1 : -1;
        RIG(r, 1,
            "{'Car': {'tags': ['player'], 'components': {" BOX_AT(
                0, 0) ", %s}}, "
                      "'Rules': {'components': {'Rules': {'handedness': '%s'}}}}",
            laws[i / 2], hand > 0 ? "left" : "right");
        rig_launch(&r, "Car", 0, 0, 0, 12);
        rig_drive(&r, 0, 0, 10.0 / 127);
        rig_run(&r, 60);
        camber_entity before = rig_entity(&r, "Car");
        rig_run(&r, 1);
        camber_entity car = rig_entity(&r, "Car");
        reading seen = sense(&r, 0, "['pose', 'yawRate', 'slip', 'steeringAngle']");
        double rate = hand * (car.yaw - before.yaw) * 60;
        assert_reads(seen.at[0], car.x);
        assert_reads(seen.at[1], car.z);
        assert_reads(seen.at[2], car.yaw);
        ck_assert_double_gt(rate, 0.1);
        ck_assert_double_eq_tol(seen.at[3], rate, 1e-3);
        assert_reads(seen.at[4], hand * (atan2(car.vx, car.vz) - car.yaw));
        ck_assert_double_eq_tol(seen.at[5], i / 2 ? 1.066 * 10 / 127 : atan(2.4 * rate / car.speed),
                                1e-3);
    }
}

TEST(right_is_positive_in_either_handedness) {
    for (int hand = -1; hand <= 1; hand += 2) {
        RIG(r, 1,
            "{" CAR ", " STRAIGHT ", 'Rules': {'components': {'Rules': {'handedness': '%s'}}}}",
            hand > 0 ? "left" : "right");
        rig_drive(&r, 1, 0, 0.2);
        rig_run(&r, 60);
        camber_entity car = rig_entity(&r, "Car");
        reading seen = sense(&r, 0, "['progress', 'speed', 'headingError', 'width', 'lateral']");
        ck_assert(seen.at[0] > 0 && seen.at[2] > 0);
        assert_reads(seen.at[0], hand * car.x / 5);
        assert_reads(seen.at[1], 10);
        assert_reads(seen.at[2], hand * car.yaw);
        assert_reads(seen.at[3], car.speed);
        assert_reads(seen.at[4], car.z);
    }
}

TEST(other_cars_are_listed_nearest_first_and_by_sector) {
    RIG(r, 1,
        "{" CAR ", " STRAIGHT ", " PARKED("Far", 0, 30) ", " PARKED("Left", -4, 0) ", " PARKED(
            "Behind", 3, -4) ", " PARKED("Gone", 0, 300) "}");
    rig_drive(&r, 1, 0, 0);
    reading sectors = sense(&r, 0, "['opponents']");
    for (int i = 0; i < 36; i++) /* atan2(3, -4) is 143 degrees */
        assert_reads(sectors.at[i], i == 0 ? 30 : i == 27 ? 4 : i == 14 ? 5 : 200);
    rig_run(&r, 6);
    camber_entity car = rig_entity(&r, "Car");
    const double rows[4][8] = {{1, -car.z, -4, -car.speed, 0, 0, -car.z, -4},
                               {1, -4 - car.z, 3, -car.speed, 0, 0, -4 - car.z, 3},
                               {1, 30 - car.z, 0, -car.speed, 0, 0, 30 - car.z, 0},
                               {0}};
    reading table = sense(&r, 0, "['cars']");
    for (int i = 0; i < 32; i++)
        assert_reads(table.at[i], rows[i / 8][i % 8]);
    assert_reads(sense(&r, 0, "{'cars': {'count': 1}}").at[2], -4);
}

TEST(curvature_waypoints_and_surface_look_down_the_road) {
    RIG(bends, 1,
        "{" CAR ", " ROAD("'scrollSpeed': 0, 'curveAmplitude': 10, 'curveWavelength': 200") "}");
    reading seen = sense(&bends, 0, "{'curvature': {'distances': [0, 50, 150]}}");
    double crest = 10 * pow(2 * M_PI / 200, 2); /* out to the right, it bends back left */
    assert_reads(seen.at[0], 0);
    assert_reads(seen.at[1], -crest);
    assert_reads(seen.at[2], crest);

    seen = sense(&bends, 0, "{'waypoints': {'distances': [50]}}");
    assert_reads(seen.at[0], 50);
    assert_reads(seen.at[1], 10);

    RIG(r, 1,
        "{" CAR ", " STRAIGHT ", 'Oil': {'components': {" BOX_AT(
            0, 20) ", 'SurfacePatch': {'surface': 'oil', 'shape': 'disc', 'radius': 3}}}}");
    const double ahead[] = {1, 1, 1, 1, 1, 1, 1, 0.12, 1, 1, 1, 1}, verge[] = {0, 0.5, 0.75};
    for (int i = 0; i < 12; i++)
        assert_reads(sense(&r, 0, "['surface']").at[i], ahead[i]);
    rig_move(&r, "Car", 6, 0);
    for (int i = 0; i < 12; i++)
        assert_reads(sense(&r, 0, "['surface']").at[i], verge[i % 3]);
}

TEST(a_scrolling_road_counts_as_speed_and_progress) {
    RIG(r, 1, "{'Car': " SEAT_AT(0, 0, "'holdZ': true") ", " ROAD("'scrollSpeed': 30") "}");
    rig_run(&r, 120);
    reading seen = sense(&r, 0, "['forwardSpeed', 'progress']");
    assert_reads(seen.at[0], 30);
    assert_reads(seen.at[1], 60);
}

TEST(a_free_seat_reads_zeros) {
    RIG(r, 2, "highway");
    rig_do(&r, "{'command': 'seat.leave', 'entityId': 'Car#2'}");
    for (uint32_t seat = 1; seat <= 2; seat++) {
        reading seen = sense(&r, seat, "true");
        for (int i = 0; i < MOST; i++)
            ck_assert_float_eq(seen.at[i], 0);
        ck_assert(!camber_world_footing(r.world, seat, &(camber_footing){0}));
    }
}

/* ---- The set ---- */

TEST(a_wrong_request_is_named) {
    static const char *const cases[][2] = {
        {"['rnages']", "sensors: unknown sensor \"rnages\"; the nearest known is \"ranges\""},
        {"[3]", "sensors[0]: must be a sensor's name"},
        {"'ranges'", "sensors: must be true, a list"},
        {"{'ranges': 3}", "sensors.ranges: must be true, false or a map"},
        {"{'ranges': {'angels': []}}", "\"angles\""},
        {"{'ranges': {'angles': []}}", "sensors.ranges.angles: must hold 1 to 360"},
        {"{'ranges': {'angles': [0, 45]}}", "sensors.ranges.angles[1]: must be radians"},
        {"{'cars': {'count': 65}}", "sensors.cars.count"},
        {"{'speed': {'range': 1}}", "sensors.speed.range: unknown"},
        {"{'speed': {'noise': -1}}", "sensors.speed.noise: must be a standard deviation"},
        {"{'pose': {'noise': 1}}", "sensors.pose.noise: must be a map from columns"},
        {"{'pose': {'noise': {'jaw': 1}}}", "\"yaw\""},
        {"{'walls': {'count': 2161}}", "sensors.walls.count"},
        {"{'walls': {'fieldOfView': 270}}", "sensors.walls.fieldOfView"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        camber_error error;
        ck_assert_ptr_null(camber_sensors_create(fixture_value("%s", cases[i][0]), &error));
        assert_contains(error.message, cases[i][1]);
    }
}

TEST(reading_allocates_nothing_and_a_restored_world_reads_the_same) {
    static const char *const scenes[] = {"highway", "circuit", "classic", "sled", "skidpad"};
    camber_sensors *all = camber_sensors_create((camber_value){0}, NULL);
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        RIG(r, 3, "%s", scenes[i]);
        r.bot_count = 3;
        rig_run(&r, 500);
        camber_buffer before = {0}, after = {0};
        camber_world_save(r.world, true, &before);
        camber_world *twin = camber_world_restore(NULL, before.data, before.size, NULL);
        reading seen = {0}, again = {0};
        size_t allocations = allocation_count();
        camber_sensors_read(all, r.world, 1, seen.at);
        ck_assert_uint_eq(allocation_count(), allocations);
        camber_sensors_read(all, twin, 1, again.at);
        ck_assert_mem_eq(&seen, &again, sizeof seen);
        camber_world_save(r.world, true, &after);
        ck_assert_mem_eq(before.data, after.data, before.size);
        camber_world_destroy(twin);
        camber_buffer_free(&before);
        camber_buffer_free(&after);
    }
    camber_sensors_destroy(all);
}
