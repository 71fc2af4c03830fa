#include "core/language/collection.h"

#include "core/language/text.h"

_Static_assert(4 * sizeof(js_value) <= JS_ITEM_BYTES && sizeof(js_array) <= JS_ITEM_BYTES &&
                   2 * sizeof(js_property) <= JS_ITEM_BYTES,
               "growing by doubling takes up to four times what is in use");

void js_fail_frozen(js_machine *m) {
    js_fail(m, "what the top level made cannot change; keep what must last in Vars");
}

static bool collection_may_change(js_machine *m, const void *made, bool frozen) {
    if (!js_may_change(m, made))
        js_fail_frozen(m);
    else if (frozen)
        js_fail(m, "this is frozen, and cannot change");
    return !m->failed;
}

/* Returns where the `count` things now lie, with room for `wanted`. */
static void *collection_grow(js_machine *m, void *things, size_t size, uint32_t count,
                             uint32_t wanted, uint32_t *capacity) {
    if (wanted <= *capacity)
        return things;
    *capacity = *capacity < 2 ? 4 : 2 * *capacity;
    *capacity = *capacity < wanted ? wanted : *capacity;
    return memcpy(js_allocate(m, *capacity * size), things, count * size);
}

js_array *js_array_make(js_machine *m, const js_value *items, double count) {
    if (!js_count_items(m, 1 + real_floor_int(count)))
        return NULL;
    js_array *array = js_allocate(m, sizeof *array);
    *array = (js_array){.items = js_allocate(m, (size_t)count * sizeof *items),
                        .count = (uint32_t)count,
                        .capacity = (uint32_t)count};
    for (uint32_t i = 0; i < array->count; i++)
        array->items[i] = items ? items[i] : JS_NOTHING;
    return array;
}

bool js_array_may_change(js_machine *m, const js_array *array, bool in_length) {
    if (array && in_length && array->owner.type == JS_HOST)
        js_fail(m, "a list in Vars keeps its length of %u", array->count);
    return array && collection_may_change(m, array, array->frozen);
}

void js_array_changed(js_machine *m, js_array *array) {
    if (array->owner.type == JS_HOST && !m->failed)
        m->host->changed(m, array);
}

void js_array_splice(js_machine *m, js_array *array, uint32_t at, uint32_t removed,
                     const js_value *items, uint32_t count) {
    if (!js_array_may_change(m, array, removed != count) || !js_count_items(m, count) ||
        !js_spend(m, (array->count - at) / 8))
        return;
    uint32_t after = array->count - at - removed;
    array->items = collection_grow(m, array->items, sizeof *items, array->count, at + count + after,
                                   &array->capacity);
    memmove(array->items + at + count, array->items + at + removed, after * sizeof *items);
    for (uint32_t i = 0; i < count; i++)
        array->items[at + i] = items[i];
    array->count = at + count + after;
    js_array_changed(m, array);
}

void js_array_push(js_machine *m, js_array *array, js_value item) {
    js_array_splice(m, array, array ? array->count : 0, 0, &item, 1);
}

js_object *js_object_make(js_machine *m) {
    if (!js_count_items(m, 1))
        return NULL;
    js_object *object = js_allocate(m, sizeof *object);
    *object = (js_object){.properties = js_allocate(m, 0)};
    return object;
}

js_property *js_object_find(js_machine *m, const js_object *object, const js_text *key) {
    if (!js_spend(m, (int64_t)object->count * (1 + key->length / 64) / (key->atom ? 4 : 2)))
        return NULL;
    for (js_property *own = object->properties; own < object->properties + object->count; own++)
        if (js_text_same(own->key, key))
            return own;
    return NULL;
}

/* Keys that are indices come first, in rising order. */
static uint32_t collection_place_for(const js_object *object, const js_text *key) {
    int64_t index = js_text_index(key);
    uint32_t at = index < 0 ? object->count : 0;
    for (uint32_t end = object->count; at < end;) {
        uint32_t middle = (at + end) / 2;
        if ((uint64_t)js_text_index(object->properties[middle].key) < (uint64_t)index)
            at = middle + 1;
        else
            end = middle;
    }
    return at;
}

void js_object_set(js_machine *m, js_object *object, const js_text *key, js_value value) {
    if (!object || !key || !collection_may_change(m, object, object->frozen))
        return;
    js_property *own = js_object_find(m, object, key);
    if (own) {
        own->value = value;
    } else if (js_text_is(key, "__proto__")) {
        js_fail(m, "no key may be \"__proto__\"");
    } else if (js_count_items(m, 2)) {
        uint32_t at = collection_place_for(object, key);
        own = object->properties =
            collection_grow(m, object->properties, sizeof *own, object->count, object->count + 1,
                            &object->capacity);
        memmove(own + at + 1, own + at, (object->count++ - at) * sizeof *own);
        own[at] = (js_property){key, value};
    }
}

void js_object_put(js_machine *m, js_object *object, const char *key, js_value value) {
    js_object_set(m, object, js_text_from(m, key), value);
}

void js_object_remove(js_machine *m, js_object *object, const js_text *key) {
    js_property *own = object ? js_object_find(m, object, key) : NULL;
    if (own && collection_may_change(m, object, object->frozen))
        memmove(own, own + 1, (size_t)(object->properties + --object->count - own) * sizeof *own);
}
