#include "core/traffic/pool.h"

#include "core/road/road.h"
#include "core/traffic/lane.h"
#include "core/world/event.h"
#include "core/world/presence.h"

entity *pool_find(const camber_world *world, const char *name) {
    EACH_WITH (e, world, PART_POOL)
        if (strcmp(((pool *)entity_part(e, PART_POOL))->name, name) == 0)
            return e;
    return NULL;
}

static void pool_take_back(camber_world *world, entity *instance) {
    const pool *own = entity_part(world_entity(world, instance->source), PART_POOL);
    presence_destroy(world, instance);
    EMIT(world, EVENT_POOL_RELEASED, ID(instance), TEXT(own->name));
}

void pool_release(camber_world *world, entity *instance) {
    EMIT(world, EVENT_POOL_RELEASE, ID(instance));
    pool_take_back(world, instance);
}

/* The lowest vacant slot, else that of the oldest instance once it is taken back; or 0 for none. */
static uint32_t pool_make_room(camber_world *world, const pool *own, bool scattered) {
    uint32_t first = scattered ? own->scattered : own->first,
             end = scattered ? own->end : own->scattered;
    for (uint32_t number = first; number < end; number++)
        if (!world_occupied(world, number))
            return number;
    if (scattered)
        return 0;
    entity *oldest = world_entity(world, first);
    for (uint32_t number = first; number < end; number++)
        if (world_entity(world, number)->identity.birth < oldest->identity.birth)
            oldest = world_entity(world, number);
    pool_take_back(world, oldest);
    return oldest->slot;
}

entity *pool_copy_blueprint(camber_world *world, const entity *blueprint, uint32_t slot_number) {
    const pool *own = entity_part(blueprint, PART_POOL);
    entity *e = world_entity(world, slot_number);
    memcpy(e, blueprint, blueprint->size);
    e->parts &= ~BIT(PART_POOL);
    e->slot = (uint16_t)slot_number;
    e->source = blueprint->slot;
    e->pooled = true;
    e->extras = 0;
    e->identity = (identity){.active = true, .held = true};
    text_append_number(text_append(text_append(e->identity.id, own->name), ":"),
                       slot_number - own->first);
    return e;
}

static void pool_hand_over(entity *e, double speed) {
    if (entity_has(e, PART_CAR_DRIVE)) {
        car_drive *drive = entity_part(e, PART_CAR_DRIVE);
        drive->cruise_speed = speed;
        drive->base.max_speed = real_max(drive->base.max_speed, speed);
        e->body.vx = e->heading.sin * speed;
        e->body.vz = e->heading.cos * speed;
    }
    if (entity_has(e, PART_VELOCITY)) {
        velocity *props = entity_part(e, PART_VELOCITY);
        vec3 *v = &props->velocity;
        sin_cos ahead = props->follows_road ? (sin_cos){.cos = 1} : e->heading;
        double size = sqrt(v->x * v->x + v->y * v->y + v->z * v->z);
        vec3 way = size > 1e-9 ? (vec3){v->x / size, v->y / size, v->z / size}
                               : (vec3){ahead.sin, 0, ahead.cos};
        *v = (vec3){way.x * speed, way.y * speed, way.z * speed};
        e->body.vx = v->x;
        e->body.vz = v->z;
    }
    if (entity_has(e, PART_TRACK_MOVER))
        ((track_mover *)entity_part(e, PART_TRACK_MOVER))->speed = speed;
}

static void pool_launch(entity *shot, const pool_request *request) {
    projectile *props = entity_part(shot, PART_PROJECTILE);
    if (request->speed)
        props->speed = real_clamp(*request->speed, 0, MAX_SPEED);
    if (request->shooter)
        memcpy(props->owner, request->shooter, strlen(request->shooter) + 1);
    if (request->target)
        memcpy(props->target, request->target, strlen(request->target) + 1);
    props->state.owner_birth = request->shooter_birth;
    props->state.target_birth = request->target_birth;
    shot->body.vx = shot->heading.sin * props->speed;
    shot->body.vz = shot->heading.cos * props->speed;
}

static void pool_place(const camber_world *world, entity *e, const pool_request *request) {
    const road *way = &world->road;
    bool keeps_lane = request->identity.owner > 0 && lane_is_known(world->rules); /* a spawner's */
    if (entity_has(e, PART_VELOCITY))
        ((velocity *)entity_part(e, PART_VELOCITY))->follows_road |= keeps_lane;
    e->body = (body){0};
    if (request->place)
        road_put_near(way, e, request->position, request->yaw, request->place->along);
    else
        road_put(way, e, request->position, request->yaw);
    if (entity_has(e, PART_TRACK_MOVER))
        ((track_mover *)entity_part(e, PART_TRACK_MOVER))->across =
            real_clamp(e->body.across, -MAX_SIZE, MAX_SIZE);
    if (request->speed)
        pool_hand_over(e, *request->speed);
    if (entity_has(e, PART_PROJECTILE))
        pool_launch(e, request);
}

/* Finishes an event with the request's own keys, less those that the event has already. */
static void pool_send(camber_world *world, event_id id, camber_buffer *out,
                      const pool_request *request) {
    static const char *const taken[] = {"type", "tick", "command", "entityId", "pool",
                                        "x",    "y",    "z",       NULL};
    CAMBER_EACH (item, request->extras)
        if (field_choice(taken, item.key) < 0)
            camber_put(out, item.key, item.value);
    event_send(world, id, -1);
}

entity *pool_spawn(camber_world *world, const pool_request *request) {
    vec3 at = request->position;
    if (event_is_wanted(world, EVENT_POOL_SPAWN))
        pool_send(world, EVENT_POOL_SPAWN,
                  EVENT_OPEN(world, EVENT_POOL_SPAWN, TEXT(request->pool), NUMBER(at.x),
                             NUMBER(at.y), NUMBER(at.z)),
                  request);
    const entity *blueprint = pool_find(world, request->pool);
    if (!blueprint || !entity_enables(blueprint, PART_POOL))
        return NULL;
    uint32_t slot_number =
        pool_make_room(world, entity_part(blueprint, PART_POOL), request->scattered);
    if (!slot_number)
        return NULL;

    entity *e = pool_copy_blueprint(world, blueprint, slot_number);
    e->identity.owner = request->identity.owner;
    e->identity.place = request->identity.place;
    e->identity.window = request->identity.window;
    e->identity.enemy = request->identity.enemy;
    pool_place(world, e, request);
    presence_begin(world, e);
    lane_aim(&world->road, e);
    if (event_is_wanted(world, EVENT_POOL_ACQUIRED))
        pool_send(world, EVENT_POOL_ACQUIRED,
                  EVENT_OPEN(world, EVENT_POOL_ACQUIRED, ID(e), TEXT(request->pool), NUMBER(at.x),
                             NUMBER(at.y), NUMBER(at.z)),
                  request);
    EMIT(world, EVENT_POOL_SPAWNED, ID(e), TEXT(request->pool));
    return e;
}
