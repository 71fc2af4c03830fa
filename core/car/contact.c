/* Parting two things can push one into a third, so contact goes in passes. The first looks at every
 * car, and each later one at those that the pass before has moved. Cars that the passes
 * cannot free are stopped, and another round of passes parts the rest from those. */
#include "core/car/contact.h"

#include "core/car/collision.h"
#include "core/car/motion.h"
#include "core/car/wedge.h"
#include "core/road/road.h"
#include "core/world/event.h"
#include "core/world/roster.h"

#define SKIN_M 0.2     /* a touch lasts until the two are further apart than this */
#define SETTLED_M 1e-3 /* a push that is smaller than this can wait for the next tick */

enum { ROUNDS = 4, PASSES = 10, WALL_PUSHES = 4, CROWD = 32 };

typedef struct contact_pass {
    camber_world *world;
    uint8_t number; /* from 0 */
    uint32_t known; /* how many of world->found, sorted, are from earlier passes */
    bool hit;       /* in any pass so far */
    bool near_wall; /* of a course, in any pass so far */
    bool unsettled; /* this one has moved a car */
} contact_pass;

static bool contact_is_due(const contact_pass *pass, const entity *e) {
    return e->contact.pushed >= pass->number;
}

/* ---- Touches and their events ---- */

/* Returns whether the pair is new in this tick. A pass meets each pair once. */
static bool contact_note(const contact_pass *pass, uint32_t pair) {
    order *found = &pass->world->found;
    if (touch_was_found(&(order){.items = found->items, .count = pass->known}, pair))
        return false;
    touch_note(found, pair);
    return true;
}

static void contact_sort_found(contact_pass *pass) {
    order_sort(&pass->world->found);
    pass->known = pass->world->found.count;
}

/* Lets a touch go on, without beginning one. */
static void contact_linger(const contact_pass *pass, uint32_t pair) {
    if (touch_has(&pass->world->touches[TOUCH_CONTACTS], pair))
        contact_note(pass, pair);
}

static void contact_announce(const contact_pass *pass, uint32_t pair, const entity *other,
                             const impulse_outcome *blow) {
    camber_world *world = pass->world;
    const entity *car = world_entity(world, touch_car(pair));
    if (contact_note(pass, pair) && !touch_has(&world->touches[TOUCH_CONTACTS], pair))
        EMIT(world, EVENT_CAR_CONTACT, ID(car), ID(other), NUMBER(blow->closing),
             NUMBER(car->body.x + blow->arm.x), NUMBER(car->body.y),
             NUMBER(car->body.z + blow->arm.z), NUMBER(blow->size));
}

static void contact_announce_wall(const contact_pass *pass, const entity *car,
                                  const impulse_outcome *blow) {
    const camber_world *world = pass->world;
    if (!car->identity.ghost)
        contact_announce(pass, touch_pair(car->slot, TOUCH_WALL),
                         world->road.track ? world->scene->track_owner : world->road.treadmill,
                         blow);
}

/* ---- Finding hits ---- */

/* Whether `b` stays off to one side of `a`, as a car in the next lane does. It saves a sweep. */
static bool contact_stays_beside(const entity *a, const entity *b) {
    sin_cos p = a->heading, q = b->heading;
    double reach = a->hull.half_width + b->hull.half_width + SKIN_M +
                   b->hull.half_depth * fabs(p.sin * q.cos - p.cos * q.sin);
    double before = (b->from.x - a->from.x) * p.cos - (b->from.z - a->from.z) * p.sin;
    double after = (b->body.x - a->body.x) * p.cos - (b->body.z - a->body.z) * p.sin;
    return real_min(before, after) > reach || real_max(before, after) < -reach;
}

