/* Arithmetic on points of the plan, (x, z), and of space. */
#ifndef CORE_TRACK_VECTOR_H
#define CORE_TRACK_VECTOR_H

#include "core/data/field.h"

static inline vec2 vec2_sub(vec2 a, vec2 b) {
    return (vec2){a.x - b.x, a.z - b.z};
}

static inline vec2 vec2_scale(vec2 a, double k) {
    return (vec2){a.x * k, a.z * k};
}

/* a + b * k */
static inline vec2 vec2_step(vec2 a, vec2 b, double k) {
    return (vec2){a.x + b.x * k, a.z + b.z * k};
}

static inline vec2 vec2_lerp(vec2 a, vec2 b, double t) {
    return vec2_step(a, vec2_sub(b, a), t);
}

static inline double vec2_dot(vec2 a, vec2 b) {
    return a.x * b.x + a.z * b.z;
}

/* Positive when `b` points to the side of `a` that vec2_turn gives. */
static inline double vec2_cross(vec2 a, vec2 b) {
    return a.x * b.z - a.z * b.x;
}

/* A quarter turn: to the right, in right-handed axes. */
static inline vec2 vec2_turn(vec2 a) {
    return (vec2){-a.z, a.x};
}

static inline double vec2_distance_squared(vec2 a, vec2 b) {
    return vec2_dot(vec2_sub(a, b), vec2_sub(a, b));
}

static inline double vec2_distance(vec2 a, vec2 b) {
    return sqrt(vec2_distance_squared(a, b));
}

/* Gives `otherwise` for a vector too short to have a direction. */
static inline vec2 vec2_unit(vec2 a, vec2 otherwise) {
    double squared = vec2_dot(a, a);
    if (squared < 1e-24)
        return otherwise;
    double inverse = 1 / sqrt(squared);
    return (vec2){a.x * inverse, a.z * inverse};
}

/* How far from `a` to `b`, from 0 to 1, the segment comes nearest to `point`. */
static inline double vec2_nearest(vec2 a, vec2 b, vec2 point) {
    double along = vec2_dot(vec2_sub(point, a), vec2_sub(b, a));
    double squared = vec2_distance_squared(a, b);
    return along <= 0 ? 0 : along >= squared ? 1 : along / squared;
}

static inline vec2 vec3_plan(vec3 a) {
    return (vec2){a.x, a.z};
}

static inline vec3 vec3_sub(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 vec3_scale(vec3 a, double k) {
    return (vec3){a.x * k, a.y * k, a.z * k};
}

/* a + b * k */
static inline vec3 vec3_step(vec3 a, vec3 b, double k) {
    return (vec3){a.x + b.x * k, a.y + b.y * k, a.z + b.z * k};
}

static inline vec3 vec3_lerp(vec3 a, vec3 b, double t) {
    return vec3_step(a, vec3_sub(b, a), t);
}

static inline double vec3_length(vec3 a) {
    return sqrt(a.x * a.x + a.y * a.y + a.z * a.z);
}

static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Gives `otherwise` for a vector too short to have a direction. */
static inline vec3 vec3_unit(vec3 a, vec3 otherwise) {
    double length = vec3_length(a);
    return length < 1e-12 ? otherwise : vec3_scale(a, 1 / length);
}

/* Eases from 0 at x = 0 to 1 at x = 1, and is level outside them. */
static inline double real_ease(double x) {
    double t = real_clamp(x, 0, 1);
    return t * t * (3 - 2 * t);
}

#endif
