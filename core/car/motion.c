#include "core/car/motion.h"

#include "core/car/drive.h"
#include "core/car/flight.h"
#include "core/car/law.h"
#include "core/road/road.h"
#include "core/traffic/lane.h"
#include "core/world/roster.h"

#define SELF_MOVING (BIT(PART_CAR_DRIVE) | BIT(PART_VELOCITY) | BIT(PART_TRACK_MOVER))

/* Slides the entity along a scrolling road, keeping its place across the bends. */
static void motion_drift(const camber_world *world, entity *e, double speed) {
    double travel = speed / world->tick_rate;
    camber_station next = road_station(&world->road, e->road.z - travel);
    e->body.z -= travel;
    e->body.x += next.x - e->road.x;
    if (world->road.amplitude == 0 || entity_runs(e, PART_VELOCITY))
        return;
    double turn =
        real_atan2(next.forward_x * e->road.forward_z - next.forward_z * e->road.forward_x,
                   next.forward_x * e->road.forward_x + next.forward_z * e->road.forward_z);
    sin_cos by = real_sin_cos(turn);
    vec2 v = {e->body.vx, e->body.vz};
    e->body.vx = real_clamp(v.x * by.cos + v.z * by.sin, -BODY_MAX_SPEED, BODY_MAX_SPEED);
    e->body.vz = real_clamp(v.z * by.cos - v.x * by.sin, -BODY_MAX_SPEED, BODY_MAX_SPEED);
    road_turn(e, e->body.yaw + turn);
}

static void motion_glide(const camber_world *world, entity *e) {
    vec3 v = ((velocity *)entity_part(e, PART_VELOCITY))->velocity;
    e->body.vx = v.x;
    e->body.vz = v.z;
    e->body.x += v.x / world->tick_rate;
    e->body.y += v.y / world->tick_rate;
    e->body.z += v.z / world->tick_rate;
}

void motion_start_mover(const camber_world *world, entity *e, double along) {
    if (!entity_enables(e, PART_TRACK_MOVER) || entity_enables(e, PART_CAR_DRIVE))
        return;
    const track_mover *mover = entity_part(e, PART_TRACK_MOVER);
    road_put_at(&world->road, e, (camber_place){along, mover->across}, e->body.y);
    /* Exactly there, so that rounding cannot add up and a tight bend cannot make it jump. */
    e->body.along = road_normalise(&world->road, along);
    e->road = road_station(&world->road, e->body.along);
}

static void motion_ride(const camber_world *world, entity *e) {
    const track_mover *mover = entity_part(e, PART_TRACK_MOVER);
    vec2 from = e->from;
    double before = e->body.along;
    motion_start_mover(world, e,
                       before + (mover->speed - road_drift(&world->road, e)) / world->tick_rate);
    double speed = e->body.along == before && world->road.track ? 0 : mover->speed;
    e->body.vx = e->road.forward_x * speed;
    e->body.vz = e->road.forward_z * speed;
    e->from = from;
}

/* What has moved, saved up so that the long sums are done for several at once. */
typedef struct motion_batch {
    entity *moved[DRIVE_BATCH], *rolling[DRIVE_BATCH];
    size_t moved_count, rolling_count;
    const car_law *law; /* of those that are rolling */
} motion_batch;

static void motion_finish(const camber_world *world, motion_batch *batch) {
    if (batch->rolling_count)
        batch->law->roll(world, batch->rolling, batch->rolling_count);
    road_follow_all(&world->road, batch->moved, batch->moved_count);
    batch->moved_count = batch->rolling_count = 0;
}

static inline void motion_drive(const camber_world *world, const car_law *law, entity *car,
                                motion_batch *batch) {
    car->from_yaw = car->body.yaw;
    if (batch->rolling_count && law != batch->law)
        motion_finish(world, batch);
    batch->law = law;
    if (car->body.airborne)
        flight_glide(world, car);
    else
        batch->rolling[batch->rolling_count++] = car;
}

/* Returns whether the entity's road coordinates must follow. */
static bool motion_move(const camber_world *world, entity *e, motion_batch *batch) {
    double drift = e->in_world ? road_drift(&world->road, e) : 0;
    if ((!(e->running & SELF_MOVING) && drift == 0) || entity_runs(e, PART_ATTACH))
        return false;
    if (!entity_runs(e, PART_CAR_DRIVE) && (entity_runs(e, PART_TRACK_MOVER) || lane_carries(e))) {
        (lane_carries(e) ? lane_ride : motion_ride)(world, e);
        return false;
    }
    if (drift != 0)
        motion_drift(world, e, drift);
    const car_law *law = law_of(world->rules, e->running);
    if (world->grid_held && world_is_seat(world, e))
        e->body.vx = e->body.vz = 0;
    else if (law)
        motion_drive(world, law, e, batch);
    else if (entity_runs(e, PART_VELOCITY))
        motion_glide(world, e);
    return true;
}

/* Most things are plain cars or lie still, and take short cuts to what motion_move would do. */
void motion_step(camber_world *world) {
    const uint32_t passive = BIT(PART_MESH) | BIT(PART_DRIVER) | BIT(PART_OBSTACLE) |
                             BIT(PART_PATCH) | BIT(PART_TRIGGER) | PARTS_OF_MARKERS;
    const car_law *usual = law_of(world->rules, BIT(PART_CAR_DRIVE));
    bool plain = world->road.scroll == 0 && !world->grid_held;
    motion_batch batch;
    batch.moved_count = batch.rolling_count = 0;
    EACH_WITH (e, world, ROSTER_ALL) {
        e->from = (vec2){e->body.x, e->body.z};
        uint32_t active = e->running & ~passive;
        if (plain && active == BIT(PART_CAR_DRIVE))
            motion_drive(world, usual, e, &batch);
        else if ((plain && !active) || !motion_move(world, e, &batch))
            continue;
        batch.moved[batch.moved_count++] = e;
        if (batch.moved_count == COUNT_OF(batch.moved))
            motion_finish(world, &batch);
    }
    motion_finish(world, &batch);
}

void motion_attach(camber_world *world) {
    EACH_WITH (e, world, PART_ATTACH) {
        attach *tie = entity_part(e, PART_ATTACH);
        const entity *target = entity_runs(e, PART_ATTACH)
                                   ? roster_follow(world, tie->target, &tie->target_hint)
                                   : NULL;
        if (!target || !target->in_world || target == e)
            continue;
        sin_cos h = target->heading;
        const body *t = &target->body;
        vec3 position = {t->x + tie->offset.x * h.cos + tie->offset.z * h.sin,
                         real_clamp(t->y + tie->offset.y, -FIELD_FAR, FIELD_FAR),
                         t->z - tie->offset.x * h.sin + tie->offset.z * h.cos};
        road_put_near(&world->road, e, position, t->yaw, t->along);
        /* It sweeps what its target swept, so a target that jumps drags it over nothing. */
        e->from = (vec2){e->body.x - (t->x - target->from.x), e->body.z - (t->z - target->from.z)};
        vec2 v = road_velocity(&world->road, target);
        e->body.vx = real_clamp(v.x, -BODY_MAX_SPEED, BODY_MAX_SPEED);
        e->body.vz = real_clamp(v.z, -BODY_MAX_SPEED, BODY_MAX_SPEED);
    }
}
