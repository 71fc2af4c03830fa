/* A track's walls are lines that stop a car from one side each, whichever leg it is on. A car is
 * tried at steps along its move, each too short for its centre to pass a line unnoticed. */
#include "core/road/wall.h"

#include "core/road/obb.h"
#include "core/road/road.h"
#include "core/track/vector.h"
#include "core/track/wall_lines.h"

#define LEAST_HALF_M 0.05     /* to a wall, no car is smaller */
#define LARGEST_RADIUS_M 50.0 /* and none is wider or longer than twice this */
#define SLIMMEST 20.0         /* or has a radius of more than so many half widths */
#define LONGEST_MOVE_M 600.0  /* in a tick, unless a larger one hurls it */
#define OPPOSED (-0.995) /* the cosine between two faces that squeeze a car and cannot expel it */

/* Enough for the smallest car at the greatest speed, unless the track lies over itself often. */
enum { MAX_STEPS = 32768, MAX_VISITS = 8192, VISITS_PER_STEP = 64 };

static wall_face wall_beside_endless_road(const road *way, const entity *car) {
    double middle = car->body.across, side = middle > 0 ? 1 : -1;
    double slant = car->road.forward_z; /* `across` is measured along X */
    double extent = real_min(road_extent(car, car->hull.half_width, car->hull.half_depth).x,
                             slant * way->half_width);
    return (wall_face){{side * car->road.right_x, side * car->road.right_z},
                       extent - slant * (way->half_width - side * middle)};
}

static vec2 wall_normal(const wall_point *piece) {
    vec2 along = vec2_sub(piece[1].at, piece[0].at);
    return vec2_unit(vec2_step((vec2){0}, vec2_turn(along), piece->solid), (vec2){0});
}

/* Whether the piece is at the height of the car's road, and not over or under it. */
static bool wall_is_level_with(const wall_point *piece, const entity *car) {
    double y = car->road.y, reach = fabs(car->road.slope) * car->hull.radius;
    double nearest = real_clamp(y, real_min(piece[0].y, piece[1].y) - reach,
                                real_max(piece[0].y, piece[1].y) + reach);
    return !road_bridges(y, nearest);
}

/* Whether an end of a piece is what a side of a box that faces `outward` would meet first. */
static bool wall_juts(const wall_point *piece, int end, vec2 outward) {
    const wall_point *corner = piece + end, *beyond = end ? piece + 2 : piece - 1;
    bool last = !(end ? corner : beyond)->solid;
    return last ? !corner->seam : vec2_dot(vec2_sub(beyond->at, corner->at), outward) >= 0;
}

/* The shortest way to part a box from a piece. A joint between pieces must not catch a car that
 * slides over it, so the box's own sides give the direction only against a corner that juts. */
static wall_face wall_face_of(const wall_point *piece, vec2 normal, obb shell) {
    vec2 ends[2] = {vec2_sub(piece[0].at, shell.centre), vec2_sub(piece[1].at, shell.centre)};
    wall_face face = {normal, obb_shadow(shell, normal) - vec2_dot(ends[0], normal)};
    double least = face.depth;
    for (int side = 0; side < 4; side++) {
        vec2 outward = vec2_step((vec2){0}, side & 1 ? obb_side(shell) : obb_forward(shell),
                                 side & 2 ? -1 : 1);
        int end = vec2_dot(ends[1], outward) < vec2_dot(ends[0], outward);
        double depth = (side & 1 ? shell.half.x : shell.half.z) - vec2_dot(ends[end], outward);
        least = real_min(least, depth);
        if (depth < face.depth && wall_juts(piece, end, outward))
            face = (wall_face){outward, depth};
    }
    return (wall_face){face.outward, least};
}

typedef struct wall_search {
    box_search search;
    const wall_point *points;
    const entity *car;
    obb shell;
    uint32_t visits;
    wall_face faces[WALL_MAX_FACES]; /* the deepest, and the deepest that faces another way */
} wall_search;

