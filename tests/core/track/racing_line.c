#include "core/track/racing_line.h"

#include "tests/support/test.h"

#include <stdlib.h>

#define WIDTH 12.0
#define ROOM (0.38 * WIDTH) /* from the middle of the lane to where the line may go */

typedef struct paths {
    camber_track *track;
    path *middle, *line;
} paths;

static paths paths_through(const camber_track_point *points, size_t count, bool closed) {
    paths made = {.track = camber_track_create(
                      &(camber_track_options){points, count, .closed = closed}, NULL)};
    made.middle = path_create(made.track);
    made.line = racing_line_create(made.middle);
    return made;
}

static void paths_free(paths *made) {
    free(made->line);
    free(made->middle);
    camber_track_destroy(made->track);
}

static double sharpest(const path *way) {
    double most = 0;
    for (uint32_t i = 0; i < way->count; i++)
        most = fmax(most, fabs(way->nodes[i].curvature));
    return most;
}

TEST(places_are_measured_from_the_circle_that_a_path_follows) {
    camber_track_point points[90];
    for (int i = 0; i < 90; i++)
        points[i] = (camber_track_point){100 * sin(i * REAL_TAU / 90), 0,
                                         100 * cos(i * REAL_TAU / 90), .width = WIDTH};
    paths made = paths_through(points, 90, true);
    double radius = hypot(made.middle->nodes[0].position.x, made.middle->nodes[0].position.z);
    ck_assert_double_eq_tol(radius, 100, 0.2);
    for (int i = 1; i < 62; i++) {
        path_place place;
        double angle = i / 10.0;
        path_locate(made.middle, (vec2){104 * sin(angle), 104 * cos(angle)}, 100 * angle + 9,
                    &place);
        ck_assert_double_eq_tol(place.offset, 104 - radius, 2e-3);
        ck_assert_double_eq_tol(place.distance, radius * angle, 0.1);
        ck_assert_double_eq_tol(place.forward.x, cos(angle), 1e-3);
        ck_assert_double_eq_tol(path_curvature_at(made.middle, &place, 10), -1 / radius, 1e-4);
    }
    paths_free(&made);
}

/* The largest arc through a right angle touches both outer edges and the apex. A line whose
 * curvature builds and fades is sharper at the apex, and a line of constant curvature cannot beat
 * it. */
TEST(the_line_takes_a_corner_from_outside_by_the_apex_to_outside) {
    camber_track_point points[61];
    for (int i = 0; i < 61; i++) {
        double turned = real_clamp((i - 25) / 10.0, 0, 1) * REAL_PI / 2;
        points[i] = (camber_track_point){30 - 30 * cos(turned) + 5 * fmax(i - 35, 0), 0,
                                         30 * sin(turned) + 5 * fmin(i - 25, 0), .width = WIDTH};
    }
    paths made = paths_through(points, 61, false);
    double widest_arc = 30 + ROOM + 2 * ROOM / (sqrt(2) - 1), nearest = DBL_MAX, least_x = 0;
    for (const path_node *node = made.line->nodes; node < made.line->nodes + made.line->count;
         node++) {
        nearest = fmin(nearest, hypot(node->position.x - 30, node->position.z));
        least_x = fmin(least_x, node->position.x);
        ck_assert(node->left < ROOM - WIDTH / 2 + 1e-9 && node->right > WIDTH / 2 - ROOM - 1e-9);
    }
    ck_assert_double_eq_tol(nearest, 30 - ROOM, 0.1);
    ck_assert_double_eq_tol(least_x, -ROOM, 0.1);
    ck_assert_double_eq_tol(sharpest(made.line) * widest_arc, 1.2, 0.2);
    paths_free(&made);
}

TEST(the_line_goes_straight_through_wiggles_that_fit_in_the_lane) {
    camber_track_point points[100];
    for (int i = 0; i < 100; i++)
        points[i] = (camber_track_point){2 * sin(i * i), 0, 5 * i, .width = WIDTH};
    paths made = paths_through(points, 100, false);
    ck_assert_double_lt(sharpest(made.line), 1 / 2000.0);
    paths_free(&made);
}
