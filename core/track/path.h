/* A smooth way along a track, for built-in drivers to follow and to measure from.
 *
 * A track's own coordinates wiggle and fold wherever its points do. A path's do not. Its nodes are
 * level with equal steps of the track's `along`. */
#ifndef CORE_TRACK_PATH_H
#define CORE_TRACK_PATH_H

#include "core/track/vector.h"

typedef struct path_node {
    vec2 position, forward;
    double distance, length; /* from the first node, and to the next */
    double curvature;        /* positive bends right */
    double left, right;      /* the lane's edges, as offsets to the right of the path */
    double slope, camber;
    double crest; /* the slope lost in a metre */
} path_node;

typedef struct path {
    uint32_t count;
    bool closed;
    double hand;   /* 1 if right is +X when facing +Z, else -1 */
    double step;   /* of the track's `along`, from node to node */
    double length; /* its own */
    path_node nodes[];
} path;

/* Where a point lies from a path. */
typedef struct path_place {
    uint32_t node; /* the one before it */
    double distance, offset;
    vec2 forward;
} path_place;

/* Each returns NULL without memory, and otherwise something to free(). The first runs along the
 * middle of the lane. */
path *path_create(const camber_track *track);
path *path_copy(const path *original);

/* Works out headings, distances and curvatures from the nodes' positions. */
void path_measure(path *self);

/* `along` is the point's on the track, which says where to look. */
void path_locate(const path *self, vec2 point, double along, path_place *place);

/* The curvature `ahead` metres on from a place. */
double path_curvature_at(const path *self, const path_place *from, double ahead);

/* At an open end, each returns the node itself. */
static inline uint32_t path_next(const path *self, uint32_t node) {
    return node + 1 < self->count ? node + 1 : self->closed ? 0 : node;
}

static inline uint32_t path_previous(const path *self, uint32_t node) {
    return node > 0 ? node - 1 : self->closed ? self->count - 1 : 0;
}

static inline vec2 path_right(double hand, vec2 forward) {
    return (vec2){hand * forward.z, -hand * forward.x};
}

#endif
