/* The outline of a surface, and the height that it gives to the land around it. */
#ifndef CORE_TRACK_MESH_OUTLINE_H
#define CORE_TRACK_MESH_OUTLINE_H

#include "core/track/box_tree.h"
#include "core/track/mesh/sweep.h"

enum { OUTLINE_LEVELS = 20 };

typedef struct outline {
    const camber_vertex *vertices; /* the sweep's, which outlives this */
    const sweep_edge *edges;
    size_t count;
    double length;
    box_tree levels[OUTLINE_LEVELS]; /* level k holds every (2^k)th edge */
} outline;

/* Returns false when memory runs out. Either way, call outline_free. */
bool outline_build(outline *made, const surface_sweep *swept);
void outline_free(outline *of);

void outline_ends(const outline *of, size_t edge, vec3 *from, vec3 *to);

/* The distance in plan from a point to the outline, and the edge that is that near. */
double outline_distance(const outline *of, vec2 at, size_t *edge);

/* The height of land without mountains, given what outline_distance says of a point outside. */
double outline_height(const outline *of, vec2 at, double distance, size_t edge);

#endif
