/* A Velocity that follows the road: its z is along the road, and its x across. */
#ifndef CORE_TRAFFIC_LANE_H
#define CORE_TRAFFIC_LANE_H

#include "core/world/world.h"

static inline bool lane_is_known(uint32_t rules) {
    return field_find(&velocity_table, "followsRoad", rules);
}

/* Whether that is what moves the entity. */
static inline bool lane_carries(const entity *e) {
    const uint32_t stronger = BIT(PART_CAR_DRIVE) | BIT(PART_TRACK_MOVER) | BIT(PART_ATTACH);
    return (e->running & (BIT(PART_VELOCITY) | stronger)) == BIT(PART_VELOCITY) &&
           ((velocity *)entity_part(e, PART_VELOCITY))->follows_road;
}

/* Gives such an entity the velocity in the world that this comes to where it stands. */
void lane_aim(const road *way, entity *e);

/* How far `along` goes for each metre of the entity's own lane. */
double lane_pace(const road *way, const entity *e);

/* Moves it for one tick. It stops at the ends of an open track. */
void lane_ride(const camber_world *world, entity *e);

#endif
