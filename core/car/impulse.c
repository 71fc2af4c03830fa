#include "core/car/impulse.h"

#include "core/track/vector.h"

#define LEAST_BOUNCE_M_S 1.0 /* slower blows do not bounce, so that a pile comes to rest */

/* A direction in which the first of the two pushes the second, at a point. */
typedef struct push_line {
    vec2 direction;
    double levers[2];
} push_line;

static push_line impulse_line(const vec2 arms[2], vec2 direction) {
    return (push_line){direction,
                       {arms[0].z * direction.x - arms[0].x * direction.z,
                        arms[1].z * direction.x - arms[1].x * direction.z}};
}

static double impulse_closing(const rigid_body two[2], const push_line *line) {
    return vec2_dot(vec2_sub(two[0].velocity, two[1].velocity), line->direction) +
           two[0].yaw_rate * line->levers[0] - two[1].yaw_rate * line->levers[1];
}

/* How much a unit impulse along one line slows the closing along another. */
static double impulse_give(const rigid_body two[2], const push_line *p, const push_line *q) {
    double give = 0;
    for (int i = 0; i < 2; i++)
        give += two[i].give.x * p->direction.x * q->direction.x +
                two[i].give.z * p->direction.z * q->direction.z +
                two[i].turn_give * p->levers[i] * q->levers[i];
    return give;
}

static void impulse_push(rigid_body two[2], const push_line *line, double size) {
    for (int i = 0; i < 2; i++) {
        double own = i ? size : -size;
        two[i].velocity.x += own * two[i].give.x * line->direction.x;
        two[i].velocity.z += own * two[i].give.z * line->direction.z;
        two[i].yaw_rate += own * two[i].turn_give * line->levers[i];
    }
}

/* The least impulses, neither of them a pull, that take `excess` off the closing at both points. */
static void impulse_solve(const rigid_body two[2], const push_line lines[2], const double excess[2],
                          double sizes[2]) {
    double own[2] = {impulse_give(two, &lines[0], &lines[0]),
                     impulse_give(two, &lines[1], &lines[1])};
    double shared = impulse_give(two, &lines[0], &lines[1]);
    double determinant = own[0] * own[1] - shared * shared;
    sizes[0] = sizes[1] = 0;
    if (!(own[0] > 0 && own[1] > 0))
        return;
    if (determinant > 1e-9 * own[0] * own[1]) {
        double first = (own[1] * excess[0] - shared * excess[1]) / determinant;
        double second = (own[0] * excess[1] - shared * excess[0]) / determinant;
        if (first >= 0 && second >= 0) {
            sizes[0] = first;
            sizes[1] = second;
            return;
        }
    }
    /* One point bears it all: the one that takes more energy out. */
    double alone[2] = {real_max(excess[0], 0) / own[0], real_max(excess[1], 0) / own[1]};
    int which = alone[1] * excess[1] > alone[0] * excess[0];
    sizes[which] = alone[which];
}

/* Returns the impulse with which friction slows the sliding at a point, up to `most`. */
static double impulse_rub(rigid_body two[2], const vec2 arms[2], vec2 normal, double most) {
    push_line line = impulse_line(arms, (vec2){normal.z, -normal.x});
    double give = impulse_give(two, &line, &line);
    double size = give > 0 ? real_clamp(impulse_closing(two, &line) / give, -most, most) : 0;
    impulse_push(two, &line, size);
    return size;
}

impulse_outcome impulse_apply(rigid_body two[2], const manifold *touch, impulse_surface surface,
                              double tick_rate) {
    const manifold_point *points = touch->points;
    push_line lines[2];
    double excess[2], sizes[2];
    for (int i = 0; i < 2; i++) {
        lines[i] = impulse_line(points[i].arms, touch->normal);
        excess[i] = impulse_closing(two, &lines[i]) - points[i].gap * tick_rate;
    }
    int first = points[0].gap > 0;
    impulse_outcome outcome = {real_max(excess[first], 0), 0, points[first].arms[0]};
    impulse_solve(two, lines, excess, sizes);
    double sum = sizes[0] + sizes[1];
    if (!(sum > 0))
        return outcome;

    double rebound = 1 + (outcome.closing > LEAST_BOUNCE_M_S ? surface.bounce : 0);
    vec2 arms[2];
    for (int i = 0; i < 2; i++) {
        impulse_push(two, &lines[i], rebound * sizes[i]);
        arms[i] = vec2_lerp(points[0].arms[i], points[1].arms[i], sizes[1] / sum);
    }
    double rubbed = impulse_rub(two, arms, touch->normal, surface.friction * rebound * sum);
    outcome.size = real_length(rebound * sum, rubbed);
    outcome.arm = arms[0];
    return outcome;
}