static void wall_keep(wall_face faces[WALL_MAX_FACES], wall_face face) {
    bool alike = vec2_dot(face.outward, faces[0].outward) > 0.5;
    if (face.depth > faces[0].depth) {
        faces[1] = alike ? faces[1] : faces[0];
        faces[0] = face;
    } else if (!alike && face.depth > faces[1].depth) {
        faces[1] = face;
    }
}

static void wall_visit(box_search *search, size_t index) {
    wall_search *own = (wall_search *)search;
    const wall_point *piece = own->points + index;
    own->visits++;
    if (!piece->solid)
        return;
    vec2 a = piece[0].at, b = piece[1].at, centre = search->at;
    if (piece->solid * vec2_cross(vec2_sub(b, a), vec2_sub(centre, a)) >= 0 ||
        vec2_distance_squared(vec2_lerp(a, b, vec2_nearest(a, b, centre)), centre) >
            search->reach_squared ||
        !wall_is_level_with(piece, own->car))
        return;
    wall_keep(own->faces, wall_face_of(piece, wall_normal(piece), own->shell));
}

static double wall_radius_of(const entity *car) {
    return real_min(car->hull.radius, 1.5 * LARGEST_RADIUS_M);
}

bool wall_is_far(const road *way, const entity *car, double margin) {
    const wall_clearing *clearing =
        wall_lines_clearing(course_wall_lines(way->course), car->body.along);
    vec2 to = {car->body.x, car->body.z}, travel = vec2_sub(to, car->from);
    double reach = wall_radius_of(car) + 2 * LEAST_HALF_M + margin;
    double room = clearing->radius - (reach + fabs(travel.x) + fabs(travel.z));
    return room > 0 && vec2_distance_squared(clearing->centre, to) < room * room;
}

/* Between walls that are too close for it, a car keeps to the middle. */
static void wall_share_squeeze(wall_face faces[WALL_MAX_FACES]) {
    if (faces[1].depth > 0 && vec2_dot(faces[0].outward, faces[1].outward) < OPPOSED) {
        faces[0].depth = (faces[0].depth - faces[1].depth) / 2;
        faces[1].depth = 0;
    }
}

static size_t wall_faces_on_track(const wall_lines *lines, const entity *car, double margin,
                                  wall_face faces[WALL_MAX_FACES]) {
    vec2 to = {car->body.x, car->body.z}, travel = vec2_sub(to, car->from);
    double radius = wall_radius_of(car);
    double least = real_max(radius / SLIMMEST, LEAST_HALF_M);
    double reach = radius + 2 * LEAST_HALF_M + margin;
    wall_search near = {{to, reach * reach, wall_visit}, lines->points, car, .shell = obb_of(car)};
    near.shell.half = (vec2){real_clamp(near.shell.half.x, least, LARGEST_RADIUS_M),
                             real_clamp(near.shell.half.z, least, LARGEST_RADIUS_M)};
    double stride = real_min(near.shell.half.x, near.shell.half.z) / 2;
    double steps = 1 + floor(real_length(travel.x, travel.z) / stride), left = steps;
    for (int step = 0; left > 0; step++) {
        bool may_go_on = step < MAX_STEPS &&
                         near.visits < MAX_VISITS + VISITS_PER_STEP * (1 + radius / 2) * step;
        left = may_go_on ? steps - step : 0;
        near.search.at = near.shell.centre = vec2_step(to, travel, -left / steps);
        near.faces[0] = near.faces[1] = (wall_face){.depth = -DBL_MAX};
        box_tree_search(&lines->tree, &near.search);
        wall_share_squeeze(near.faces);
        if (near.faces[0].depth > stride / 2 && vec2_dot(travel, near.faces[0].outward) > 0)
            break;
    }
    size_t count = 0;
    for (wall_face *face = near.faces; face < near.faces + WALL_MAX_FACES; face++) {
        face->depth += vec2_dot(vec2_sub(to, near.shell.centre), face->outward);
        if (face->depth > -margin)
            faces[count++] = *face;
    }
    return count;
}

