#include "core/command/looks.h"

#include "core/scene/classes.h"
#include "core/world/extras.h"
#include "core/world/roster.h"

static bool looks_include(const camber_world *world, component_id part, const char *prop) {
    const field *row = field_find(components[part].props, prop, world->rules);
    return part != PART_VARS && (!row || field_only_draws(row));
}

/* An entity's parts cannot show that a prop was set if they lack it, if a class may replace it, or
 * if it differs from the original's anyway. */
static bool looks_need_keeping(const camber_world *world, const entity *e, component_id part,
                               const char *prop) {
    const field *row = field_find(components[part].props, prop, world->rules);
    bool seat = world_is_seat(world, e);
    return part != PART_VARS && (!row || (seat && field_only_draws(row)) ||
                                 ((seat || e->pooled) && entity_varies_in(e, prop)));
}

/* Writes those of a part's props, if there are any, and returns whether there were. */
static bool looks_put_part(const camber_world *world, const entity *e, component_id part,
                           camber_value props, camber_buffer *out) {
    size_t map = 0;
    CAMBER_EACH (item, props) {
        if (looks_need_keeping(world, e, part, item.key)) {
            map = map ? map : camber_open_map(out, components[part].name);
            camber_put(out, item.key, item.value);
        }
    }
    if (map)
        camber_close(out, map);
    return map;
}

bool looks_keep_set(camber_world *world, entity *e, component_id part, camber_value props,
                    camber_error *refusal) {
    uint8_t bytes[EXTRAS_ENTITY_BYTES];
    camber_buffer more = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t whole = camber_open_map(&more, NULL), map = camber_open_map(&more, "components");
    bool any = looks_put_part(world, e, part, props, &more);
    camber_close(&more, map);
    camber_close(&more, whole);
    return !any || extras_add(world, e, camber_value_in(&more), refusal);
}

bool looks_keep_added(camber_world *world, entity *e, const arguments *args,
                      camber_error *refusal) {
    uint8_t bytes[EXTRAS_ENTITY_BYTES];
    camber_buffer more = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t whole = camber_open_map(&more, NULL), map = camber_open_map(&more, "components");
    bool any = args->data.at;
    CAMBER_EACH (item, args->components) {
        int part = component_find(item.key, world->rules);
        if (part < 0)
            camber_put(&more, item.key, item.value);
        any |= part < 0 || looks_put_part(world, e, (component_id)part, item.value, &more);
    }
    camber_close(&more, map);
    camber_put(&more, "data", args->data);
    camber_close(&more, whole);
    return !any || extras_add(world, e, camber_value_in(&more), refusal);
}

bool looks_are_own(const camber_world *world, const entity *car, component_id part,
                   const char *prop) {
    return looks_include(world, part, prop) &&
           camber_get(extras_of_part(world, car, part), prop).at;
}

/* Copies either the looks that were set on `from`, or all of them. */
static void looks_copy(const camber_world *world, const entity *from, entity *to, component_id part,
                       bool only_own) {
    FIELD_EACH (row, components[part].props, world->rules)
        if (field_only_draws(row) && (!only_own || looks_are_own(world, from, part, row->name)))
            memcpy(field_in(row, entity_part(to, part)), field_of(row, entity_part(from, part)),
                   field_size(row));
}

void looks_carry(const camber_world *world, const entity *car, entity *dressed) {
    dressed->extras = car->extras;
    for (component_id part = 0; part < PART_COUNT; part++)
        if (entity_has(car, part) && entity_has(dressed, part))
            looks_copy(world, car, dressed, part, true);
}

void looks_reset(const camber_world *world, entity *car) {
    const entity *kind = classes_of(world->scene, car);
    const entity *plain = classes_plain_seat(world->scene, car);
    const entity *retuned = kind ? roster_find(world, kind->identity.id) : plain;
    car->extras = 0;
    for (component_id part = 0; part < PART_COUNT; part++)
        if (entity_has(car, part))
            looks_copy(world, entity_has(retuned, part) ? retuned : plain, car, part, false);
}
