#include "core/language/access.h"

#include "core/language/collection.h"
#include "core/language/convert.h"
#include "core/language/library/library.h"
#include "core/language/text.h"

const js_native *js_native_find(const js_native *table, const js_text *name) {
    for (; table && table->name; table++)
        if (js_text_is(name, table->name))
            return table;
    return NULL;
}

static const js_text *access_key(js_machine *m, js_value key) {
    if (key.type == JS_TEXT)
        return key.text;
    if (!js_is_primitive(key))
        js_fail(m, "a key must be a text or a number, and this is %s", js_type_phrase(key));
    return m->failed ? NULL : js_to_text(m, key);
}

/* The place in an array or a text that a key stands for, or -1. */
static int64_t access_index(js_value key) {
    if (key.type == JS_TEXT)
        return js_text_index(key.text);
    bool whole = key.type == JS_NUMBER && key.number >= 0 && key.number < UINT32_MAX &&
                 key.number == floor(key.number);
    return whole ? (int64_t)key.number : -1;
}

static js_value access_refuse(js_machine *m, const char *verb, js_value self, js_value key) {
    const js_text *name = access_key(m, key);
    return name ? js_fail(m, "cannot %s \"%s\" of %s", verb, js_name_of(name).utf8,
                          js_type_phrase(self))
                : JS_NOTHING;
}

/* The names that JavaScript's prototypes have, beyond a script's own methods. */
static const char *const access_inherited[] = {
    [JS_BOOL] = "",
    [JS_NUMBER] = "toExponential toPrecision ",
    [JS_TEXT] = "anchor big blink bold codePointAt concat fixed fontcolor fontsize isWellFormed "
                "italics link localeCompare match matchAll normalize search small strike sub "
                "substr sup toLocaleLowerCase toLocaleUpperCase toWellFormed trimLeft trimRight ",
    [JS_ARRAY] = "copyWithin entries keys reduceRight toSpliced values with ",
    [JS_OBJECT] = "constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString "
                  "toString valueOf __proto__ __defineGetter__ __defineSetter__ __lookupGetter__ "
                  "__lookupSetter__ "};

static bool access_is_listed(const char *list, const js_text *key) {
    for (; *list; list = strchr(list, ' ') + 1) {
        uint32_t same = 0;
        while (list[same] != ' ' && same < key->length && key->units[same] == (uint8_t)list[same])
            same++;
        if (same == key->length && list[same] == ' ')
            return true;
    }
    return false;
}

/* Whether JavaScript would find it on a prototype of a value that is no function or host. */
static bool access_is_inherited(js_machine *m, js_type type, const js_text *key) {
    if (type == JS_OBJECT)
        return key->length >= 7 && js_spend(m, 8) && access_is_listed(access_inherited[type], key);
    const js_native *methods = type == JS_ARRAY    ? js_array_methods
                               : type == JS_TEXT   ? js_text_methods
                               : type == JS_NUMBER ? js_number_methods
                                                   : NULL;
    return js_spend(m, 30) &&
           (js_native_find(methods, key) || access_is_listed(access_inherited[type], key) ||
            access_is_inherited(m, JS_OBJECT, key));
}

/* What a key gives that the value does not have itself. */
static js_value access_lacking(js_machine *m, js_value self, js_value key) {
    const js_text *name = access_key(m, key);
    bool is_plain = !js_is_nullish(self) && self.type <= JS_OBJECT;
    return name && is_plain && !access_is_inherited(m, self.type, name)
               ? JS_NOTHING
               : access_refuse(m, "read", self, key);
}

static js_value access_sequence(js_machine *m, js_value self, js_value key) {
    uint32_t length = self.type == JS_ARRAY ? self.array->count : self.text->length;
    int64_t index = access_index(key);
    if (index >= 0 && index < length)
        return self.type == JS_ARRAY
                   ? self.array->items[index]
                   : js_of_text(js_text_part(m, self.text, (uint32_t)index, (uint32_t)index + 1));
    if (key.type == JS_TEXT && js_text_is(key.text, "length"))
        return js_number(length);
    return index >= 0 || key.type < JS_TEXT ? JS_NOTHING : access_lacking(m, self, key);
}

static js_value access_native(js_machine *m, js_value self, const js_text *key) {
    const js_native *member = js_native_find(self.native->members, key);
    if (!js_spend(m, 10) || !member)
        return access_refuse(m, "read", self, js_of_text(key));
    return member->get ? member->get(m, &(js_arguments){.variant = member->variant})
                       : js_of_native(member);
}