size_t wall_faces_near(const road *way, const entity *car, double margin,
                       wall_face faces[WALL_MAX_FACES]) {
    if (way->course)
        return wall_is_far(way, car, margin)
                   ? 0
                   : wall_faces_on_track(course_wall_lines(way->course), car, margin, faces);
    faces[0] = wall_beside_endless_road(way, car);
    return faces[0].depth > -margin;
}

bool wall_holds(const road *way, const entity *car) {
    wall_face faces[WALL_MAX_FACES];
    return wall_anywhere(way) && wall_faces_near(way, car, -LEAST_HALF_M, faces);
}

typedef struct wall_passage {
    box_search search;
    const wall_point *points;
    const entity *car;
    bool passed;
} wall_passage;

static void wall_try_passage(box_search *search, size_t index) {
    wall_passage *own = (wall_passage *)search;
    const wall_point *piece = own->points + index;
    if (!piece->solid)
        return;
    vec2 from = own->car->from, to = {own->car->body.x, own->car->body.z};
    vec2 a = piece[0].at, b = piece[1].at, line = vec2_sub(b, a), travel = vec2_sub(to, from);
    own->passed |=
        piece->solid * vec2_cross(line, vec2_sub(from, a)) < 0 &&
        piece->solid * vec2_cross(line, vec2_sub(to, a)) >= 0 &&
        vec2_cross(travel, vec2_sub(a, from)) * vec2_cross(travel, vec2_sub(b, from)) <= 0 &&
        wall_is_level_with(piece, own->car);
}

bool wall_is_passed(const road *way, const entity *car) {
    const wall_lines *lines = course_wall_lines(way->course);
    vec2 to = {car->body.x, car->body.z};
    double reach = fabs(to.x - car->from.x) + fabs(to.z - car->from.z);
    if (wall_is_far(way, car, 0))
        return false;
    wall_passage near = {{vec2_lerp(car->from, to, 0.5), reach * reach / 4, wall_try_passage},
                         lines->points,
                         car,
                         false};
    box_tree_search(&lines->tree, &near.search);
    return near.passed;
}

static obb wall_piece_box(const wall_point *piece) {
    vec2 a = piece[0].at, b = piece[1].at, way = vec2_unit(vec2_sub(b, a), (vec2){0, 1});
    return (obb){vec2_lerp(a, b, 0.5), {.sin = way.x, .cos = way.z}, {0, vec2_distance(a, b) / 2}};
}

bool wall_was_crossed(const road *way, const entity *car) {
    const wall_lines *lines = course_wall_lines(way->course);
    vec2 travel = vec2_sub((vec2){car->body.x, car->body.z}, car->from);
    obb centre = {car->from, real_sin_cos(car->from_yaw), {0, 0}}, shell = centre;
    shell.half = (vec2){real_max(car->hull.half_width - LEAST_HALF_M, LEAST_HALF_M / 2),
                        real_max(car->hull.half_depth - LEAST_HALF_M, LEAST_HALF_M / 2)};
    bool crossed = false;
    int entered = 0; /* less the times that it left, since a car turned aside may cut a corner */
    for (size_t i = 0; i < lines->tree.items; i++) {
        const wall_point *piece = &lines->points[i];
        if (!piece->solid) {
            crossed |= entered > 0;
            entered = 0;
        } else if (wall_is_level_with(piece, car)) {
            if (obb_meets(shell, (vec2){0}, wall_piece_box(piece)))
                return false;
            if (obb_meets(centre, travel, wall_piece_box(piece)))
                entered += vec2_dot(travel, wall_normal(piece)) > 0 ? 1 : -1;
        }
    }
    return crossed && car->hull.radius <= LARGEST_RADIUS_M &&
           real_length(travel.x, travel.z) <= LONGEST_MOVE_M;
}
