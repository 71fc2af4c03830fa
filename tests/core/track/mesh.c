/* Meshes are measured by dropping a line through every triangle, with none of the builder's code.
 */
#include "core/camber.h"
#include "core/math/real.h"
#include "tests/support/allocation.h"
#include "tests/support/test.h"

#include <stdlib.h>

static camber_track *track;
static camber_mesh *mesh;

static const camber_section_point apron[] = {{.from = CAMBER_FROM_LEFT, .across = -20, .spans = 4},
                                             {.from = CAMBER_FROM_LEFT, .spans = 4},
                                             {.from = CAMBER_FROM_RIGHT, .spans = 4},
                                             {.from = CAMBER_FROM_RIGHT, .across = 20}};

static camber_surface_options with_section(const camber_section_point *section, size_t count) {
    camber_surface_options options = camber_surface_defaults();
    options.section = section;
    options.section_count = count;
    return options;
}

static void release(void) {
    camber_mesh_destroy(mesh);
    camber_track_destroy(track);
}

static void build(camber_track_options shape, camber_surface_options options) {
    camber_error error = {0};
    release();
    track = camber_track_create(&shape, &error);
    mesh = track ? camber_mesh_build(track, &options, &error) : NULL;
    ck_assert_msg(mesh, "%s", error.message);
}

/* 100 m along -Z, so that x is `across`, with ice at its middle. */
static camber_track_options straight(void) {
    static const camber_track_point points[] = {
        {.width = 10}, {.z = -50, .width = 10, .zone = "ice"}, {.z = -100, .width = 10}};
    return (camber_track_options){.points = points, .count = 3};
}

/* Out along x = 0, and back along x = 16 after climbing by `climb`. */
static camber_track_options hairpin(double climb, double back_width) {
    static camber_track_point points[19];
    for (int i = 0; i < 8; i++) {
        points[i] = (camber_track_point){0, 0, -10 * i, .width = 8};
        points[18 - i] = (camber_track_point){16, climb, -10 * i, .width = back_width};
    }
    for (int i = 1; i < 4; i++)
        points[7 + i] = (camber_track_point){8 - 8 * cos(REAL_PI * i / 4), climb * i / 4,
                                             -70 - 8 * sin(REAL_PI * i / 4), .width = 8};
    return (camber_track_options){.points = points, .count = 19};
}

static camber_track_options eight(double rise) {
    static camber_track_point points[24];
    for (int i = 0; i < 24; i++) {
        double angle = REAL_TAU * i / 24;
        points[i] = (camber_track_point){70 * cos(angle), rise / 2 * (1 + sin(angle)),
                                         35 * sin(2 * angle), .width = 10};
    }
    return (camber_track_options){.points = points, .count = 24, .closed = true};
}

typedef struct layers {
    int count;
    double low, high;
} layers;

static double side_of(const float *a, const float *b, double x, double z) {
    return ((double)b[2] - a[2]) * (x - a[0]) - ((double)b[0] - a[0]) * (z - a[2]);
}

/* The upward triangles of the land, or of the rest, over a point. */
static layers drop(bool land, double x, double z) {
    layers found = {0, INFINITY, -INFINITY};
    x += 1.3e-4, z += 1.7e-4; /* off the edges, which two triangles share */
    for (const camber_mesh_zone *zone = mesh->zones; zone < mesh->zones + mesh->zone_count;
         zone++) {
        size_t count = land == !strcmp(zone->name, "terrain") ? zone->triangle_count : 0;
        for (const uint32_t *at = zone->indices; at < zone->indices + 3 * count; at += 3) {
            const float *a = zone->vertices[at[0]].position, *b = zone->vertices[at[1]].position,
                        *c = zone->vertices[at[2]].position;
            if (side_of(b, c, x, z) <= 0 || side_of(c, a, x, z) <= 0 || side_of(a, b, x, z) <= 0)
                continue;
            double u = side_of(b, c, x, z), v = side_of(c, a, x, z), w = side_of(a, b, x, z);
            double y = (u * a[1] + v * b[1] + w * c[1]) / (u + v + w);
            found = (layers){found.count + 1, fmin(found.low, y), fmax(found.high, y)};
        }
    }
    return found;
}

