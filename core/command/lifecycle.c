#include "core/command/lifecycle.h"

#include "core/car/motion.h"
#include "core/command/looks.h"
#include "core/command/target.h"
#include "core/race/race.h"
#include "core/road/landing.h"
#include "core/road/road.h"
#include "core/scene/entity_document.h"
#include "core/traffic/pool.h"
#include "core/traffic/spawner.h"
#include "core/world/event.h"
#include "core/world/memory.h"
#include "core/world/presence.h"
#include "core/world/roster.h"

static bool lifecycle_load(const reader *at, const arguments *args, entity_room *room) {
    _Alignas(8) uint8_t bytes[CAMBER_MAX_COMMAND_BYTES];
    camber_buffer given = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t map = camber_open_map(&given, NULL);
    camber_put(&given, "tags", args->tags);
    camber_put(&given, "components", args->components);
    camber_close(&given, map);
    return entity_load(at, args->entity_id, camber_value_in(&given), room);
}

bool lifecycle_check_add(const reader *at, const arguments *args) {
    CAMBER_EACH (item, args->components) {
        reader inner = reader_item(at, &item);
        int id = component_find(item.key, at->rules);
        if (id >= PART_COUNT || (id >= 0 && (BIT(id) & PARTS_WITH_ROOM)))
            return reader_fail(&inner, "cannot be added to a live world; put it in the scene");
    }
    entity_room room;
    return lifecycle_load(at, args, &room);
}

static void lifecycle_move_looks(entity *e) {
    if (entity_has(e, PART_MESH)) {
        mesh *looks = entity_part(e, PART_MESH);
        looks->position = (vec3){
            e->body.x + 0.0, real_clamp(e->body.y, -FIELD_FAR, FIELD_FAR) + 0.0, e->body.z + 0.0};
        looks->rotation.y = e->body.yaw + 0.0;
        looks->grounded = false;
    }
}

/* Puts on a track's surface what has been placed with no y. `usual` is its height above that. */
static void lifecycle_land(const camber_world *world, entity *e, double usual) {
    landing_settle(&world->road, e, usual);
    lifecycle_move_looks(e);
}

static bool lifecycle_can_land(const camber_world *world, const entity *e) {
    return world->road.track && e->identity.held && entity_can_land(world->rules);
}

void lifecycle_stand(camber_world *world, entity *e) {
    road_put(&world->road, e, (vec3){e->body.x, e->body.y, e->body.z}, e->body.yaw);
    bool grounded = entity_has(e, PART_MESH) ? ((mesh *)entity_part(e, PART_MESH))->grounded
                                             : entity_has(e, PART_OBSTACLE);
    if (grounded && lifecycle_can_land(world, e))
        lifecycle_land(world, e, 0);
    if (entity_has(e, PART_TRACK_MOVER))
        motion_start_mover(world, e, ((track_mover *)entity_part(e, PART_TRACK_MOVER))->along);
}

bool lifecycle_add(camber_world *world, const arguments *args, camber_error *refusal) {
    if (roster_find(world, args->entity_id) || scene_mints_id(world->scene, args->entity_id))
        return error_set(refusal, CAMBER_INVALID, "the id \"%s\" is in use", args->entity_id);
    uint32_t number = world->first_spare;
    while (number < world->slot_count && world_occupied(world, number))
        number++;
    if (number == world->slot_count)
        return error_set(refusal, CAMBER_LIMIT,
                         "all %u spare entities are in use; raise Rules.reserve",
                         world->slot_count - world->first_spare);
    entity_room room;
    if (!lifecycle_load(&(reader){.error = refusal, .rules = world->rules}, args, &room))
        return false;
    if (!memory_has_touch_room(world, room.entity.parts))
        return error_set(refusal, CAMBER_LIMIT,
                         "this world's cars times its patches, or its triggers, may come to %u; "
                         "remove some, or put them in the scene",
                         world->found.capacity);
    room.entity.slot = room.entity.source = (uint16_t)number;
    if (!looks_keep_added(world, &room.entity, args, refusal))
        return false;
    entity *e = memcpy(world_entity(world, number), &room, room.entity.size);
    lifecycle_stand(world, e);
    presence_begin(world, e);
    EMIT(world, EVENT_ENTITY_ADDED, ID(e), VALUE(entity_tags(e)), VALUE(args->components),
         VALUE(args->data));
    return true;
}

/* The entity, unless it is a blueprint, or a free or eliminated seat. */
static entity *lifecycle_target(const camber_world *world, const arguments *args,
                                camber_error *refusal) {
    entity *e = target_entity(world, args->entity_id, refusal);
    if (!e || (e->identity.held && !e->identity.eliminated))
        return e;
    target_refuse(e,
                  e->identity.held           ? "is eliminated"
                  : entity_has(e, PART_POOL) ? "is a blueprint, which is never in the world"
                  : e->is_class              ? "is a class, which is never in the world"
                                             : "is a seat that nobody holds",
                  refusal);
    return NULL;
}

