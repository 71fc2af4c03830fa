/* A track's walls as lines on the plan: the foot of each side of each wall that the mesh draws,
 * and a barrier across each open end. They are made once, and then only read. */
#ifndef CORE_TRACK_WALL_LINES_H
#define CORE_TRACK_WALL_LINES_H

#include "core/track/box_tree.h"
#include "core/track/section.h"

/* Of those on one side of the lane, counted from its middle. */
enum { WALL_LINES_MAX_WALLS = 4 };

typedef struct wall_point {
    vec2 at;
    float y;      /* of the road beside it */
    int8_t solid; /* 1 if the wall up to the next point is on the side that vec2_turn gives, -1 if
                     it is on the other, and 0 at the end of a line */
    bool seam;    /* a line ends or begins here, but the wall goes on over a circuit's start */
} wall_point;

/* A disc about a point of the centreline, with no wall in it. */
typedef struct wall_clearing {
    vec2 centre;
    double radius;
} wall_clearing;

typedef struct wall_lines {
    const wall_point *points; /* a line after another, behind one that starts none */
    box_tree tree;            /* of the pieces, each under its first point */
    wall_clearing *clearings; /* at even steps along the track */
    double clearings_per_m;
    double barriers[2][2]; /* `across` of the ends of that at the start, and of that at the end */
    bool in_lane;          /* some wall stands between the lane's edges */
    camber_buffer storage;
} wall_lines;

/* `shape` has no points for a track without a surface. Either way, call wall_lines_free. */
bool wall_lines_build(const reader *at, const camber_track *track, const section *shape,
                      wall_lines *made);
void wall_lines_free(wall_lines *lines);

/* `along` must be on the track. */
static inline const wall_clearing *wall_lines_clearing(const wall_lines *lines, double along) {
    return &lines->clearings[real_floor_int(along * lines->clearings_per_m + 0.5)];
}

#endif
