#include "core/surface/trigger.h"

#include "core/surface/footprint.h"
#include "core/world/event.h"

#define NEVER INT64_C(1000000000000000)

static const struct {
    footprint_test *meets;
    uint16_t since, until;
} trigger_tests[] = {
    {footprint_holds, .until = 1},
    {footprint_touches, .since = 2},
};

static bool trigger_meets(const camber_world *world, const entity *e, const entity *car) {
    const trigger *props = entity_part(e, PART_TRIGGER);
    return RULES_ROW(trigger_tests, world->rules)->meets(world, e, &props->footprint, car);
}

static void trigger_fire(camber_world *world, const entity *e, entity *car) {
    const trigger *props = entity_part(e, PART_TRIGGER);
    if (props->seconds > 0) {
        car_state *state = &((car_drive *)entity_part(car, PART_CAR_DRIVE))->state;
        state->boost = props->scales;
        state->boost_until = world->state.tick + world_ticks_in(world, props->seconds);
    }
    EMIT(world, EVENT_TRIGGER_ENTERED, ID(car), ID(e));
}

/* A pickup goes to the car that began the tick nearest to it, and so got there first. */
static void trigger_offer(camber_world *world, entity *e, car_range near) {
    trigger *props = entity_part(e, PART_TRIGGER);
    entity *winner = NULL;
    double nearest = DBL_MAX;
    for (const order_item *item = near.first; item < near.end; item++) {
        entity *car = world_entity(world, item->id);
        double distance = real_length(car->from.x - e->from.x, car->from.z - e->from.z);
        bool nearer =
            distance < nearest || (winner && distance == nearest && car->slot < winner->slot);
        if (nearer && trigger_meets(world, e, car)) {
            winner = car;
            nearest = distance;
        }
    }
    if (!winner)
        return;
    props->state.armed_at = props->respawn_seconds > 0
                                ? world->state.tick + world_ticks_in(world, props->respawn_seconds)
                                : NEVER;
    trigger_fire(world, e, winner);
}

void trigger_step(camber_world *world) {
    touch_set *before = &world->touches[TOUCH_TRIGGERS];
    order *found = &world->found;
    EACH_WITH (e, world, PART_TRIGGER) {
        if (!trigger_armed(world, e))
            continue;
        const trigger *props = entity_part(e, PART_TRIGGER);
        car_range near = footprint_cars_near(world, e, &props->footprint);
        if (props->once || props->respawn_seconds > 0) {
            trigger_offer(world, e, near);
            continue;
        }
        for (const order_item *car = near.first; car < near.end; car++)
            if (trigger_meets(world, e, world_entity(world, car->id)))
                touch_note(found, touch_pair(car->id, e->slot));
    }
    order_sort(found);
    for (const order_item *pair = found->items; pair < found->items + found->count; pair++)
        if (!touch_has(before, pair->id))
            trigger_fire(world, world_entity(world, touch_other(pair->id)),
                         world_entity(world, touch_car(pair->id)));
    touch_commit(before, found);
}
