/* The land around and under a surface, out to the horizon. */
#ifndef CORE_TRACK_MESH_LAND_H
#define CORE_TRACK_MESH_LAND_H

#include "core/track/mesh/sweep.h"

/* What the land is allowed for when a mesh is sized, before it is built. */
enum { LAND_VERTEX_ALLOWANCE = 500000 };

/* Fills the empty `out`, and stops soon after it has `max_vertices` or no fuel. Returns false when
 * memory runs out. */
bool land_build(const surface_sweep *swept, uint32_t max_vertices, sheet *out);

#endif
