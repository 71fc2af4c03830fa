/* Who is in which slot, and the lists that are derived from that. */
#ifndef CORE_WORLD_ROSTER_H
#define CORE_WORLD_ROSTER_H

#include "core/world/world.h"

/* Seals an entity that is new in its slot or has changed, and marks the rosters stale. */
void roster_enter(camber_world *world, entity *e);

void roster_vacate(camber_world *world, entity *e);

/* Rebuilds the rosters if they are stale, which upsets a walk of any that changes. */
void roster_refresh(camber_world *world);

/* Each brings an order up to date with where things are now. */
void roster_sort_cars(camber_world *world);
void roster_sort_ahead(camber_world *world);

/* The entity called `id`, in the world or not, or NULL. */
entity *roster_find(const camber_world *world, const char *id);

/* The same, trying the slot in `hint` first and leaving the answer there. */
entity *roster_follow(const camber_world *world, const field_text id, uint32_t *hint);

/* The slot that says how a seat's car looks: its class's, if that has a MeshPrimitive. */
uint16_t roster_seat_source(const camber_world *world, const entity *car);

/* The key of a position in world->cars. */
static inline double roster_car_key(const camber_world *world, double x, double z) {
    return world->road.sweep_x ? x : z;
}

typedef struct car_range {
    const order_item *first, *end;
} car_range;

/* The cars that may have come within `radius` of the entity this tick. */
static inline car_range roster_cars_near(const camber_world *world, entity *e, double radius) {
    double key = roster_car_key(world, e->body.x, e->body.z);
    double reach =
        radius + world->car_reach + fabs(e->body.x - e->from.x) + fabs(e->body.z - e->from.z);
    e->cars_hint = order_seek_again(&world->cars, key - reach, e->cars_hint);
    const order_item *first = world->cars.items + e->cars_hint, *end = first;
    while (end < world->cars.items + world->cars.count && end->key <= key + reach)
        end++;
    return (car_range){first, end};
}

#endif