#define EACH_VERTEX(at, zone)                                                                      \
    for (const camber_vertex *at = (zone).vertices; (at) < (zone).vertices + (zone).vertex_count;  \
         (at)++)

TEST(a_section_is_laid_every_spacing_and_faces_up_in_either_handedness) {
    for (int left_handed = 0; left_handed < 2; left_handed++) {
        camber_track_options shape = straight();
        camber_surface_options options = with_section(apron, 4);
        shape.left_handed = left_handed;
        options.materials = (const char *[]){"snow"};
        options.material_count = 1;
        build(shape, options);
        ck_assert_uint_eq(mesh->zones[0].vertex_count, 201UL * 13);
        ck_assert_uint_eq(mesh->zones[0].triangle_count, 200UL * 12 * 2);
        ck_assert(drop(false, 24.9, -50).count == 1 && drop(false, -25.1, -50).count == 0);
        EACH_VERTEX(at, mesh->zones[0]) {
            ck_assert_float_eq(at->normal[1], 1);
            ck_assert_double_eq_tol(at->uv[0], at->position[0] / (left_handed ? -4 : 4), 1e-5);
            ck_assert_double_eq_tol(at->uv[1], at->position[2] / -4, 1e-5);
        }
    }
}

TEST(a_strip_draws_in_the_zone_that_weighs_more_than_half) {
    camber_surface_options options = with_section(apron, 4);
    options.materials = (const char *[]){"snow", "dirt", "ice"};
    options.material_count = 3;
    build(straight(), options);
    ck_assert_uint_eq(mesh->zone_count, 2);
    ck_assert_str_eq(mesh->zones[1].name, "ice");
    ck_assert_uint_eq(mesh->zones[1].triangle_count, 100UL * 12 * 2);
    EACH_VERTEX(at, mesh->zones[1])
    ck_assert_double_le(fabs(at->position[2] + 50.0), 25.001);
}

TEST(a_wall_shades_flat_from_its_crease) {
    camber_section_point section[] = {
        {.across = -7, .height = 2, .wall = true, .spans = 2}, {.across = -5}, {.across = 5}};
    build(straight(), with_section(section, 3));
    int ground = 0, wall = 0;
    EACH_VERTEX(at, mesh->zones[1]) {
        bool sloped =
            fabs(at->normal[0] - sqrt(0.5)) < 1e-6 && fabs(at->normal[1] - sqrt(0.5)) < 1e-6;
        wall += sloped && at->position[0] <= -5;
        ground += at->normal[1] == 1 && at->position[1] == 0;
    }
    ck_assert(wall == 101 * 3 && ground == 101 * 2);
}

TEST(height_is_along_the_up_of_a_banked_slope) {
    camber_track_point points[] = {{.width = 8, .bank = 0.3},
                                   {0, -30, -40, .width = 8, .bank = 0.3}};
    camber_section_point section[] = {{.across = -4, .height = 2}, {.across = 4, .height = 2}};
    build((camber_track_options){.points = points, .count = 2}, with_section(section, 2));
    double scale = hypot(hypot(tan(0.3), 0.75), 1),
           up[] = {-tan(0.3) / scale, 1 / scale, -0.75 / scale};
    EACH_VERTEX(at, mesh->zones[0]) {
        ck_assert_double_eq_tol(
            at->position[0] * up[0] + at->position[1] * up[1] + at->position[2] * up[2], 2, 1e-4);
        ck_assert_double_eq_tol(at->normal[0], up[0], 1e-4);
    }
}

static double ripple(void *context, double across, double along, const double point[3]) {
    (void)across, (void)along;
    return *(double *)context * sin(point[2] / 2);
}

static void gradient(void *context, double across, double along, bool wall, float color[3]) {
    (void)context, (void)wall;
    color[0] = (float)(along / 100);
    color[1] = (float)(across / 50 + 0.5);
}

TEST(normals_follow_the_lift_and_colours_the_paint) {
    camber_surface_options options = with_section(apron, 4);
    options.lift = ripple;
    options.paint = gradient;
    options.context = &(double){0.05};
    build(straight(), options);
    EACH_VERTEX(at, mesh->zones[1]) {
        double z = at->position[2];
        ck_assert_double_eq_tol(at->position[1], 0.05 * sin(z / 2), 1e-5);
        ck_assert_double_eq_tol(at->normal[2], -0.025 * cos(z / 2), 5e-4);
        ck_assert_double_eq_tol(at->color[0], -z / 100, 1e-5);
        ck_assert_double_eq_tol(at->color[1], at->position[0] / 50.0 + 0.5, 1e-5);
    }
}

