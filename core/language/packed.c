#include "core/language/packed.h"

#include "core/language/access.h"
#include "core/language/collection.h"
#include "core/language/convert.h"
#include "core/language/text.h"

enum { MAX_DEPTH = 16, MAX_TEXT_BYTES = 4096 };

js_value js_unpack(js_machine *m, camber_value value) {
    switch (camber_kind_of(value)) {
    case CAMBER_BOOL:
        return js_bool(camber_bool(value));
    case CAMBER_NUMBER:
        return js_number(camber_number(value));
    case CAMBER_TEXT:
        return js_of_text(js_text_from(m, camber_text(value)));
    case CAMBER_LIST: {
        js_array *array = js_array_make(m, NULL, 0);
        CAMBER_EACH (item, value)
            js_array_push(m, array, js_unpack(m, item.value));
        return js_of_array(array);
    }
    case CAMBER_MAP: {
        js_object *object = js_object_make(m);
        CAMBER_EACH (item, value)
            js_object_put(m, object, item.key, js_unpack(m, item.value));
        return js_of_object(object);
    }
    default:
        return value.at ? js_null() : JS_NOTHING;
    }
}

/* Apart, so that its room is not on the stack at each depth. */
static __attribute__((noinline)) void packed_text(camber_buffer *out, const char *key,
                                                  const js_text *text) {
    char utf8[MAX_TEXT_BYTES];
    out->failed |= !js_text_to_utf8(text, utf8, sizeof utf8);
    camber_put_text(out, key, utf8);
}

static void packed_any(js_machine *m, camber_buffer *out, const char *key, js_value value,
                       int depth);

static void packed_properties(js_machine *m, camber_buffer *out, js_value from, int depth) {
    const js_object *own = js_own_properties(m, from);
    for (uint32_t i = 0;
         own && i < own->count && js_spend(m, 1 + own->properties[i].key->length / 2); i++) {
        js_name key;
        if (!js_text_to_utf8(own->properties[i].key, key.utf8, sizeof key.utf8))
            js_fail(m, "the key \"%s...\" is too long to leave the script", key.utf8);
        if (own->properties[i].value.type != JS_UNDEFINED)
            packed_any(m, out, key.utf8, own->properties[i].value, depth);
    }
}

static void packed_any(js_machine *m, camber_buffer *out, const char *key, js_value value,
                       int depth) {
    if (depth > MAX_DEPTH)
        js_fail(m, "what leaves a script may nest %d deep", MAX_DEPTH);
    if (out->failed || !js_spend(m, value.type == JS_TEXT ? 4 + value.text->length / 2 : 4))
        return;
    if (value.type == JS_HOST)
        value = m->host->packed(m, value);
    if (js_is_nullish(value)) {
        camber_put_null(out, key);
    } else if (value.type == JS_BOOL) {
        camber_put_bool(out, key, js_truthy(value));
    } else if (value.type == JS_NUMBER && real_finite(value.number)) {
        camber_put_number(out, key, value.number + 0.0);
    } else if (value.type == JS_TEXT) {
        packed_text(out, key, value.text);
    } else if (value.type == JS_ARRAY) {
        size_t list = camber_open_list(out, key);
        for (uint32_t i = 0; i < value.array->count && !out->failed && !m->failed; i++)
            packed_any(m, out, NULL, value.array->items[i], depth + 1);
        camber_close(out, list);
    } else if (value.type == JS_OBJECT) {
        size_t map = camber_open_map(out, key);
        packed_properties(m, out, value, depth + 1);
        camber_close(out, map);
    } else {
        js_fail(m, "%s is %s, which cannot leave the script", key ? key : "an item",
                value.type != JS_NUMBER ? js_type_phrase(value)
                : isnan(value.number)   ? "NaN"
                                        : "infinite");
    }
}

void js_pack(js_machine *m, camber_buffer *out, js_value value) {
    packed_any(m, out, NULL, value, 0);
}

void js_pack_properties(js_machine *m, camber_buffer *out, js_value object) {
    packed_properties(m, out, object, 0);
}
