#include "core/game/entity_object.h"

#include "core/data/hint.h"
#include "core/game/vars_object.h"
#include "core/language/collection.h"
#include "core/language/packed.h"
#include "core/language/text.h"
#include "core/road/road.h"
#include "core/scene/classes.h"
#include "core/world/effects.h"

/* Those of an entity, then those of its input, then those of its standing. */
/* clang-format off */
#define KEYS(X)                                                                                    \
    X(id) X(generation) X(tags) X(active) X(seat) X(class) X(pool) X(x) X(y) X(z) X(yaw) X(vx)     \
    X(vz) X(speed) X(along) X(across) X(yawRate) X(airborne) X(handling) X(standing) X(input)      \
    X(effects) X(eliminated) X(props) X(vars)                                                      \
    X(throttle) X(brake) X(steer) X(buttons)                                                       \
    X(position) X(laps) X(distance) X(finished) X(finishSeconds) X(lastLapSeconds)                 \
    X(bestLapSeconds) X(wrongWay)
/* clang-format on */

#define KEY_ENUM(name) KEY_##name,
#define KEY_NAME(name) #name,
typedef enum entity_key { KEY_NONE, KEYS(KEY_ENUM) KEY_COUNT } entity_key;
static const char *const key_names[] = {"", KEYS(KEY_NAME)};

static const struct key_range {
    entity_key first, last;
} key_ranges[] = {[SIDE_ENTITY] = {KEY_id, KEY_vars},
                  [SIDE_INPUT] = {KEY_throttle, KEY_buttons},
                  [SIDE_STANDING] = {KEY_position, KEY_wrongWay}};

uint8_t entity_object_key(const js_text *name) {
    for (entity_key key = KEY_id; key < KEY_COUNT; key++)
        if (js_text_is(name, key_names[key]))
            return (uint8_t)key;
    return KEY_NONE;
}

static js_value entity_object_text(js_machine *m, const char *text) {
    return text ? js_of_text(js_text_from(m, text)) : js_null();
}

static js_value entity_object_handling(js_machine *m, const entity *car) {
    const camber_handling *h = &((car_drive *)entity_part(car, PART_CAR_DRIVE))->state.handling;
    js_object *all = js_object_make(m);
    js_object_put(m, all, "grip", js_number(h->grip));
    js_object_put(m, all, "maxSpeed", js_number(h->max_speed));
    js_object_put(m, all, "acceleration", js_number(h->acceleration));
    js_object_put(m, all, "braking", js_number(h->braking));
    js_object_put(m, all, "steerRate", js_number(h->steer_rate));
    js_object_put(m, all, "drag", js_number(h->drag));
    return js_of_object(all);
}

static js_value entity_object_effects(js_machine *m, const camber_world *world, const entity *e) {
    js_array *names = js_array_make(m, NULL, 0);
    EACH_EFFECT (one, world, e)
        js_array_push(m, names, entity_object_text(m, one->name));
    return js_of_array(names);
}

static js_value entity_object_input(js_machine *m, const camber_world *world, const entity *e,
                                    entity_key key) {
    controls held = entity_has(e, PART_CAR_DRIVE)
                        ? ((car_drive *)entity_part(e, PART_CAR_DRIVE))->state.controls
                        : (controls){0};
    if (key != KEY_buttons)
        return js_number(key == KEY_throttle ? held.throttle
                         : key == KEY_brake  ? held.brake
                                             : held.steer);
    js_array *names = js_array_make(m, NULL, 0);
    CAMBER_EACH (name, e->identity.buttons ? camber_scene_buttons(world->scene) : (camber_value){0})
        if (e->identity.buttons >> name.index & 1)
            js_array_push(m, names, js_unpack(m, name.value));
    return js_of_array(names);
}

static js_value entity_object_standing(js_machine *m, const camber_world *world, const entity *e,
                                       entity_key key) {
    camber_standing s;
    if (!js_spend(m, world->seats / 4) || !camber_world_standing(world, e->slot, &s))
        return js_null();
    const js_value values[] = {js_number(s.position),         js_number(s.laps),
                               js_number(s.distance),         js_bool(s.finished),
                               js_number(s.finish_seconds),   js_number(s.last_lap_seconds),
                               js_number(s.best_lap_seconds), js_bool(s.wrong_way)};
    return key == KEY_standing ? game_handle(e, SIDE_STANDING, 0) : values[key - KEY_position];
}

static const char *entity_object_pool(const camber_world *world, const entity *e) {
    return e->pooled ? ((pool *)entity_part(world_entity(world, e->source), PART_POOL))->name
                     : NULL;
}

