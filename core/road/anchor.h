/* What a `player` prop stands for: the places that a ring of slabs or a spawner's window rides
 * with. */
#ifndef CORE_ROAD_ANCHOR_H
#define CORE_ROAD_ANCHOR_H

#include "core/world/world.h"

typedef struct anchor {
    const entity *entity; /* NULL for the fixed point at 0 */
    uint32_t number;      /* the seat when there is one for each driver, else 0 */
    double along, z;
} anchor;

typedef struct anchors {
    uint32_t count; /* at least 1 */
    bool per_driver;
    anchor items[CAMBER_MAX_SEATS];
} anchors;

/* One for each driver in the world. With none, the first seat stands in where it was left. */
void anchors_of_drivers(const camber_world *world, anchors *out);

/* Those of the drivers if `player` names a seat, else the one entity, else the fixed point. */
void anchors_of(const camber_world *world, const field_text player, uint32_t *hint, anchors *out);

#endif