TEST(aprons_stop_at_the_line_between_the_legs_of_a_hairpin) {
    build(hairpin(3, 8), with_section(apron, 4));
    for (int z = -5; z > -55; z -= 7) {
        for (int i = 0; i < 160; i++) {
            double x = -23.8 + 0.4 * i;
            layers found = drop(false, x, z);
            ck_assert_int_eq(found.count, 1);
            ck_assert_double_eq_tol(found.high, x < 8 ? 0 : 3, 1e-4);
        }
    }
}

TEST(an_apron_stops_short_of_a_lane_that_reaches_past_that_line) {
    build(hairpin(-3, 20), with_section(apron, 4));
    ck_assert_double_eq_tol(drop(false, 6.1, -30).high, -3, 1e-4);
    ck_assert_double_eq_tol(drop(false, 5.9, -30).high, 0, 1e-4);
}

TEST(an_inner_edge_that_would_fold_covers_the_ground_once) {
    camber_track_point points[] = {{0, 0, 30, .width = 14},
                                   {0, 0, 3, .width = 14},
                                   {3, 0, 0, .width = 14},
                                   {30, 0, 0, .width = 14}};
    build((camber_track_options){.points = points, .count = 4}, with_section(apron, 4));
    EACH_VERTEX(at, mesh->zones[0])
    ck_assert_float_eq(at->normal[1], 1);
    for (int i = 0; i < 400; i++)
        ck_assert_int_eq(drop(false, 0.3 + i % 20, 0.85 + floor(i / 20.0)).count, 1);
}

/* Each lane is there at its own height, and the land is under it. */
static void assert_lanes_whole(double step) {
    for (int i = 0; (i + 1) * step < camber_track_length(track); i++) {
        double at[3], along = (i + 0.5) * step;
        camber_station station = camber_track_at(track, along);
        camber_track_position(track, (camber_place){along, station.right * 0.97 * (i % 3 - 1)}, at);
        layers lane = drop(false, at[0], at[2]), land = drop(true, at[0], at[2]);
        ck_assert(lane.count == 1 || (lane.count == 2 && hypot(at[0], at[2]) < 10));
        ck_assert_double_lt(fmin(fabs(lane.low - at[1]), fabs(lane.high - at[1])), 0.1);
        ck_assert(land.count == 1 && land.high < lane.low);
    }
}

TEST(no_lane_is_covered_holed_or_pierced_at_a_crossing_or_a_hairpin) {
    camber_surface_options options = camber_surface_defaults();
    options.terrain = true;
    build(eight(0), options);
    assert_lanes_whole(2.3);
    build(eight(7), options);
    assert_lanes_whole(2.3);
    build(hairpin(12, 8), options);
    assert_lanes_whole(1.3);
}

TEST(land_lies_under_the_surface_and_leaves_it_at_its_height_and_slope) {
    camber_section_point section[] = {
        {.across = -20, .height = 3}, {.across = -10}, {.across = 20}};
    camber_surface_options options = with_section(section, 3);
    options.terrain = true;
    options.terrain_height = 0;
    build(straight(), options);
    for (int z = -10; z >= -90; z -= 9) {
        ck_assert_double_eq_tol(drop(true, 3, z).high, -8, 1e-4);
        ck_assert_double_eq_tol(drop(true, 20.01, z).high, 0, 0.06);
        ck_assert_double_eq_tol(drop(true, -20.01, z).high, 3, 0.06);
        ck_assert_double_eq_tol(drop(true, -22, z).high, 3 + 2 * 0.3, 0.1);
    }
    ck_assert_double_eq_tol(drop(true, 3, 0.01).high, 0, 0.06);
    ck_assert_double_eq_tol(drop(true, 3, -98).high, -4, 0.5);
    ck_assert_double_eq_tol(drop(true, -70, -50).high, drop(true, -80, -50).high, 0.5);
}

