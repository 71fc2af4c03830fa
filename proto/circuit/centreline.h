/* The points that every kind of circuit file comes down to, and what they show that the file does
 * not say: whether they are a centreline in metres at all, and whether it is a loop. */
#ifndef PROTO_CIRCUIT_CENTRELINE_H
#define PROTO_CIRCUIT_CENTRELINE_H

#include "core/camber.h"
#include "core/math/real.h"

#define CIRCUIT_KINDS                                                                              \
    "the circuit files that are read are GeoJSON, GPX, Formula Student cones, rows of x, y, and "  \
    "rows of x_m, y_m, w_tr_right_m, w_tr_left_m; the Python package reads .npy too"

typedef struct centreline_point {
    double x, y, right, left; /* metres; x is east and y north */
    double height;            /* NAN where the file gives none */
    size_t source;            /* its line of the file, or the point that it was drawn from */
} centreline_point;

/* Start from {0}. When memory runs out, `storage.failed` is set and points are no longer added. */
typedef struct centreline {
    centreline_point *points;
    size_t count;
    bool closed;
    camber_buffer storage;
} centreline;

void centreline_add(centreline *self, centreline_point added);
void centreline_free(centreline *self);

/* Keeps `count` points, from `first` on. */
void centreline_keep(centreline *self, size_t first, size_t count);

static inline double centreline_distance(const centreline_point *a, const centreline_point *b) {
    return real_length(b->x - a->x, b->y - a->y);
}

/* The cosine of the angle between the ways from a to b and from c to d; 0 if either is nowhere. */
double centreline_alignment(const centreline_point *a, const centreline_point *b,
                            const centreline_point *c, const centreline_point *d);

/* Every number of `a`, moved the share `t` of the way to that of `b`. */
centreline_point centreline_between(const centreline_point *a, const centreline_point *b, double t);

double centreline_length(const centreline *self);
double centreline_reach(const centreline *self); /* from the first point to the furthest */
double centreline_mean_width(const centreline *self);

/* Whether the way from the last point to the first is part of the track. The heading at each end is
 * taken over more than `span` metres. */
bool centreline_closes(const centreline *self, double span);

/* Each fails, with the cause, for points that no track could have. The last is for the rows of a
 * table, and names a line. */
bool centreline_check_count(const centreline *self, camber_error *error);
bool centreline_check_size(const centreline *self, camber_error *error);
bool centreline_check_order(const centreline *self, camber_error *error);
bool centreline_check_strays(const centreline *self, camber_error *error);

/* For rows that have their own widths, and are taken as they are. Makes all the checks, sets
 * `closed`, and drops the points with which a loop comes past its start again. `named` is whether a
 * header says that `right` and `left` are widths. */
bool centreline_settle(centreline *self, bool named, camber_error *error);

#endif