/* Queues the pair if it hits. */
static bool contact_consider(const contact_pass *pass, const entity *a, const entity *b) {
    double dx = b->body.x - a->body.x, dz = b->body.z - a->body.z;
    double passed = fabs(b->body.x - b->from.x - (a->body.x - a->from.x)) +
                    fabs(b->body.z - b->from.z - (a->body.z - a->from.z));
    double reach = a->hull.radius + b->hull.radius + passed + SKIN_M;
    if (dx * dx + dz * dz > reach * reach || road_legs_differ(pass->world, a, b, reach) ||
        motion_tows(a, b) || motion_tows(b, a) || collision_passes_over(a, b) ||
        collision_passes_through(a, b))
        return false;
    sweep met = sweep_hulls(a, b);
    if (met.hit)
        order_add(&pass->world->hits, met.time, touch_pair(a->slot, b->slot));
    else if (met.gap < SKIN_M)
        contact_linger(pass, touch_pair(a->slot, b->slot));
    return met.hit;
}

static bool contact_can_hit(const entity *e) {
    return entity_runs(e, PART_CAR_DRIVE) && !e->identity.ghost &&
           e->contact.cars < CONTACT_MAX_HITS;
}

/* Tries each pair of cars whose keys are within `span`, round the `loop` if that is above 0. */
static void contact_find_cars(const contact_pass *pass, const order *list, double span,
                              double loop) {
    for (uint32_t near = 0; near < list->count; near++) {
        double limit = list->items[near].key + span;
        for (uint32_t far = near + 1, looks = 0;; far++) {
            if (far == list->count) {
                far = 0;
                limit = loop > 0 ? limit - loop : -DBL_MAX;
            }
            if (list->items[far].key > limit)
                break;
            entity *a = world_entity(pass->world, list->items[near].id),
                   *b = world_entity(pass->world, list->items[far].id);
            if (looks == CONTACT_MAX_LOOKS || !contact_can_hit(a))
                break;
            looks += entity_runs(b, PART_CAR_DRIVE);
            if (!contact_stays_beside(a, b) && contact_can_hit(b) &&
                (contact_is_due(pass, a) || contact_is_due(pass, b)) &&
                contact_consider(pass, a->slot < b->slot ? a : b, a->slot < b->slot ? b : a)) {
                a->contact.cars++;
                b->contact.cars++;
            }
        }
    }
}

static void contact_find_obstacles(const contact_pass *pass) {
    EACH_WITH (e, pass->world, PART_OBSTACLE) {
        if (!entity_runs(e, PART_OBSTACLE) || entity_runs(e, PART_CAR_DRIVE))
            continue;
        car_range near = roster_cars_near(pass->world, e, e->hull.radius + SKIN_M);
        for (const order_item *item = near.first; item < near.end; item++) {
            entity *car = world_entity(pass->world, item->id);
            if (contact_is_due(pass, car) && car->contact.obstacles < CONTACT_MAX_HITS)
                car->contact.obstacles += contact_consider(pass, car, e);
        }
    }
}

/* A crowd on a track is only sure to be spread out along it. */
static void contact_find(const contact_pass *pass) {
    camber_world *world = pass->world;
    const road *way = &world->road;
    roster_sort_cars(world);
    double reach = 2 * world->car_reach + SKIN_M;
    if (way->track && world->cars.count > CROWD && way->length > 4 * road_leg_span(reach)) {
        roster_sort_ahead(world);
        contact_find_cars(pass, &world->ahead, road_leg_span(reach), way->loop);
    } else {
        contact_find_cars(pass, &world->cars, reach, 0);
    }
    contact_find_obstacles(pass);
}

/* ---- Resolving them ---- */

static void contact_note_push(contact_pass *pass, entity *e, const collision *result, bool pins) {
    pass->hit = true;
    if (result->parted > SETTLED_M && entity_runs(e, PART_CAR_DRIVE)) {
        pass->unsettled = true;
        e->contact.pushed = pass->number + 1;
        e->contact.pinned |= pins;
    }
}

static bool contact_pins(const camber_world *world, const entity *e) {
    return e->contact.pinned || !collision_yields(world, e);
}

/* Earliest first, so that a car stopped by one thing does not also hit what lay behind it. */
static void contact_resolve_hits(contact_pass *pass) {
    order *hits = &pass->world->hits;
    pass->hit |= hits->count > 0;
    order_sort(hits);
    for (const order_item *hit = hits->items; hit < hits->items + hits->count; hit++) {
        entity *a = world_entity(pass->world, touch_car(hit->id)),
               *b = world_entity(pass->world, touch_other(hit->id));
        sweep met = sweep_hulls(a, b); /* again, since an earlier hit may have moved either */
        if (met.hit) {
            collision result = collision_of_two(pass->world, a, b, &met, pass->number > 0);
            contact_note_push(pass, a, &result, contact_pins(pass->world, b));
            contact_note_push(pass, b, &result, contact_pins(pass->world, a));
            contact_announce(pass, hit->id, b, &result.blow);
        } else if (met.gap < SKIN_M) {
            contact_linger(pass, hit->id);
        }
    }
    hits->count = 0;
}

