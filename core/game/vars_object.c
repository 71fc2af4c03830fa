#include "core/game/vars_object.h"

#include "core/language/collection.h"
#include "core/language/operator.h"
#include "core/language/packed.h"

static camber_item vars_object_item(const entity *e, const char *name, size_t index) {
    CAMBER_EACH (item, entity_vars(e))
        if (name ? item.key[0] == name[0] && strcmp(item.key, name) == 0 : item.index == index)
            return item;
    return (camber_item){0};
}

/* The array that the handler already holds for a list, or NULL. */
static js_array *vars_object_held(js_machine *m, js_value owner) {
    const js_array *lists = ((game_context *)m->context)->lists;
    for (uint32_t i = 0; lists && i < lists->count && js_spend(m, 1); i++)
        if (js_equal(m, lists->items[i].array->owner, owner))
            return lists->items[i].array;
    return NULL;
}

js_value vars_object_get(js_machine *m, const entity *e, const char *name) {
    camber_item item = vars_object_item(e, name, 0);
    js_spend(m, (int64_t)(item.key ? item.index : camber_value_size(entity_vars(e)) / 3));
    if (camber_kind_of(item.value) != CAMBER_LIST)
        return js_unpack(m, item.value);
    js_value owner = game_handle(e, SIDE_LIST, (uint32_t)item.index);
    js_value list = js_of_array(vars_object_held(m, owner));
    if (list.type == JS_ARRAY)
        return list;
    game_context *context = m->context;
    list = js_unpack(m, item.value);
    context->lists = context->lists ? context->lists : js_array_make(m, NULL, 0);
    js_array_push(m, context->lists, list);
    if (!m->failed)
        list.array->owner = owner;
    return list;
}

static void vars_object_store(js_machine *m, entity *e, const char *name, js_value value) {
    uint8_t bytes[VARS_BYTES];
    camber_buffer packed = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    camber_error error;
    js_pack(m, &packed, value);
    if (packed.failed)
        js_fail(m, "%s.Vars.%s: this is too large for a variable", e->identity.id, name);
    if (game_live_world(m) && js_spend(m, 5 + (int64_t)camber_value_size(entity_vars(e)) / 4) &&
        !entity_set_var(e, name, camber_value_in(&packed), &error))
        js_fail(m, "%s", error.message);
}

void vars_object_set(js_machine *m, entity *e, const char *name, js_value value) {
    if (value.type == JS_UNDEFINED || (value.type == JS_NUMBER && !real_finite(value.number)))
        js_fail(m, "%s.Vars.%s: cannot be %s", e->identity.id, name,
                value.type == JS_UNDEFINED ? "undefined"
                : isnan(value.number)      ? "NaN"
                                           : "infinite");
    vars_object_store(m, e, name, value);
    if (value.type != JS_ARRAY || m->failed)
        return;
    js_array *old = vars_object_held(
        m, game_handle(e, SIDE_LIST, (uint32_t)vars_object_item(e, name, 0).index));
    if (old && old != value.array)
        old->owner = JS_NOTHING;
}

void vars_object_store_list(js_machine *m, js_array *list) {
    entity *e = game_entity_of(m, list->owner);
    camber_item item =
        e ? vars_object_item(e, NULL, game_detail_of(list->owner)) : (camber_item){0};
    field_text name;
    if (item.key) {
        text_append(name, item.key);
        vars_object_store(m, e, name, js_of_array(list));
    }
}

void vars_object_refresh_lists(js_machine *m) {
    const game_context *context = m->context;
    for (uint32_t i = 0; context->lists && i < context->lists->count && js_spend(m, 1); i++) {
        js_array *list = context->lists->items[i].array;
        const entity *e = world_entity(context->world, list->owner.tag & 0xffff);
        if (list->owner.type != JS_HOST || e->identity.birth != list->owner.id)
            continue;
        CAMBER_EACH (item, vars_object_item(e, NULL, game_detail_of(list->owner)).value)
            if (item.index < list->count && js_spend(m, 1))
                list->items[item.index] = js_unpack(m, item.value);
    }
}
