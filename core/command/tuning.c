#include "core/command/tuning.h"

#include "core/car/motion.h"
#include "core/command/lifecycle.h"
#include "core/command/looks.h"
#include "core/command/target.h"
#include "core/road/treadmill.h"
#include "core/scene/classes.h"
#include "core/traffic/spawner.h"
#include "core/world/event.h"
#include "core/world/presence.h"
#include "core/world/roster.h"

/* Room for any part. */
typedef union part_room {
    field_flag enabled;
    treadmill treadmill;
    spawner spawner;
    attach attach;
    obstacle obstacle;
    track_mover mover;
    projectile shot;
    char bytes[FIELD_MAX_RECORD];
} part_room;

bool tuning_check_set(const reader *at, const arguments *args) {
    static const camber_load_options strictly = {.strict = true};
    reader name_at = reader_key(at, "component"), props_at = reader_key(at, "props");
    int id = component_find(args->name, at->rules);
    if (id < 0) {
        text_guess guess = component_guess(args->name, at->rules);
        return reader_fail(
            &name_at,
            "no component with live props is called \"%s\"; the nearest known name is \"%s\"",
            args->name, guess.best);
    }
    if (id >= PART_COUNT)
        return reader_fail(&name_at, "%s is fixed once the world is made; change it in the scene",
                           args->name);
    part_room scratch = {0};
    props_at.options = &strictly;
    return field_update(&props_at, components[id].props, args->data, &scratch);
}

static bool tuning_check_link(const camber_world *world, const char *before, const char *id,
                              camber_error *refusal) {
    return !id[0] || strcmp(before, id) == 0 || scene_mints_id(world->scene, id) ||
           target_entity(world, id, refusal);
}

/* Checks what depends on the world. */
static bool tuning_fits(const camber_world *world, component_id part, const part_room *before,
                        const part_room *after, camber_error *refusal) {
    switch (part) {
    case PART_TREADMILL:
        if (after->treadmill.segment_count > after->treadmill.capacity)
            return error_set(refusal, CAMBER_LIMIT,
                             "a ring has room for %u slabs; raise Rules.reserve",
                             after->treadmill.capacity);
        return tuning_check_link(world, before->treadmill.player, after->treadmill.player, refusal);
    case PART_SPAWNER:
        return tuning_check_link(world, before->spawner.player, after->spawner.player, refusal);
    case PART_ATTACH:
        return tuning_check_link(world, before->attach.target, after->attach.target, refusal);
    default:
        return true;
    }
}

/* A new position or rotation moves the entity. */
static void tuning_follow_mesh(camber_world *world, entity *e, camber_value props) {
    const mesh *looks = entity_part(e, PART_MESH);
    bool moves = camber_get(props, "position").at, turns = camber_get(props, "rotation").at;
    vec3 position = moves ? looks->position : (vec3){e->body.x, e->body.y, e->body.z};
    double yaw = turns ? looks->rotation.y : e->body.yaw;
    if (moves || turns)
        lifecycle_teleport(world, e, position, yaw, field_lacks_y(camber_get(props, "position")));
}

/* What follows from a change of props, beyond their new values. */
static void tuning_react(camber_world *world, entity *e, component_id part, const part_room *before,
                         camber_value props) {
    part_room *after = entity_part(e, part);
    bool flipped = after->enabled != before->enabled;
    if (part == PART_MESH) {
        tuning_follow_mesh(world, e, props);
    } else if (part == PART_OBSTACLE && camber_get(props, "center").at) {
        vec2 center = after->obstacle.center;
        lifecycle_teleport(world, e, (vec3){center.x, e->body.y, center.z}, e->body.yaw, true);
    } else if (part == PART_TREADMILL) {
        treadmill_retune(world, e, &before->treadmill);
    } else if (part == PART_SPAWNER && after->spawner.seed != before->spawner.seed) {
        after->spawner.state.stream = presence_spawner_stream(world, &after->spawner);
    } else if (part == PART_TRACK_MOVER && camber_get(props, "along").at) {
        motion_start_mover(world, e, after->mover.along);
    } else if (part == PART_PROJECTILE) {
        if (camber_get(props, "owner").at)
            after->shot.state.owner_birth = 0;
        if (camber_get(props, "target").at)
            after->shot.state.target_birth = 0;
    } else if (part == PART_PATCH && flipped) {
        EMIT(world, after->enabled ? EVENT_PATCH_ENABLED : EVENT_PATCH_DISABLED, ID(e));
    }
    const uint32_t movers =
        BIT(PART_CAR_DRIVE) | BIT(PART_VELOCITY) | BIT(PART_TRACK_MOVER) | BIT(PART_ATTACH);
    if (flipped && !after->enabled && (BIT(part) & movers))
        e->body.vx = e->body.vz = e->body.yaw_rate = e->body.steered = 0;
}