js_value js_get(js_machine *m, js_value self, js_value key) {
    if (self.type == JS_ARRAY || self.type == JS_TEXT)
        return access_sequence(m, self, key);
    const js_text *name = access_key(m, key);
    if (m->failed)
        return JS_NOTHING;
    if (self.type == JS_HOST)
        return m->host->get(m, self, name);
    if (self.type == JS_NATIVE)
        return access_native(m, self, name);
    const js_property *own = self.type == JS_OBJECT ? js_object_find(m, self.object, name) : NULL;
    return own ? own->value : access_lacking(m, self, js_of_text(name));
}

static void access_set_item(js_machine *m, js_array *array, js_value key, js_value value) {
    int64_t index = access_index(key), length = access_index(value);
    if (index >= 0 && index < array->count) {
        if (js_array_may_change(m, array, false))
            array->items[index] = value;
        js_array_changed(m, array);
    } else if (index == array->count) {
        js_array_push(m, array, value);
    } else if (key.type == JS_TEXT && js_text_is(key.text, "length") && length >= 0 &&
               length <= array->count) {
        js_array_splice(m, array, (uint32_t)length, array->count - (uint32_t)length, NULL, 0);
    } else if (index >= 0) {
        js_fail(m, "cannot set item %u of an array of %u, which would leave a hole",
                (unsigned)index, array->count);
    } else {
        access_refuse(m, "set", js_of_array(array), key);
    }
}

void js_set(js_machine *m, js_value self, js_value key, js_value value) {
    if (self.type == JS_ARRAY) {
        access_set_item(m, self.array, key, value);
        return;
    }
    const js_text *name = access_key(m, key);
    if (m->failed)
        return;
    if (self.type == JS_OBJECT)
        js_object_set(m, self.object, name, value);
    else if (self.type == JS_HOST)
        m->host->set(m, self, name, value);
    else
        access_refuse(m, "set", self, key);
}

void js_delete(js_machine *m, js_value self, js_value key) {
    const js_text *name = access_key(m, key);
    if (self.type != JS_OBJECT)
        access_refuse(m, "delete", self, key);
    else if (name)
        js_object_remove(m, self.object, name);
}

js_object *js_own_properties(js_machine *m, js_value value) {
    if (value.type == JS_HOST && !m->failed)
        value = m->host->plain(m, value);
    if (js_is_nullish(value) || value.type >= JS_FUNCTION)
        js_fail(m, "%s has no keys to list", js_type_phrase(value));
    if (m->failed || value.type == JS_OBJECT)
        return m->failed ? NULL : value.object;
    js_object *own = js_object_make(m);
    uint32_t length = value.type == JS_ARRAY  ? value.array->count
                      : value.type == JS_TEXT ? value.text->length
                                              : 0;
    for (uint32_t i = 0; i < length && !m->failed; i++) {
        js_value item = access_sequence(m, value, js_number(i));
        js_set(m, js_of_object(own), js_number(i), item);
    }
    return m->failed ? NULL : own;
}

bool js_has(js_machine *m, js_value self, js_value key, bool own_only) {
    if (self.type == JS_ARRAY && key.type == JS_NUMBER)
        return (uint64_t)access_index(key) < self.array->count;
    const js_text *name = access_key(m, key);
    if (self.type != JS_OBJECT && self.type != JS_HOST)
        access_refuse(m, "look for", self, key);
    const js_object *own = js_own_properties(m, self);
    return own &&
           (js_object_find(m, own, name) || (!own_only && access_is_inherited(m, JS_OBJECT, name)));
}

void js_spread_into(js_machine *m, js_object *to, js_value from) {
    const js_object *own = js_is_nullish(from) ? NULL : js_own_properties(m, from);
    for (uint32_t i = 0; own && i < own->count && js_spend(m, 1); i++)
        js_object_set(m, to, own->properties[i].key, own->properties[i].value);
}

bool js_next(js_machine *m, js_value self, uint32_t *cursor, js_value *item) {
    if (self.type != JS_ARRAY && self.type != JS_TEXT)
        js_fail(m, "%s has no items to go through", js_type_phrase(self));
    if (!js_spend(m, 1) ||
        *cursor >= (self.type == JS_ARRAY ? self.array->count : self.text->length)) {
        *cursor = UINT32_MAX; /* even if it grows */
        *item = JS_NOTHING;
        return false;
    }
    uint32_t at = *cursor;
    *cursor += self.type == JS_ARRAY ? 1 : js_text_character_size(self.text, at);
    *item = self.type == JS_ARRAY ? self.array->items[at]
                                  : js_of_text(js_text_part(m, self.text, at, *cursor));
    return !m->failed;
}
