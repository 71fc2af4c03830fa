/* What a circuit file does not say, and its points show: whether they are a centreline in metres
 * at all, and whether it is a loop. */
#ifndef PROTO_SCENE_CENTRELINE_H
#define PROTO_SCENE_CENTRELINE_H

#include "core/camber.h"

typedef struct centreline_point {
    double x, y, right, left; /* metres */
    size_t line;              /* of its file */
} centreline_point;

typedef struct centreline {
    const centreline_point *points; /* the caller's */
    size_t count;
    bool named; /* a header says that `right` and `left` are widths */
    bool closed;
} centreline;

/* Sets `closed`, and takes from `count` the points with which a loop comes past its start again.
 * Fails, with the cause, for points that no track could have. */
bool centreline_settle(centreline *self, camber_error *error);

#endif