static js_value entity_object_value(js_machine *m, const entity *e, entity_key key) {
    const camber_world *world = ((game_context *)m->context)->world;
    const body *b = &e->body;
    switch (key) {
    case KEY_id:
        return entity_object_text(m, e->identity.id);
    case KEY_generation:
        return js_number((double)e->identity.birth);
    case KEY_tags:
        return js_unpack(m, entity_tags(e));
    case KEY_active:
        return js_bool(e->in_world);
    case KEY_seat:
        return world_is_seat(world, e) ? js_number(e->slot) : js_null();
    case KEY_class:
        return entity_object_text(
            m, classes_of(world->scene, e) ? classes_of(world->scene, e)->identity.id : NULL);
    case KEY_pool:
        return entity_object_text(m, entity_object_pool(world, e));
    case KEY_x:
    case KEY_y:
    case KEY_z:
        return js_number(key == KEY_x ? b->x : key == KEY_y ? b->y : b->z);
    case KEY_yaw:
    case KEY_yawRate:
        return js_number(key == KEY_yaw ? b->yaw : b->yaw_rate);
    case KEY_vx:
    case KEY_vz:
        return js_number(key == KEY_vx ? road_velocity(&world->road, e).x
                                       : road_velocity(&world->road, e).z);
    case KEY_speed:
        return js_number(real_length(b->vx, b->vz));
    case KEY_along:
    case KEY_across:
        return js_number(key == KEY_along ? b->along : b->across);
    case KEY_airborne:
        return js_bool(b->airborne);
    case KEY_effects:
        return entity_object_effects(m, world, e);
    case KEY_eliminated:
        return js_bool(e->identity.eliminated);
    case KEY_handling:
        return entity_has(e, PART_CAR_DRIVE) ? entity_object_handling(m, e) : js_null();
    case KEY_input:
    case KEY_props:
    case KEY_vars:
        return game_handle(e,
                           key == KEY_vars    ? SIDE_VARS
                           : key == KEY_input ? SIDE_INPUT
                                              : SIDE_PROPS,
                           0);
    default:
        return key >= KEY_throttle && key <= KEY_buttons ? entity_object_input(m, world, e, key)
                                                         : entity_object_standing(m, world, e, key);
    }
}

static js_value entity_object_prop(js_machine *m, const entity *e, component_id part,
                                   const field *row) {
    uint8_t bytes[256];
    camber_buffer packed = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    if (!js_spend(m, 10) || !row || !entity_has(e, part))
        return JS_NOTHING;
    size_t map = camber_open_map(&packed, NULL);
    field_write_one(row, entity_part(e, part), &packed);
    camber_close(&packed, map);
    return js_unpack(m, camber_get(camber_value_in(&packed), row->name));
}

static js_value entity_object_part(const entity *e, int part) {
    if (part < 0 || part >= PART_COUNT || !entity_has(e, (component_id)part))
        return JS_NOTHING;
    return part == PART_VARS ? game_handle(e, SIDE_VARS, 0)
                             : game_handle(e, SIDE_PART, (uint32_t)part);
}

js_value entity_object_get(js_machine *m, js_value self, const js_text *key) {
    const camber_scene *scene = ((game_context *)m->context)->scene;
    const entity *e = game_entity_of(m, self);
    game_side side = game_side_of(self);
    component_id part = (component_id)game_detail_of(self);
    if (!e)
        return JS_NOTHING;
    if (side == SIDE_VARS)
        return vars_object_get(m, e, js_name_of(key).utf8);
    if (side == SIDE_PROPS)
        return entity_object_part(
            e, js_spend(m, 10) ? component_find(js_name_of(key).utf8, scene->rules) : -1);
    if (side == SIDE_PART)
        return entity_object_prop(
            m, e, part, field_find(components[part].props, js_name_of(key).utf8, scene->rules));
    js_spend(m, key->atom ? 0 : 20);
    entity_key known = key->atom ? scene->script->keys[key->atom] : entity_object_key(key);
    struct key_range range = key_ranges[side];
    if (known >= range.first && known <= range.last)
        return entity_object_value(m, e, known);
    js_name wanted = js_name_of(key);
    hint names = {.wanted = wanted.utf8};
    for (entity_key each = range.first; each <= range.last; each++)
        hint_offer(&names, key_names[each]);
    return camber_get(entity_vars(e), wanted.utf8).at
               ? js_fail(m, "\"%s\" is a variable; write .vars.%s", wanted.utf8, wanted.utf8)
               : js_fail(m, "%s has no \"%s\"; %s",
                         side == SIDE_ENTITY  ? "an entity"
                         : side == SIDE_INPUT ? "an input"
                                              : "a standing",
                         wanted.utf8, hint_text(&names));
}

void entity_object_set(js_machine *m, js_value self, const js_text *key, js_value value) {
    entity *e = game_entity_of(m, self);
    if (e && game_side_of(self) == SIDE_VARS)
        vars_object_set(m, e, js_name_of(key).utf8, value);
    else
        js_fail(m, "only an entity's vars can be assigned; change \"%s\" with a command",
                js_name_of(key).utf8);
}

js_value entity_object_plain(js_machine *m, js_value self) {
    const entity *e = game_entity_of(m, self);
    game_side side = game_side_of(self);
    component_id part = (component_id)game_detail_of(self);
    js_object *all = js_object_make(m);
    if (!e)
        return JS_NOTHING;
    if (side == SIDE_VARS) {
        CAMBER_EACH (item, entity_vars(e))
            js_object_put(m, all, item.key, vars_object_get(m, e, item.key));
    } else if (side == SIDE_PROPS) {
        for (part = 0; part < PART_COUNT; part++)
            if (entity_has(e, part))
                js_object_put(m, all, components[part].name, entity_object_part(e, (int)part));
    } else if (side == SIDE_PART) {
        FIELD_EACH (row, components[part].props, ((game_context *)m->context)->scene->rules)
            js_object_put(m, all, row->name, entity_object_prop(m, e, part, row));
    } else {
        for (entity_key key = key_ranges[side].first; key <= key_ranges[side].last; key++)
            js_object_put(m, all, key_names[key], entity_object_value(m, e, key));
    }
    return js_of_object(all);
}

js_value entity_object_packed(js_machine *m, js_value self) {
    const entity *e = game_entity_of(m, self);
    return e && game_side_of(self) == SIDE_ENTITY ? entity_object_value(m, e, KEY_id)
                                                  : entity_object_plain(m, self);
}
