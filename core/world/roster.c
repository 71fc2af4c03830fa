#include "core/world/roster.h"

#include "core/math/mix.h"
#include "core/scene/classes.h"

enum { SORTED_CARS = 1, SORTED_AHEAD = 2 };

static uint32_t roster_hash_id(const char *id) {
    return (uint32_t)(mix_bytes(0, id, strlen(id)) >> 32) | 1;
}

void roster_enter(camber_world *world, entity *e) {
    entity_seal(e, world->rules);
    world->slots[e->slot].id_hash = roster_hash_id(e->identity.id);
    slot_set_add(world->occupied, e->slot);
    world->rosters_stale = true;
}

void roster_vacate(camber_world *world, entity *e) {
    e->in_world = false;
    e->running = 0;
    e->identity.owner = 0;
    world->slots[e->slot].id_hash = 0;
    slot_set_remove(world->occupied, e->slot);
    world->rosters_stale = true;
}

/* Keeps the items that still belong where they stood, so the order stays nearly sorted. */
static void roster_enlist(camber_world *world, order *list, uint8_t bit, uint32_t parts) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        slot *held = &world->slots[list->items[i].id];
        if (held->id_hash && (held->entity->running & parts))
            list->items[kept++] = list->items[i];
        else
            held->sorted &= (uint8_t)~bit;
    }
    list->count = kept;
    EACH_WITH (e, world, ROSTER_ALL) {
        if ((e->running & parts) && !(world->slots[e->slot].sorted & bit)) {
            world->slots[e->slot].sorted |= bit;
            order_add(list, 0, e->slot);
        }
    }
}

void roster_refresh(camber_world *world) {
    if (!world->rosters_stale)
        return;
    world->rosters_stale = world->cars_in_order = world->any_draft = false;
    entity **ends[ROSTER_COUNT];
    memcpy(ends, world->rosters, sizeof ends);
    SLOT_SET_EACH (walk, world->occupied) {
        entity *e = world_entity(world, walk.number);
        uint32_t rosters = e->parts | BIT(ROSTER_ALL) |
                           (e->identity.owner ? BIT(ROSTER_OWNED) : 0) |
                           (e->identity.owner > 0 ? BIT(ROSTER_TRAFFIC) : 0);
        for (; rosters; rosters &= rosters - 1)
            *ends[__builtin_ctz(rosters)]++ = e;
    }
    world->entity_count = (uint32_t)(ends[ROSTER_ALL] - world->rosters[ROSTER_ALL]);
    for (int roster = 0; roster < ROSTER_COUNT; roster++)
        *ends[roster] = NULL;
    EACH_WITH (car, world, PART_CAR_DRIVE)
        world->any_draft |= ((car_drive *)entity_part(car, PART_CAR_DRIVE))->draft > 0;
    roster_enlist(world, &world->cars, SORTED_CARS, BIT(PART_CAR_DRIVE));
    roster_enlist(world, &world->ahead, SORTED_AHEAD,
                  BIT(PART_CAR_DRIVE) | BIT(PART_OBSTACLE) | BIT(PART_PATCH));
}

void roster_sort_cars(camber_world *world) {
    double reach = 0;
    for (order_item *item = world->cars.items, *end = item + world->cars.count; item < end;
         item++) {
        const entity *car = world_entity(world, item->id);
        item->key = roster_car_key(world, car->body.x, car->body.z);
        reach = real_max(reach, car->hull.radius + fabs(car->body.x - car->from.x) +
                                    fabs(car->body.z - car->from.z));
    }
    world->car_reach = reach;
    order_sort(&world->cars);
}

void roster_sort_ahead(camber_world *world) {
    for (order_item *item = world->ahead.items, *end = item + world->ahead.count; item < end;
         item++)
        item->key = world_entity(world, item->id)->body.along;
    order_sort(&world->ahead);
}

entity *roster_find(const camber_world *world, const char *id) {
    uint32_t hash = roster_hash_id(id);
    SLOT_SET_EACH (walk, world->occupied) {
        const slot *held = &world->slots[walk.number];
        if (held->id_hash == hash && strcmp(held->entity->identity.id, id) == 0)
            return held->entity;
    }
    return NULL;
}

entity *roster_follow(const camber_world *world, const field_text id, uint32_t *hint) {
    if (*hint < world->slot_count && world_occupied(world, *hint) &&
        memcmp(world_entity(world, *hint)->identity.id, id, sizeof(field_text)) == 0)
        return world_entity(world, *hint);
    entity *found = id[0] ? roster_find(world, id) : NULL;
    if (found)
        *hint = found->slot;
    return found;
}

uint16_t roster_seat_source(const camber_world *world, const entity *car) {
    const entity *kind = classes_of(world->scene, car);
    if (kind && entity_has(kind, PART_MESH))
        return roster_find(world, kind->identity.id)->slot;
    return car->slot < world->scene->seat_count ? car->slot : 0;
}
