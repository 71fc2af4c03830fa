#include "proto/circuit/smooth.h"

#include "core/math/power.h"
#include "core/track/vector.h"
#include "proto/circuit/quantile.h"

enum {
    STEPS_PER_LANE = 6, /* of the even line, in the lane's width */
    LEAST_STEPS = 200,
    MOST_STEPS = 100000,
    BOX_PASSES = 3 /* so many running means come close to a bell curve */
};

/* How one kind of number is smoothed. Lengths are in lane widths, so a model is treated as its
 * original would be. */
typedef struct smoothing {
    double least_reach; /* of the filter, where there is no noise */
    double most_share;  /* of the line's length, that it may reach */
    double calm_radius; /* of the tightest bends that noise may leave behind */
} smoothing;

static const smoothing plan = {0.25, 1.0 / 60, 20}, heights = {1.5, 1.0 / 16, 400};

typedef const centreline_point *point;

static vec2 smooth_way(point from, point to) {
    return (vec2){to->x - from->x, to->y - from->y};
}

/* The point `step` places on, round a loop, or stopping at an open end. */
static point smooth_beside(const centreline *line, size_t index, int step) {
    if (step < 0)
        return &line->points[index > 0 ? index - 1 : line->closed ? line->count - 1 : index];
    return &line->points[index + 1 < line->count ? index + 1 : line->closed ? 0 : index];
}

/* ---- How noisy the points are ---- */

static double smooth_swerve(point at) {
    vec2 chord = vec2_unit(smooth_way(at - 1, at + 1), (vec2){0});
    return vec2_cross(chord, smooth_way(at - 1, at));
}

static double smooth_hump(point at) {
    double before = centreline_distance(at - 1, at), after = centreline_distance(at, at + 1);
    double share = before > 0 ? before / (before + after) : 0;
    return at->height - real_lerp(at[-1].height, at[1].height, share);
}

/* About the standard deviation of the points' errors. A bend puts point after point on the same
 * side of its neighbours, and noise on alternate sides, or back and forth, so only that counts. */
static double smooth_noise(const centreline *line, double (*offset)(point), double *room) {
    size_t count = 0;
    for (point at = line->points + 1; at + 2 < line->points + line->count; at++) {
        double here = offset(at), next = offset(at + 1);
        bool back = centreline_alignment(at - 1, at, at, at + 1) < 0 &&
                    centreline_alignment(at, at + 1, at + 1, at + 2) < 0;
        room[count++] = here * next < 0 || back ? real_min(fabs(here), fabs(next)) : 0;
    }
    return 1.6 * quantile(room, count, 0.7);
}

double smooth_error(const centreline *line) {
    double *room = calloc(line->count, sizeof *room);
    double error = room ? smooth_noise(line, smooth_swerve, room) : -1;
    free(room);
    return error;
}

/* ---- An even line ---- */

/* A curve through a corner between two long steps would swing wide of both. So such a corner is
 * replaced by a point on each step, far enough from it for a car to turn. */
static void smooth_cut_corners(const centreline *from, double lane, centreline *to) {
    to->closed = from->closed;
    for (size_t i = 0; i < from->count; i++) {
        centreline_point at = from->points[i];
        point before = smooth_beside(from, i, -1), after = smooth_beside(from, i, 1);
        double in = centreline_distance(before, &at), out = centreline_distance(&at, after);
        double cosine = real_clamp(centreline_alignment(before, &at, &at, after), -0.999, 1);
        double half_sine = sqrt((1 - cosine) / 2), room = real_min(in, out) / 3;
        at.source = i;
        if (room * half_sine <= lane) {
            centreline_add(to, at);
            continue;
        }
        double half_tangent = half_sine / sqrt((1 + cosine) / 2);
        double cut = real_min(room, lane * real_max(1 / half_sine, half_tangent));
        centreline_add(to, centreline_between(&at, before, cut / in));
        centreline_add(to, centreline_between(&at, after, cut / out));
    }
}

/* From a point to the control point of the curve that leaves it. It leans to the longer of the
 * point's two steps, and is as short as the shorter, so a long straight stays straight. */
static vec2 smooth_handle(const centreline *line, size_t index) {
    point at = &line->points[index];
    point before = smooth_beside(line, index, -1), after = smooth_beside(line, index, 1);
    double size = real_min(centreline_distance(before, at), centreline_distance(at, after)) / 3;
    return vec2_scale(vec2_unit(smooth_way(before, after), (vec2){0}), size);
}

/* Cubic curves through the points, in pieces of about `step`. A loop ends with its first point. */
static void smooth_curve(const centreline *from, double step, centreline *to) {
    for (size_t i = 0; i + 1 < from->count + from->closed; i++) {
        size_t next = (i + 1) % from->count;
        point a = &from->points[i], b = &from->points[next];
        vec2 leaving = smooth_handle(from, i), arriving = smooth_handle(from, next);
        size_t pieces = 1 + (size_t)(centreline_distance(a, b) / step);
        for (size_t piece = 0; piece < pieces; piece++) {
            double t = (double)piece / (double)pieces, u = 1 - t;
            centreline_point on = centreline_between(a, b, real_ease(t));
            on.x += 3 * t * u * (u * leaving.x - t * arriving.x);
            on.y += 3 * t * u * (u * leaving.z - t * arriving.z);
            on.height = real_lerp(a->height, b->height, t);
            centreline_add(to, on);
        }
    }
    centreline_point last = from->points[from->closed ? 0 : from->count - 1];
    last.source = from->points[from->count - 1].source;
    centreline_add(to, last);
}