/* The wall that the car is deepest in, or nearest to. */
static wall_face contact_find_wall(const road *way, const entity *car) {
    wall_face faces[WALL_MAX_FACES], deepest = {.depth = -SKIN_M};
    for (size_t i = wall_faces_near(way, car, SKIN_M, faces); i--;)
        deepest = faces[i].depth > deepest.depth ? faces[i] : deepest;
    return deepest;
}

/* A push can move a car along a bend, to where the wall is another. */
static void contact_with_walls(contact_pass *pass, entity *car) {
    const road *way = &pass->world->road;
    if (way->course) {
        if (wall_is_far(way, car, SKIN_M))
            return;
        pass->near_wall = true;
    }
    wall_face wall = contact_find_wall(way, car);
    if (wall.depth > -SKIN_M && wall.depth <= 0)
        contact_linger(pass, touch_pair(car->slot, TOUCH_WALL));
    for (int push = 0; push < WALL_PUSHES && wall.depth > (push ? SETTLED_M : 0); push++) {
        collision result = collision_with_wall(pass->world, car, &wall);
        contact_note_push(pass, car, &result, true);
        if (!push)
            contact_announce_wall(pass, car, &result.blow);
        wall = contact_find_wall(way, car);
    }
}

static void contact_settle(contact_pass *pass) {
    camber_world *world = pass->world;
    do {
        pass->unsettled = false;
        contact_find(pass);
        contact_resolve_hits(pass);
        if (wall_anywhere(&world->road)) {
            EACH_WITH (car, world, PART_CAR_DRIVE)
                if (contact_is_due(pass, car) && collision_moves(world, car))
                    contact_with_walls(pass, car);
        }
        contact_sort_found(pass);
    } while (pass->unsettled && ++pass->number < PASSES);
}

/* ---- What the passes leave ---- */

/* Returns whether it has stopped a car. One that only immovable things have pushed, and to the very
 * last, is wedged between them. */
static bool contact_stop_wedged(contact_pass *pass) {
    camber_world *world = pass->world;
    if (!pass->unsettled && !pass->near_wall)
        return false;
    bool any = pass->unsettled && wedge_stop_crushed(world);
    EACH_WITH (car, world, PART_CAR_DRIVE) {
        if (!collision_moves(world, car))
            continue;
        bool still_moving = car->contact.pushed == PASSES;
        if (pass->near_wall && wedge_is_in_wall(world, car, still_moving))
            contact_announce_wall(pass, car, &(impulse_outcome){0});
        else if (!still_moving || !car->contact.obstacles || car->contact.cars)
            continue;
        wedge_stop(world, car);
        any = pass->hit = true;
    }
    if (any)
        contact_sort_found(pass);
    return any;
}

/* Others may have moved into the place that a wedged car has gone back to. */
static void contact_begin_round(contact_pass *pass) {
    pass->number = 1;
    EACH_WITH (car, pass->world, PART_CAR_DRIVE) {
        car->contact.pushed = car->contact.stopped || car->contact.pushed == PASSES;
        car->contact.cars = car->contact.obstacles = 0;
    }
}

void contact_step(camber_world *world) {
    contact_pass pass = {.world = world};
    for (int round = 0; round < ROUNDS; round++) {
        contact_settle(&pass);
        if (!contact_stop_wedged(&pass))
            break;
        contact_begin_round(&pass);
    }
    world->cars_in_order = !pass.hit && !world->rosters[PART_ATTACH][0];
    if (pass.hit) {
        EACH_WITH (car, world, PART_CAR_DRIVE)
            car->contact = (contact_tally){0};
    }
    touch_commit(&world->touches[TOUCH_CONTACTS], &world->found);
}
