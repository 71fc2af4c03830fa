#include "core/car/collision.h"

#include "core/road/road.h"
#include "core/track/vector.h"

#define CAR_FRICTION 0.2
#define WALL_FRICTION 0.4  /* and of obstacles */
#define TOUCH_S 0.3        /* a car counts as touching for this long after a blow */
#define LEAST_DEPTH_M 1e-4 /* less is left as it is, or a pile would creep for ever */

/* A car with holdZ gives way only to a blow whose normal has at least this much of X, squared. */
#define LEAST_ACROSS 0.05

static car_drive *collision_drive(const entity *e) {
    return entity_runs(e, PART_CAR_DRIVE) ? entity_part(e, PART_CAR_DRIVE) : NULL;
}

static rigid_body collision_body(const camber_world *world, const entity *e, vec2 normal) {
    rigid_body rigid = {.velocity = road_velocity(&world->road, e)};
    if (!collision_moves(world, e))
        return rigid;
    double give = 1 / e->hull.mass;
    if (!collision_drive(e)->hold_z)
        return (rigid_body){rigid.velocity, e->body.yaw_rate, {give, give}, 1 / e->hull.inertia};
    rigid.give.x = normal.x * normal.x >= LEAST_ACROSS ? give : 0;
    return rigid;
}

static void collision_take(const camber_world *world, entity *e, const rigid_body *before,
                           const rigid_body *after, bool scrapes) {
    if (before->give.x == 0)
        return;
    body *b = &e->body;
    vec2 kick = vec2_sub(after->velocity, before->velocity);
    b->vx = real_clamp(b->vx + kick.x, -BODY_MAX_SPEED, BODY_MAX_SPEED);
    b->vz = real_clamp(b->vz + kick.z, -BODY_MAX_SPEED, BODY_MAX_SPEED);
    b->yaw_rate = real_clamp(after->yaw_rate, -BODY_MAX_YAW_RATE, BODY_MAX_YAW_RATE);
    car_state *state = &collision_drive(e)->state;
    state->touching_until = world->state.tick + world_ticks_in(world, TOUCH_S);
    if (scrapes)
        state->scraping_until = state->touching_until;
}

static void collision_shift(const camber_world *world, entity *e, vec2 shift, bool whole_path) {
    if (shift.x == 0 && shift.z == 0)
        return;
    if (!e->contact.shifted)
        e->contact.along = (float)e->body.along;
    e->contact.shifted = true;
    e->body.x += shift.x;
    e->body.z += shift.z;
    if (whole_path)
        e->from = vec2_step(e->from, shift, 1);
    road_follow(&world->road, e);
}

/* Returns how far apart it has moved them. After a glance their whole paths lie clear. */
static double collision_part(const camber_world *world, entity *const both[2],
                             const rigid_body two[2], const manifold *touch, bool evenly) {
    vec2 ways[2];
    double give = 0;
    for (int i = 0; i < 2; i++) {
        vec2 own = evenly ? (vec2){two[i].give.x > 0, two[i].give.z > 0} : two[i].give;
        ways[i] = (vec2){own.x * touch->parting.x, own.z * touch->parting.z};
        give += vec2_dot(ways[i], touch->parting);
    }
    if (touch->depth < LEAST_DEPTH_M || !(give > 0))
        return 0;
    for (int i = 0; i < 2; i++)
        collision_shift(world, both[i], vec2_scale(ways[i], (i ? 1 : -1) * touch->depth / give),
                        touch->glancing);
    return touch->depth;
}

/* A car that touches something else could be shifted into that, and so squeeze through a gap. */
static bool collision_may_glance(const camber_world *world, const entity *e) {
    const car_drive *drive = collision_drive(e);
    return !drive || world->state.tick >= drive->state.touching_until;
}

collision collision_of_two(const camber_world *world, entity *car, entity *other, const sweep *met,
                           bool evenly) {
    manifold touch = manifold_of_hulls(car, other, met);
    if (collision_may_glance(world, car) && collision_may_glance(world, other))
        manifold_glance(&touch, car, other, world->tick_rate);
    const car_drive *theirs = collision_drive(other);
    impulse_surface surface = {real_max(collision_drive(car)->bounce, theirs ? theirs->bounce : 0),
                               theirs ? CAR_FRICTION : WALL_FRICTION};
    entity *const both[2] = {car, other};
    rigid_body before[2] = {collision_body(world, car, touch.parting),
                            collision_body(world, other, touch.parting)};
    rigid_body after[2] = {before[0], before[1]};
    impulse_outcome blow = impulse_apply(after, &touch, surface, world->tick_rate);
    for (int i = 0; i < 2; i++)
        collision_take(world, both[i], &before[i], &after[i], !theirs && blow.size > 0);
    return (collision){blow, collision_part(world, both, before, &touch, evenly)};
}

collision collision_with_wall(const camber_world *world, entity *car, const wall_face *wall) {
    manifold touch = manifold_of_wall(car, wall->outward, wall->depth);
    rigid_body before = collision_body(world, car, wall->outward);
    before.velocity =
        (vec2){car->body.vx, car->body.vz}; /* a scrolling road takes its walls along */
    rigid_body after[2] = {before};
    impulse_surface surface = {collision_drive(car)->bounce, WALL_FRICTION};
    impulse_outcome blow = impulse_apply(after, &touch, surface, world->tick_rate);
    collision_take(world, car, &before, after, blow.size > 0);
    /* Along X the endless road is the same all the way, so one push there is enough. */
    vec2 back = world->road.track ? wall->outward : (vec2){1 / wall->outward.x, 0};
    if (wall->depth >= LEAST_DEPTH_M)
        collision_shift(world, car, vec2_scale(back, -wall->depth), false);
    return (collision){blow, wall->depth};
}
