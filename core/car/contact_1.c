#include "core/car/contact_1.h"

#include "core/car/motion.h"
#include "core/car/sweep.h"
#include "core/road/road.h"
#include "core/world/event.h"
#include "core/world/roster.h"

#define RESTITUTION 0.2
#define SKIN_M 0.2 /* a touch lasts until the two are further apart than this */

/* Below this, what can move cannot move along the normal: a holdZ car that is hit from ahead. */
#define LEAST_GIVE 0.05

/* How readily the entity gives way along each axis: 1 or 0. */
static vec2 contact_give(const camber_world *world, const entity *e) {
    if (!entity_runs(e, PART_CAR_DRIVE) || entity_runs(e, PART_ATTACH) ||
        (world->grid_held && world_is_seat(world, e)))
        return (vec2){0, 0};
    return (vec2){1, ((car_drive *)entity_part(e, PART_CAR_DRIVE))->hold_z ? 0 : 1};
}

static void contact_push(const camber_world *world, entity *e, vec2 direction, double distance,
                         double kick) {
    if (direction.x == 0 && direction.z == 0)
        return;
    e->body.x += direction.x * distance;
    e->body.z += direction.z * distance;
    e->body.vx = real_clamp(e->body.vx + direction.x * kick, -BODY_MAX_SPEED, BODY_MAX_SPEED);
    e->body.vz = real_clamp(e->body.vz + direction.z * kick, -BODY_MAX_SPEED, BODY_MAX_SPEED);
    road_follow(&world->road, e);
}

/* A pass meets each pair once, so only an earlier one can have found it. */
static bool contact_begins(const camber_world *world, uint32_t pair) {
    order earlier = {.items = world->found.items, .count = world->found_earlier};
    return world->found.count < world->found.capacity &&
           !touch_has(&world->touches[TOUCH_CONTACTS], pair) && !touch_was_found(&earlier, pair);
}

static void contact_note(camber_world *world, const entity *car, const entity *other,
                         uint32_t other_slot, double speed) {
    uint32_t pair = touch_pair(car->slot, other_slot);
    if (event_is_wanted(world, EVENT_CAR_CONTACT) && contact_begins(world, pair))
        EMIT(world, EVENT_CAR_CONTACT, ID(car), ID(other), NUMBER(speed));
    touch_note(&world->found, pair);
}

/* Lets a touch go on, without beginning one. */
static void contact_linger(camber_world *world, uint32_t pair) {
    if (touch_has(&world->touches[TOUCH_CONTACTS], pair))
        touch_note(&world->found, pair);
}

/* Returns how far it moved the two apart. */
static double contact_resolve(camber_world *world, entity *a, entity *b) {
    sweep met = sweep_hulls(a, b);
    if (!met.hit) { /* an earlier hit of this tick has moved one of them */
        if (met.gap < SKIN_M)
            contact_linger(world, touch_pair(a->slot, b->slot));
        return 0;
    }
    vec2 n = met.normal, va = road_velocity(&world->road, a), vb = road_velocity(&world->road, b);
    vec2 give_a = contact_give(world, a), give_b = contact_give(world, b);
    double closing = real_max((va.x - vb.x) * n.x + (va.z - vb.z) * n.z, 0);
    double give = (give_a.x + give_b.x) * n.x * n.x + (give_a.z + give_b.z) * n.z * n.z;
    if (give >= LEAST_GIVE) {
        double distance = met.depth / give, kick = (1 + RESTITUTION) * closing / give;
        contact_push(world, a, (vec2){-give_a.x * n.x, -give_a.z * n.z}, distance, kick);
        contact_push(world, b, (vec2){give_b.x * n.x, give_b.z * n.z}, distance, kick);
    }
    contact_note(world, a, b, b->slot, closing);
    return give >= LEAST_GIVE ? met.depth : 0;
}

/* Queues the pair if it hits. */
static inline void contact_consider(camber_world *world, entity *a, entity *b) {
    double dx = b->body.x - a->body.x, dz = b->body.z - a->body.z;
    double passed = fabs(b->body.x - b->from.x - (a->body.x - a->from.x)) +
                    fabs(b->body.z - b->from.z - (a->body.z - a->from.z));
    double reach = a->hull.radius + b->hull.radius + passed + SKIN_M;
    if (dx * dx + dz * dz > reach * reach || road_legs_differ(world, a, b, reach) ||
        motion_tows(a, b) || motion_tows(b, a))
        return;
    sweep met = sweep_hulls(a, b);
    if (met.hit) {
        order_add(&world->hits, met.time, touch_pair(a->slot, b->slot));
    } else if (met.gap < SKIN_M) {
        contact_linger(world, touch_pair(a->slot, b->slot));
    }
}

/* Earliest first, so that a car stopped by one thing does not also hit what lay behind it. Returns
 * whether a car was pushed far enough to have met something else. */
static bool contact_resolve_hits(camber_world *world) {
    if (!world->hits.count)
        return false;
    double deepest = 0;
    order_sort(&world->hits);
    for (const order_item *hit = world->hits.items; hit < world->hits.items + world->hits.count;
         hit++)
        deepest = real_max(deepest, contact_resolve(world, world_entity(world, touch_car(hit->id)),
                                                    world_entity(world, touch_other(hit->id))));
    world->hits.count = 0;
    roster_sort_cars(world);
    return deepest > SKIN_M;
}