TEST(land_is_a_whole_white_disc_with_mountains_up_to_their_height) {
    camber_surface_options options = with_section(apron, 4);
    options.terrain = true;
    build(straight(), options);
    camber_mesh_zone land = mesh->zones[mesh->zone_count - 1];
    double furthest = 0, highest = 0, area = 0, worst = 0;
    EACH_VERTEX(at, land) {
        furthest = fmax(furthest, hypot(at->position[0], at->position[2] + 50.0));
        highest = fmax(highest, at->position[1]);
        worst = fmax(worst,
                     hypot(at->uv[0] - at->position[0] / 4.0, at->uv[1] - at->position[2] / 4.0) +
                         1 - at->color[2]);
    }
    for (const uint32_t *at = land.indices; at < land.indices + 3 * land.triangle_count; at += 3) {
        const float *c = land.vertices[at[2]].position;
        area +=
            side_of(land.vertices[at[0]].position, land.vertices[at[1]].position, c[0], c[2]) / 2;
    }
    ck_assert_str_eq(land.name, "terrain");
    ck_assert_double_eq_tol(furthest, 1200, 0.01);
    ck_assert_double_eq_tol(area / (REAL_PI * 1200 * 1200), 1, 1e-4);
    ck_assert(highest > 250 && highest <= 340 && worst < 1e-6);
}

TEST(the_land_grows_to_hold_a_long_track_and_a_far_one_moves_the_origin) {
    camber_track_point points[] = {{5e5, 0, 5e6, .width = 8}, {5e5 + 4000, 0, 5e6, .width = 8}};
    camber_surface_options options = camber_surface_defaults();
    options.terrain = true;
    options.spacing = 10;
    build((camber_track_options){.points = points, .count = 2}, options);
    ck_assert(mesh->origin[0] == 5e5 && mesh->origin[2] == 5e6);
    ck_assert(drop(false, 3999, 0).count == 1 && drop(true, 4300, 0).count == 1);
}

TEST(props_stand_on_the_surface_or_the_land_clear_of_every_lane) {
    camber_surface_options options = camber_surface_defaults();
    options.terrain = true;
    build(hairpin(0, 8), options);
    camber_scatter_options trees = camber_scatter_defaults(CAMBER_PINE);
    trees.count = 80;
    ck_assert(camber_mesh_scatter(mesh, track, &trees, NULL));
    ck_assert_uint_eq(mesh->prop_count, 80);
    int on_land = 0;
    for (const camber_prop *prop = mesh->props; prop < mesh->props + 80; prop++) {
        const float *at = prop->position;
        layers surface = drop(false, at[0], at[2]);
        on_land += !surface.count;
        ck_assert_double_eq_tol(at[1], surface.count ? surface.high : drop(true, at[0], at[2]).high,
                                0.01);
        ck_assert(at[2] > 0 || fabs(camber_track_find(track, at[0], 0, at[2]).across) > 5);
    }
    ck_assert(on_land > 0 && on_land < 80);
}

TEST(a_mesh_past_the_limit_is_refused_before_anything_is_allocated) {
    camber_surface_options options = camber_surface_defaults();
    build(straight(), options);
    camber_error error;
    size_t before = allocation_count();
    options.spacing = 1e-300;
    ck_assert(!camber_mesh_build(track, &options, &error) && error.status == CAMBER_LIMIT);
    assert_contains(error.message, "4000000 vertices");
    options.spacing = NAN;
    ck_assert(!camber_mesh_build(track, &options, &error));
    assert_contains(error.message, "spacing: must be above 0");
    ck_assert_uint_eq(allocation_count(), before);
}

TEST(allocations_may_fail) {
    camber_surface_options options = with_section(apron, 4);
    options.spacing = 10;
    options.terrain = true;
    options.terrain_height = 0;
    build(hairpin(5, 8), options);
    camber_scatter_options rocks = camber_scatter_defaults(CAMBER_ROCK);
    bool failed = true;
    for (size_t n = 0; failed; n += 1 + n / 10) {
        camber_error error;
        allocation_fail_after(n);
        camber_mesh *made = camber_mesh_build(track, &options, &error);
        bool whole = made && camber_mesh_scatter(made, track, &rocks, &error);
        failed = allocation_stop_failing();
        ck_assert(failed ? !whole && error.status == CAMBER_NO_MEMORY : whole);
        camber_mesh_destroy(made);
    }
}
