/* What a built-in driver sees on the road around it, in road coordinates. */
#ifndef CORE_BOT_PERCEPTION_1_H
#define CORE_BOT_PERCEPTION_1_H

#include "core/world/world.h"

enum { PERCEPTION_MAX_SOLIDS = 12, PERCEPTION_MAX_HAZARDS = 6 };

typedef struct sighting_1 {
    const entity *entity;
    double gap; /* from the driver's nose to its tail; below 0 when it is alongside */
    double across;
    double clearance; /* how far apart their `across` must be for the driver to miss it */
    double speed;     /* along the road */
    bool ahead;       /* its centre is past the driver's */
} sighting_1;

typedef struct perception_1 {
    uint32_t solid_count, hazard_count; /* the nearest ones */
    sighting_1 solids[PERCEPTION_MAX_SOLIDS], hazards[PERCEPTION_MAX_HAZARDS];
} perception_1;

/* Looks `range` ahead. With a `band` above 0 it sees that far to each side, what is alongside and
 * patches too; otherwise just what is in the car's way. world->ahead must be in order. */
void perception_look_1(const camber_world *world, const entity *car, double range, double band,
                       perception_1 *out);

#endif