static bool contact_can_hit(const entity *e) {
    return entity_runs(e, PART_CAR_DRIVE) && !e->identity.ghost;
}

/* Tries each pair of cars whose keys are within `span`, round the `loop` if that is above 0. */
static void contact_sweep(camber_world *world, const order *list, double span, double loop) {
    for (uint32_t near = 0; near < list->count; near++) {
        double limit = list->items[near].key + span;
        for (uint32_t far = near + 1;; far++) {
            if (far == list->count) {
                far = 0;
                limit = loop > 0 ? limit - loop : -DBL_MAX;
            }
            if (list->items[far].key > limit)
                break;
            entity *a = world_entity(world, list->items[near].id),
                   *b = world_entity(world, list->items[far].id);
            if (!contact_can_hit(a))
                break;
            if (contact_can_hit(b))
                contact_consider(world, a->slot < b->slot ? a : b, a->slot < b->slot ? b : a);
        }
    }
}

/* A crowd on a track is only sure to be spread out along it. */
static void contact_between_cars(camber_world *world) {
    enum { PASSES = 8, CROWD = 32 };
    const road *way = &world->road;
    for (int pass = 0; pass < PASSES; pass++) {
        double reach = 2 * world->car_reach + SKIN_M;
        if (way->track && world->cars.count > CROWD && way->length > 4 * road_leg_span(reach)) {
            roster_sort_ahead(world);
            contact_sweep(world, &world->ahead, road_leg_span(reach), way->loop);
        } else {
            contact_sweep(world, &world->cars, reach, 0);
        }
        if (!contact_resolve_hits(world))
            break;
        order_sort(&world->found);
        world->found_earlier = world->found.count;
    }
    world->found_earlier = 0;
}

static void contact_with_obstacles(camber_world *world) {
    EACH_WITH (e, world, PART_OBSTACLE) {
        if (!entity_runs(e, PART_OBSTACLE) || entity_runs(e, PART_CAR_DRIVE))
            continue;
        car_range near = roster_cars_near(world, e, e->hull.radius + SKIN_M);
        for (const order_item *car = near.first; car < near.end; car++)
            contact_consider(world, world_entity(world, car->id), e);
    }
    contact_resolve_hits(world);
}

/* Pushes a car back by `excess` against `outward`, a wall's normal, along `shift`. */
static double contact_bounce(const camber_world *world, entity *car, vec2 outward, vec2 shift,
                             double excess) {
    double closing = real_max(car->body.vx * outward.x + car->body.vz * outward.z, 0);
    double kick = (1 + RESTITUTION) * closing;
    contact_push(world, car, (vec2){-outward.x, -outward.z * contact_give(world, car).z}, 0, kick);
    contact_push(world, car, (vec2){-shift.x, -shift.z}, excess, 0);
    return closing;
}

/* How far the car pokes through a side wall, and `side`: 1 for the right one, -1 for the left. */
static double contact_wall_excess(const road *way, const entity *car, double *side) {
    double left, right, middle = car->body.across;
    road_walls(way, &car->road, &left, &right);
    double extent = real_min(road_extent(car, car->hull.half_width, car->hull.half_depth).x,
                             (right - left) / 2);
    *side = right - middle < middle - left ? 1 : -1;
    return *side > 0 ? middle + extent - right : left - (middle - extent);
}

/* How far the car's centre is past an end of an open track, and `side`: 1 for the far end. */
static double contact_end_excess(const road *way, const entity *car, double *side) {
    if (!way->track || way->loop > 0 || (car->body.along > 0 && car->body.along < way->length))
        return -DBL_MAX;
    *side = car->body.along > 0 ? 1 : -1;
    return *side * ((car->body.x - car->road.x) * car->road.forward_x +
                    (car->body.z - car->road.z) * car->road.forward_z);
}

static void contact_with_walls(camber_world *world, entity *car) {
    enum { PASSES = 4 }; /* a push can move a car along a bend, to where the wall is another */
    const road *way = &world->road;
    double side = 0, closing = -1, excess = contact_end_excess(way, car, &side);
    if (excess > 0) {
        vec2 outward = {side * car->road.forward_x, side * car->road.forward_z};
        closing = contact_bounce(world, car, outward, outward, excess);
    }
    bool lingers = excess > -SKIN_M;
    for (int pass = 0; pass < PASSES; pass++) {
        excess = contact_wall_excess(way, car, &side);
        lingers |= excess > -SKIN_M;
        if (excess <= 1e-9)
            break;
        vec2 outward = {side * car->road.right_x, side * car->road.right_z};
        vec2 shift = way->track ? outward : (vec2){side * way->hand, 0};
        closing = real_max(closing, contact_bounce(world, car, outward, shift, excess));
    }
    if (closing >= 0 && !car->identity.ghost)
        contact_note(world, car, way->track ? world->scene->track_owner : way->treadmill,
                     TOUCH_WALL, closing);
    else if (lingers)
        contact_linger(world, touch_pair(car->slot, TOUCH_WALL));
}

void contact_step_1(camber_world *world) {
    roster_sort_cars(world);
    contact_between_cars(world);
    contact_with_obstacles(world);
    if (world->road.track || world->road.verge == VERGE_WALL) {
        EACH_WITH (car, world, PART_CAR_DRIVE)
            if (contact_give(world, car).x > 0)
                contact_with_walls(world, car);
    }
    order_sort(&world->found);
    touch_commit(&world->touches[TOUCH_CONTACTS], &world->found);
}
