#include "core/road/anchor.h"

#include "core/world/roster.h"

static anchor anchor_on(const entity *e) {
    return e ? (anchor){e, 0, e->body.along, e->body.z} : (anchor){0};
}

void anchors_of_drivers(const camber_world *world, anchors *out) {
    anchor *next = out->items;
    for (uint32_t seat = 0, seats = world->seats; seat < seats; seat++) {
        const entity *car = world_entity(world, seat);
        if (car->in_world || (car->identity.held && !car->identity.eliminated))
            *next++ = (anchor){car, seat, car->body.along, car->body.z};
    }
    if (next == out->items)
        *next++ = anchor_on(world->seats ? world_entity(world, 0) : NULL);
    out->count = (uint32_t)(next - out->items);
    out->per_driver = true;
}

void anchors_of(const camber_world *world, const field_text player, uint32_t *hint, anchors *out) {
    const entity *named = roster_follow(world, player, hint);
    const entity *left_out = named || !player[0] ? NULL : scene_find(world->scene, player);
    if (named ? world_is_seat(world, named) : left_out && scene_is_seat(left_out)) {
        anchors_of_drivers(world, out);
        return;
    }
    out->count = 1;
    out->per_driver = false;
    out->items[0] = anchor_on(named);
}