/* `own` is false for a car that only follows its class. */
static bool tuning_apply(camber_world *world, entity *e, component_id part, camber_value props,
                         bool own, camber_error *refusal) {
    const field_table *table = components[part].props;
    part_room before, after;
    memcpy(&before, entity_part(e, part), table->size);
    memcpy(&after, &before, table->size);
    if (!field_update(&(reader){.error = refusal, .rules = world->rules}, table, props, &after) ||
        !tuning_fits(world, part, &before, &after, refusal) ||
        (own && !looks_keep_set(world, e, part, props, refusal)))
        return false;
    memcpy(entity_part(e, part), &after, table->size);
    EMIT(world, EVENT_COMPONENT_CHANGED, ID(e), TEXT(components[part].name), VALUE(props));
    tuning_react(world, e, part, &before, props);
    entity_follow_model(e);
    roster_enter(world, e);
    world->handling_stale |= part == PART_CAR_DRIVE || part == PART_SINGLE_TRACK;
    return true;
}

/* A car follows its class, but stays where it is and keeps the looks that were set on it. */
static void tuning_follow_class(camber_world *world, entity *car, component_id part,
                                camber_value props) {
    uint8_t bytes[CAMBER_MAX_COMMAND_BYTES];
    camber_buffer shared = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t map = camber_open_map(&shared, NULL);
    CAMBER_EACH (item, props)
        if (field_choice((const char *[]){"position", "rotation", "center", NULL}, item.key) < 0 &&
            !looks_are_own(world, car, part, item.key))
            camber_put(&shared, item.key, item.value);
    camber_close(&shared, map);
    tuning_apply(world, car, part, camber_value_in(&shared), false, NULL);
}

bool tuning_set(camber_world *world, const arguments *args, camber_error *refusal) {
    component_id part = (component_id)component_find(args->name, world->rules);
    entity *e = target_with(world, args->entity_id, part, refusal);
    if (!e || !tuning_apply(world, e, part, args->data, true, refusal))
        return false;
    const entity *kind = e->is_class ? scene_find(world->scene, e->identity.id) : NULL;
    for (uint32_t seat = 0; kind && seat < world->seats; seat++)
        if (classes_of(world->scene, world_entity(world, seat)) == kind)
            tuning_follow_class(world, world_entity(world, seat), part, args->data);
    return true;
}

/* Whether a command whose `entityId` is optional is meant for this entity. */
static bool tuning_addresses(const arguments *args, const entity *e) {
    return !args->entity_id[0] || strcmp(args->entity_id, e->identity.id) == 0;
}

static bool tuning_check_address(const camber_world *world, const arguments *args,
                                 component_id part, camber_error *refusal) {
    return !args->entity_id[0] || target_with(world, args->entity_id, part, refusal);
}

/* Sets one prop from one argument, on the entity named or on all that have the part. */
static bool tuning_set_one(camber_world *world, const arguments *args, component_id part,
                           const char *prop, const char *argument, camber_error *refusal) {
    uint8_t bytes[64];
    camber_buffer props = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t map = camber_open_map(&props, NULL);
    camber_put(&props, prop, camber_get(args->given, argument));
    camber_close(&props, map);
    EACH_WITH (e, world, part)
        if (tuning_addresses(args, e))
            tuning_apply(world, e, part, camber_value_in(&props), true, NULL);
    return tuning_check_address(world, args, part, refusal);
}

bool tuning_set_scroll_speed(camber_world *world, const arguments *args, camber_error *refusal) {
    return tuning_set_one(world, args, PART_TREADMILL, "scrollSpeed", "speed", refusal);
}

bool tuning_set_spawning(camber_world *world, const arguments *args, camber_error *refusal) {
    return tuning_set_one(world, args, PART_SPAWNER, "spawning", "spawning", refusal);
}

bool tuning_enable_patch(camber_world *world, const arguments *args, camber_error *refusal) {
    return tuning_set_one(world, args, PART_PATCH, "enabled", "enabled", refusal);
}

bool tuning_enable_surfaces(camber_world *world, const arguments *args, camber_error *refusal) {
    (void)refusal;
    world->state.surfaces_enabled = args->flag;
    EMIT(world, EVENT_SURFACES_SWITCHED, FLAG(args->flag));
    return true;
}

bool tuning_reset_treadmill(camber_world *world, const arguments *args, camber_error *refusal) {
    EACH_WITH (e, world, PART_TREADMILL) {
        if (tuning_addresses(args, e)) {
            treadmill_reset(e);
            EMIT(world, EVENT_TREADMILL_RESET, ID(e));
        }
    }
    return tuning_check_address(world, args, PART_TREADMILL, refusal);
}

bool tuning_clear_spawner(camber_world *world, const arguments *args, camber_error *refusal) {
    EACH_WITH (e, world, PART_SPAWNER)
        if (tuning_addresses(args, e))
            spawner_clear(world, e);
    return tuning_check_address(world, args, PART_SPAWNER, refusal);
}
