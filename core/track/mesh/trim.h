/* Keeps one leg's surface off another's. `fuel` bounds the work, as in a box_tree.
 *
 * Walls end where trim_reach says, so its answers are part of the rules. */
#ifndef CORE_TRACK_MESH_TRIM_H
#define CORE_TRACK_MESH_TRIM_H

#include "core/camber.h"

/* A wall tapers to the rim of the next row only if that is within this of its foot. Otherwise it
 * ends where it stands, or a fin of it would reach out over the run-off. */
#define TRIM_TAPER_M 0.5

/* How far the cross-section at `along` may reach on `side`, which is -1 or 1. The answer is above
 * `wanted` except where it has to be trimmed. */
double trim_reach(const camber_track *track, double along, double side, double wanted,
                  uint64_t *fuel);

/* How far (x, z) is from the nearest lane, in plan; negative on one. At most `within`. */
double trim_clearance(const camber_track *track, double x, double z, double within, uint64_t *fuel);

/* Fails with CAMBER_LIMIT if there is none left. */
bool trim_check_fuel(uint64_t fuel, camber_error *error);

#endif