static void smooth_space_evenly(const centreline *curve, size_t steps, centreline *to) {
    double step = centreline_length(curve) / (double)steps, passed = 0;
    point at = curve->points, last = at + curve->count - 1;
    for (size_t i = 0; i < steps + !to->closed; i++) {
        double along = (double)i * step, piece = centreline_distance(at, at + 1);
        while (at + 1 < last && passed + piece < along) {
            passed += piece;
            at++;
            piece = centreline_distance(at, at + 1);
        }
        centreline_add(to,
                       centreline_between(at, at + 1, piece > 0 ? (along - passed) / piece : 0));
    }
}

/* ---- The filter ---- */

/* Past an open end the numbers are mirrored through it, which keeps its place and its slope. */
static double smooth_number(const double *numbers, ptrdiff_t count, ptrdiff_t at, bool closed) {
    if (at < 0)
        return closed ? numbers[at + count] : 2 * numbers[0] - numbers[-at];
    if (at >= count)
        return closed ? numbers[at - count] : 2 * numbers[count - 1] - numbers[2 * count - 2 - at];
    return numbers[at];
}

/* `numbers` has as much room again after it. */
static void smooth_blur(double *numbers, ptrdiff_t count, ptrdiff_t half, bool closed) {
    double *copy = numbers + count;
    for (int pass = 0; pass < BOX_PASSES; pass++) {
        memcpy(copy, numbers, (size_t)count * sizeof *copy);
        double sum = 0;
        for (ptrdiff_t i = -half; i < half; i++)
            sum += smooth_number(copy, count, i, closed);
        for (ptrdiff_t i = 0; i < count; i++) {
            sum += smooth_number(copy, count, i + half, closed);
            numbers[i] = sum / (double)(2 * half + 1);
            sum -= smooth_number(copy, count, i - half, closed);
        }
    }
}

/* Blurring alone would cut every bend short, so what it took is blurred too and put back. */
static void smooth_member(centreline *line, size_t offset, ptrdiff_t half, bool restore,
                          double *room) {
    double *blurred = room, *taken = room + line->count;
    for (size_t i = 0; i < line->count; i++)
        memcpy(&blurred[i], (char *)&line->points[i] + offset, sizeof(double));
    smooth_blur(blurred, (ptrdiff_t)line->count, half, line->closed);
    for (size_t i = 0; i < line->count; i++) {
        memcpy(&taken[i], (char *)&line->points[i] + offset, sizeof(double));
        taken[i] = restore ? taken[i] - blurred[i] : 0;
    }
    smooth_blur(taken, (ptrdiff_t)line->count, half, line->closed);
    for (size_t i = 0; i < line->count; i++)
        memcpy((char *)&line->points[i] + offset, &(double){blurred[i] + taken[i]}, sizeof(double));
}

typedef struct sizes {
    double lane, length;
    double step, spacing; /* of the even line, and of the points that it is drawn through */
} sizes;

/* In steps to each side. Errors of `noise` at each `spacing`, filtered over r, leave bends of
 * radius about r^2.5 / (noise * sqrt(spacing)). */
static ptrdiff_t smooth_reach(const smoothing *how, double noise, const sizes *of) {
    double needed = real_pow(noise * sqrt(of->spacing) * how->calm_radius * of->lane, 0.4);
    double reach = real_max(needed, how->least_reach * of->lane);
    return (ptrdiff_t)(real_clamp(reach, of->step, how->most_share * of->length) / of->step);
}

static void smooth_filter(const centreline *from, sizes of, centreline *to, double *room) {
    of.spacing = real_max(of.length / (double)from->count, of.step);
    double noise = real_min(smooth_noise(from, smooth_swerve, room), 2 * of.lane);
    ptrdiff_t half = smooth_reach(&plan, noise, &of);
    smooth_member(to, offsetof(centreline_point, x), half, true, room);
    smooth_member(to, offsetof(centreline_point, y), half, true, room);
    smooth_member(to, offsetof(centreline_point, right), 2 * half, false, room);
    smooth_member(to, offsetof(centreline_point, left), 2 * half, false, room);
    half = smooth_reach(&heights, smooth_noise(from, smooth_hump, room), &of);
    smooth_member(to, offsetof(centreline_point, height), half, true, room);
}

bool smooth_line(const centreline *from, centreline *to) {
    sizes of = {.lane = centreline_mean_width(from), .length = centreline_length(from)};
    size_t steps =
        (size_t)real_clamp(STEPS_PER_LANE * of.length / of.lane, LEAST_STEPS, MOST_STEPS);
    of.step = of.length / (double)steps;
    centreline corners = {0}, curve = {0};
    smooth_cut_corners(from, of.lane, &corners);
    if (corners.count && !corners.storage.failed)
        smooth_curve(&corners, of.step, &curve);
    to->closed = from->closed;
    if (curve.count && !curve.storage.failed)
        smooth_space_evenly(&curve, steps, to);
    double *room = calloc(3 * (steps + 1) + from->count, sizeof *room);
    bool drawn = room && to->count && !to->storage.failed;
    if (drawn)
        smooth_filter(from, of, to, room);
    free(room);
    centreline_free(&corners);
    centreline_free(&curve);
    return drawn;
}
