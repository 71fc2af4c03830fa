/* What began the tick inside something, where a command has put it, is never stopped here: it would
 * stay there for good. */
#include "core/car/wedge.h"

#include "core/car/collision.h"
#include "core/road/road.h"

#define CRUSH_SHARE 0.5 /* of the wider one's half width, that two in a pile may overlap by */

void wedge_stop(const camber_world *world, entity *car) {
    car->body.vx = car->body.vz = car->body.yaw_rate = car->body.steered = 0;
    car->body.x = car->from.x;
    car->body.z = car->from.z;
    if (car->contact.shifted) /* perhaps as far as another leg */
        car->body.along = car->contact.along;
    road_turn(car, car->from_yaw);
    road_follow(&world->road, car);
    car->contact.stopped = car->contact.pinned = true;
}

/* Its box as the tick began. The copy has no parts. */
static entity wedge_at_start(const camber_world *world, const entity *e) {
    entity start = *e;
    start.body.x = e->from.x;
    start.body.z = e->from.z;
    if (collision_yields(world, e))
        start.heading = real_sin_cos(e->from_yaw);
    return start;
}

static bool wedge_began_in_wall(const camber_world *world, const entity *car) {
    entity start = wedge_at_start(world, car);
    return wall_holds(&world->road, &start);
}

bool wedge_is_in_wall(const camber_world *world, const entity *car, bool still_moving) {
    return (wall_is_passed(&world->road, car) || (still_moving && wall_holds(&world->road, car))) &&
           !wedge_began_in_wall(world, car);
}

static bool wedge_crushes(const entity *a, const entity *b) {
    return -sweep_hulls(a, b).gap > CRUSH_SHARE * real_max(a->hull.half_width, b->hull.half_width);
}

static void wedge_mark_buried(const camber_world *world, uint32_t pair) {
    entity *car = world_entity(world, touch_car(pair));
    if (touch_other(pair) == TOUCH_WALL) {
        car->contact.buried |= wedge_began_in_wall(world, car);
        return;
    }
    entity *other = world_entity(world, touch_other(pair));
    entity starts[2] = {wedge_at_start(world, car), wedge_at_start(world, other)};
    if (wedge_crushes(&starts[0], &starts[1])) {
        car->contact.buried = true;
        other->contact.buried = entity_runs(other, PART_CAR_DRIVE);
    }
}

static bool wedge_stop_pair(const camber_world *world, entity *const both[2]) {
    if (both[0]->contact.buried || both[1]->contact.buried ||
        !(both[0]->contact.pinned || both[1]->contact.pinned) || !wedge_crushes(both[0], both[1]))
        return false;
    bool any = false;
    for (int i = 0; i < 2; i++) {
        if (collision_moves(world, both[i])) {
            wedge_stop(world, both[i]);
            any = true;
        }
    }
    return any;
}

bool wedge_stop_crushed(const camber_world *world) {
    const order_item *first = world->found.items, *end = first + world->found.count;
    for (const order_item *touch = first; touch < end; touch++)
        wedge_mark_buried(world, touch->id);
    bool any = false;
    for (const order_item *touch = first; touch < end; touch++)
        if (touch_other(touch->id) != TOUCH_WALL)
            any |= wedge_stop_pair(world,
                                   (entity *const[]){world_entity(world, touch_car(touch->id)),
                                                     world_entity(world, touch_other(touch->id))});
    return any;
}
