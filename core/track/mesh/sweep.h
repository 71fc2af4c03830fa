/* Sweeps a cross-section along a track, into a grid with a row for each cross-section. */
#ifndef CORE_TRACK_MESH_SWEEP_H
#define CORE_TRACK_MESH_SWEEP_H

#include "core/track/mesh/sheet.h"
#include "core/track/section.h"

/* A piece of the surface's outline, as two of its vertices. */
typedef struct sweep_edge {
    uint32_t from, to; /* the outside is to the side that vec2_turn gives */
} sweep_edge;

typedef struct surface_sweep {
    const camber_track *track;
    const camber_surface_options *options;
    const section *shape;
    vec3 origin;
    uint64_t *fuel; /* for every search; once it is 0, what is built is of no use */

    /* What sweep_build makes. Triangles are in order of row, and each starts in its own row. */
    uint32_t rows, columns;
    sheet surface;
    camber_buffer outline; /* sweep_edge, in order round the surface */
} surface_sweep;

/* How many vertices sweep_build would make. */
double sweep_size(const surface_sweep *job);

/* Returns false when memory runs out. Either way, call sweep_free. */
bool sweep_build(surface_sweep *job);
void sweep_free(surface_sweep *job);

/* The distance along the track of a row, or of a place between two. */
double sweep_along(const surface_sweep *job, double row);

#endif