bool lifecycle_remove(camber_world *world, const arguments *args, camber_error *refusal) {
    entity *e = lifecycle_target(world, args, refusal);
    const entity *track_owner = world->scene->track_owner;
    if (!e)
        return false;
    if (world_is_seat(world, e))
        return target_refuse(e, "is a seat; use seat.leave", refusal);
    if (track_owner && strcmp(track_owner->identity.id, e->identity.id) == 0)
        return target_refuse(e, "has the Track, which is fixed once the world is made", refusal);
    if (entity_has(e, PART_SPAWNER))
        spawner_clear(world, e);
    EACH_WITH (instance, world, ROSTER_OWNED)
        if (instance->identity.owner && instance->identity.owner == -e->identity.birth)
            pool_release(world, instance);
    presence_destroy(world, e);
    EMIT(world, EVENT_ENTITY_REMOVED, ID(e));
    return true;
}

bool lifecycle_set_active(camber_world *world, const arguments *args, camber_error *refusal) {
    entity *e = lifecycle_target(world, args, refusal);
    if (!e)
        return false;
    if (!args->flag)
        presence_withdraw(world, e);
    e->identity.active = args->flag;
    roster_enter(world, e);
    EMIT(world, EVENT_ENTITY_ACTIVE_CHANGED, ID(e), FLAG(args->flag));
    return true;
}

/* Tells the entity's parts that it has been put somewhere else. */
static void lifecycle_settle(camber_world *world, entity *e) {
    lifecycle_move_looks(e);
    if (entity_has(e, PART_OBSTACLE))
        ((obstacle *)entity_part(e, PART_OBSTACLE))->center =
            (vec2){e->body.x + 0.0, e->body.z + 0.0};
    if (entity_has(e, PART_CAR_DRIVE)) {
        pilot_memory *pilot = &((car_drive *)entity_part(e, PART_CAR_DRIVE))->state.pilot;
        pilot->lane = pilot->aim = e->body.across;
    }
    race_note_jump(world, e);
    roster_enter(world, e);
}

static void lifecycle_put(const camber_world *world, entity *e, vec3 position, double yaw,
                          bool lacks_y) {
    double usual = landing_clearance(e);
    road_put(&world->road, e, position, yaw);
    if (lacks_y && lifecycle_can_land(world, e))
        lifecycle_land(world, e, usual);
}

void lifecycle_teleport(camber_world *world, entity *e, vec3 position, double yaw, bool lacks_y) {
    lifecycle_put(world, e, position, yaw, lacks_y);
    lifecycle_settle(world, e);
}

static bool lifecycle_by_road(const arguments *args) {
    return arguments_have(args, "along") || arguments_have(args, "across");
}

static bool lifecycle_lacks_y(const arguments *args) {
    return (arguments_have(args, "x") || arguments_have(args, "z")) && !arguments_have(args, "y");
}

static double lifecycle_given(const arguments *args, const char *key, double otherwise) {
    return arguments_have(args, key) ? camber_number(camber_get(args->given, key)) : otherwise;
}

bool lifecycle_move(camber_world *world, const arguments *args, camber_error *refusal) {
    entity *e = lifecycle_target(world, args, refusal);
    if (!e)
        return false;
    const road *way = &world->road;
    body *b = &e->body;
    if (lifecycle_by_road(args)) {
        camber_place place = {lifecycle_given(args, "along", b->along),
                              lifecycle_given(args, "across", b->across)};
        double height = lifecycle_can_land(world, e) ? landing_height_for(e, landing_clearance(e))
                                                     : entity_half_height(e);
        road_put_at(way, e, place, way->track ? height : b->y);
        road_turn(e, lifecycle_given(args, "yaw", b->yaw));
    } else {
        vec3 position = {lifecycle_given(args, "x", b->x), lifecycle_given(args, "y", b->y),
                         lifecycle_given(args, "z", b->z)};
        lifecycle_put(world, e, position, lifecycle_given(args, "yaw", b->yaw),
                      lifecycle_lacks_y(args));
    }
    if (arguments_have(args, "speed") && entity_enables(e, PART_CAR_DRIVE)) {
        b->vx = e->heading.sin * args->speed;
        b->vz = e->heading.cos * args->speed;
    }
    if (args->flag)
        race_note_warp(world, e);
    lifecycle_settle(world, e);
    EMIT(world, EVENT_ENTITY_MOVED, ID(e), NUMBER(b->x), NUMBER(b->y), NUMBER(b->z),
         NUMBER(b->yaw));
    return true;
}

bool lifecycle_reset_car(camber_world *world, const arguments *args, camber_error *refusal) {
    entity *car = lifecycle_target(world, args, refusal);
    if (!car || !target_with(world, args->entity_id, PART_CAR_DRIVE, refusal))
        return false;
    race_reset_car(world, car, "asked");
    return true;
}

