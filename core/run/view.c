/* Reading a world: its facts and its entities. */
#include "core/road/road.h"
#include "core/surface/scales.h"
#include "core/surface/trigger.h"
#include "core/world/effects.h"
#include "core/world/roster.h"

uint64_t camber_world_tick(const camber_world *world) {
    return (uint64_t)world->state.tick;
}

uint64_t camber_world_seed(const camber_world *world) {
    return world->seed;
}

uint32_t camber_world_rules(const camber_world *world) {
    return world->rules;
}

camber_scene *camber_world_scene(const camber_world *world) {
    return world->scene;
}

uint32_t camber_world_seats(const camber_world *world) {
    return world->seats;
}

const char *camber_world_seat_id(const camber_world *world, uint32_t seat) {
    return seat < world->seats ? world_entity(world, seat)->identity.id : NULL;
}

bool camber_world_seat_taken(const camber_world *world, uint32_t seat) {
    return seat < world->seats && world_entity(world, seat)->identity.held;
}

int camber_world_seat_of(const camber_world *world, const char *id) {
    for (uint32_t seat = 0; seat < world->seats; seat++)
        if (strcmp(world_entity(world, seat)->identity.id, id) == 0)
            return (int)seat;
    return -1;
}

static bool view_is_traffic(const entity *e) {
    return e->identity.owner > 0;
}

static unsigned view_roles(const camber_world *world, const entity *e) {
    if (!e->in_world)
        return 0;
    unsigned roles = (world_is_seat(world, e) || entity_has(e, PART_CAR_DRIVE) || view_is_traffic(e)
                          ? CAMBER_ROLE_CAR
                          : 0U) |
                     (entity_has(e, PART_PATCH) ? CAMBER_ROLE_PATCH : 0U) |
                     (entity_runs(e, PART_OBSTACLE) ? CAMBER_ROLE_OBSTACLE : 0U) |
                     (entity_has(e, PART_TRIGGER) ? CAMBER_ROLE_TRIGGER : 0U);
    bool moves = e->parts & (BIT(PART_VELOCITY) | BIT(PART_ATTACH) | BIT(PART_TRACK_MOVER));
    return roles || !(moves || e->pooled) ? roles : CAMBER_ROLE_PROP;
}

static camber_car_kind view_kind(const camber_world *world, const entity *e) {
    if (world_is_seat(world, e))
        return CAMBER_DRIVER;
    if (view_is_traffic(e))
        return e->identity.enemy ? CAMBER_ENEMY : CAMBER_TRAFFIC;
    bool hunts = entity_runs(e, PART_DRIVER) &&
                 ((driver *)entity_part(e, PART_DRIVER))->style == STYLE_CHASE;
    return hunts ? CAMBER_ENEMY : CAMBER_TRAFFIC;
}

static camber_footprint view_footprint(const footprint *shape, bool enabled) {
    return (camber_footprint){.enabled = enabled,
                              .disc = shape->shape == SHAPE_DISC,
                              .radius = shape->radius,
                              .half_width = shape->half_width,
                              .half_depth = shape->half_depth};
}

/* Adding 0 turns -0, which reads badly, into 0. */
static void view_entity(const camber_world *world, const entity *e, unsigned roles,
                        camber_entity *out) {
    const body *b = &e->body;
    vec2 v = road_velocity(&world->road, e);
    *out = (camber_entity){.id = e->identity.id,
                           .source = world_entity(world, e->source)->identity.id,
                           .slot = e->slot,
                           .birth = (uint64_t)e->identity.birth,
                           .roles = roles,
                           .seat = world_is_seat(world, e) ? e->slot : -1,
                           .x = b->x + 0.0,
                           .y = b->y + 0.0,
                           .z = b->z + 0.0,
                           .yaw = b->yaw + 0.0,
                           .vx = v.x + 0.0,
                           .vz = v.z + 0.0,
                           .speed = real_length(b->vx, b->vz),
                           .along = b->along + 0.0,
                           .across = b->across + 0.0,
                           .yaw_rate = b->yaw_rate + 0.0,
                           .airborne = b->airborne,
                           .lift = b->lift,
                           .kind = view_kind(world, e),
                           .has_handling = entity_has(e, PART_CAR_DRIVE)};
    out->class_name = camber_scene_class(world->scene, (uint32_t)e->identity.class_number - 1);
    out->effects = e->identity.effect_count ? effects_of(world, e)->names : NULL;
    if (out->has_handling)
        out->handling = ((car_drive *)entity_part(e, PART_CAR_DRIVE))->state.handling;
    if (roles & CAMBER_ROLE_PATCH) {
        const patch *props = entity_part(e, PART_PATCH);
        out->surface = surface_names[props->surface];
        out->patch = view_footprint(&props->footprint, props->enabled);
    }
    if (roles & CAMBER_ROLE_TRIGGER)
        out->trigger = view_footprint(&((trigger *)entity_part(e, PART_TRIGGER))->footprint,
                                      trigger_armed(world, e));
    if (roles & CAMBER_ROLE_OBSTACLE)
        out->obstacle = (camber_footprint){
            .enabled = true, .half_width = e->hull.half_width, .half_depth = e->hull.half_depth};
}

/* The cursor is a place on the roster of all entities. */
bool camber_world_next(const camber_world *world, unsigned roles, uint32_t *cursor,
                       camber_entity *out) {
    for (const entity *e; (e = world->rosters[ROSTER_ALL][*cursor]);) {
        unsigned own = view_roles(world, e);
        ++*cursor;
        if (own & roles) {
            view_entity(world, e, own, out);
            return true;
        }
    }
    return false;
}

bool camber_world_find(const camber_world *world, const char *id, camber_entity *out) {
    const entity *e = roster_find(world, id);
    if (!e || !e->in_world)
        return false;
    view_entity(world, e, view_roles(world, e), out);
    return true;
}

camber_value camber_world_vars(const camber_world *world, const char *id) {
    const entity *e = roster_find(world, id);
    return e ? entity_vars(e) : (camber_value){0};
}

bool camber_world_next_vars(const camber_world *world, uint32_t *cursor, const char **id,
                            camber_value *out) {
    for (const entity *e; (e = world->rosters[PART_VARS][*cursor]);) {
        ++*cursor;
        if (e->in_world || (world_is_seat(world, e) && e->identity.held)) {
            *id = e->identity.id;
            *out = entity_vars(e);
            return true;
        }
    }
    return false;
}

void camber_world_set_log(camber_world *world, camber_log log) {
    world->log = log;
}