/* Fills in the request as the command and the blueprint have it, and returns the blueprint. */
static const entity *lifecycle_request(const camber_world *world, const arguments *args,
                                       pool_request *request, camber_error *refusal) {
    const entity *blueprint = pool_find(world, args->name);
    if (!blueprint || !entity_enables(blueprint, PART_POOL)) {
        error_set(refusal, CAMBER_INVALID, "no enabled Pool is called \"%s\"", args->name);
        return NULL;
    }
    const body *b = &blueprint->body;
    *request = (pool_request){.pool = args->name,
                              .position = {lifecycle_given(args, "x", b->x),
                                           lifecycle_given(args, "y", b->y),
                                           lifecycle_given(args, "z", b->z)},
                              .yaw = lifecycle_given(args, "yaw", b->yaw),
                              .speed = arguments_have(args, "speed") ? &args->speed : NULL,
                              .extras = args->given};
    return blueprint;
}

bool lifecycle_spawn_1(camber_world *world, const arguments *args, camber_error *refusal) {
    pool_request request;
    if (!lifecycle_request(world, args, &request, refusal))
        return false;
    pool_spawn(world, &request);
    return true;
}

static camber_place lifecycle_place_of(const road *way, vec3 at) {
    if (way->track)
        return landing_find(way, at.x, at.y, at.z);
    return (camber_place){at.z, way->hand * (at.x - road_station(way, at.z).x)};
}

/* Finds the entity that an argument names, if that is there and not null or "". */
static bool lifecycle_named(const camber_world *world, const char *key, camber_value id,
                            const entity **found, camber_error *refusal) {
    if (camber_kind_of(id) == CAMBER_TEXT)
        return !camber_text(id)[0] || (*found = target_entity(world, camber_text(id), refusal));
    return !id.at || camber_kind_of(id) == CAMBER_NULL ||
           error_set(refusal, CAMBER_INVALID, "a shot's %s must be an entity's id", key);
}

/* A shot starts where its owner is, but for what the command says. */
static bool lifecycle_aim(const camber_world *world, const arguments *args, pool_request *request,
                          const entity **owner, camber_error *refusal) {
    const entity *target = NULL;
    if (!lifecycle_named(world, "owner", args->owner, owner, refusal) ||
        !lifecycle_named(world, "target", args->target, &target, refusal))
        return false;
    request->target = target ? camber_text(args->target) : NULL;
    request->target_birth = target ? target->identity.birth : 0;
    if (*owner) {
        request->shooter = camber_text(args->owner);
        request->shooter_birth = (*owner)->identity.birth;
        request->position.x = lifecycle_given(args, "x", (*owner)->body.x);
        request->position.z = lifecycle_given(args, "z", (*owner)->body.z);
        if (request->position.y == 0) /* the blueprint gives no height */
            request->position.y =
                lifecycle_given(args, "y", (*owner)->body.y - (*owner)->body.lift);
        request->yaw = lifecycle_given(args, "yaw", (*owner)->body.yaw);
    }
    return true;
}

bool lifecycle_spawn(camber_world *world, const arguments *args, camber_error *refusal) {
    const road *way = &world->road;
    pool_request request;
    const entity *blueprint = lifecycle_request(world, args, &request, refusal);
    const entity *owner = NULL;
    if (!blueprint || (entity_has(blueprint, PART_PROJECTILE) &&
                       !lifecycle_aim(world, args, &request, &owner, refusal)))
        return false;
    vec3 *at = &request.position;
    double leg_y = lifecycle_given(args, "y", owner ? owner->body.y - owner->body.lift : at->y);
    camber_place place = lifecycle_place_of(way, (vec3){at->x, leg_y, at->z});
    if (lifecycle_by_road(args)) {
        place = (camber_place){road_normalise(way, lifecycle_given(args, "along", place.along)),
                               lifecycle_given(args, "across", 0)};
        camber_station station = road_station(way, place.along);
        vec3 point = road_point(way, &station, place.across);
        *at = (vec3){point.x, at->y, point.z};
        request.yaw = lifecycle_given(args, "yaw", road_yaw(&station) + blueprint->body.yaw);
        request.place = &place;
    }
    bool placed =
        owner || lifecycle_by_road(args) || lifecycle_lacks_y(args) || blueprint->body.y == 0;
    if (way->track && placed && !arguments_have(args, "y")) {
        at->y = landing_surface_at(way, place) + landing_height_for(blueprint, blueprint->body.y);
        request.place = &place;
    }
    pool_spawn(world, &request);
    return true;
}

bool lifecycle_release(camber_world *world, const arguments *args, camber_error *refusal) {
    entity *e = target_entity(world, args->entity_id, refusal);
    if (!e || !(e->pooled || target_refuse(e, "is from no pool", refusal)))
        return false;
    pool_release(world, e);
    return true;
}
