/* The names that every script has: Object, Array, Number and the like. */
#include "core/language/access.h"
#include "core/language/collection.h"
#include "core/language/convert.h"
#include "core/language/library/library.h"
#include "core/language/text.h"

enum { KEYS, VALUES, ENTRIES };
enum { IS_NAN, IS_FINITE, IS_INTEGER, CONVERTING = 4 };

static js_value globals_list(js_machine *m, const js_arguments *args) {
    const js_object *own = js_own_properties(m, js_argument(args, 0));
    js_array *list = own ? js_array_make(m, NULL, own->count) : NULL;
    for (uint32_t i = 0; list && i < list->count; i++) {
        js_value pair[] = {js_of_text(own->properties[i].key), own->properties[i].value};
        list->items[i] =
            args->variant == ENTRIES ? js_of_array(js_array_make(m, pair, 2)) : pair[args->variant];
    }
    return js_of_array(list);
}

static js_value globals_from_entries(js_machine *m, const js_arguments *args) {
    js_value object = js_of_object(js_object_make(m)), entry;
    for (uint32_t cursor = 0; js_next(m, js_argument(args, 0), &cursor, &entry);) {
        if (entry.type != JS_ARRAY)
            return js_fail(m, "an entry is [key, value], got %s", js_type_phrase(entry));
        js_set(m, object, js_get(m, entry, js_number(0)), js_get(m, entry, js_number(1)));
    }
    return object;
}

static js_value globals_assign(js_machine *m, const js_arguments *args) {
    js_value target = js_argument(args, 0);
    if (js_is_primitive(target))
        return js_fail(m, "nothing can be assigned to %s", js_type_phrase(target));
    for (const js_value *from = args->values + 1; from < args->values + args->count; from++) {
        const js_object *own = js_is_nullish(*from) ? NULL : js_own_properties(m, *from);
        for (uint32_t i = 0; own && i < own->count && js_spend(m, 1); i++)
            js_set(m, target, js_of_text(own->properties[i].key), own->properties[i].value);
    }
    return target;
}

static js_value globals_freeze(js_machine *m, const js_arguments *args) {
    js_value value = js_argument(args, 0);
    if (value.type == JS_HOST)
        return js_fail(m, "what is part of the world cannot be frozen");
    if (value.type == JS_ARRAY && js_may_change(m, value.array))
        value.array->frozen = true;
    else if (value.type == JS_OBJECT && js_may_change(m, value.object))
        value.object->frozen = true;
    return value;
}

static js_value globals_has_own(js_machine *m, const js_arguments *args) {
    return js_bool(js_has(m, js_argument(args, 0), js_argument(args, 1), true));
}

static js_value globals_is_array(js_machine *m, const js_arguments *args) {
    (void)m;
    return js_bool(js_argument(args, 0).type == JS_ARRAY);
}

static js_value globals_array_from(js_machine *m, const js_arguments *args) {
    js_value from = js_argument(args, 0), change = js_argument(args, 1), item = JS_NOTHING;
    if (change.type != JS_UNDEFINED && !js_is_callable(change))
        return js_fail(m, "Array.from takes a function, got %s", js_type_phrase(change));
    bool by_length = from.type == JS_OBJECT;
    double length =
        by_length ? js_to_whole(m, js_get(m, from, js_of_text(js_text_from(m, "length"))), 0) : 0;
    js_array *made = js_array_make(m, NULL, 0);
    for (uint32_t cursor = 0;
         !m->failed && (by_length ? made->count < length : js_next(m, from, &cursor, &item));) {
        js_value given[] = {item, js_number(made->count)};
        if (by_length && from.object->count > 1)
            given[0] = js_get(m, from, given[1]);
        js_array_push(m, made,
                      change.type == JS_UNDEFINED ? given[0] : js_call(m, change, given, 2));
    }
    return js_of_array(made);
}

static js_value globals_number(js_machine *m, const js_arguments *args) {
    return js_number(args->count ? js_to_number(m, args->values[0]) : 0);
}

static js_value globals_string(js_machine *m, const js_arguments *args) {
    return js_of_text(args->count ? js_to_text(m, args->values[0]) : js_text_make(m, 0));
}

static js_value globals_boolean(js_machine *m, const js_arguments *args) {
    (void)m;
    return js_bool(js_truthy(js_argument(args, 0)));
}

static js_value globals_from_char_code(js_machine *m, const js_arguments *args) {
    js_text *text = js_text_make(m, args->count);
    for (uint32_t i = 0; text && i < args->count; i++)
        text->units[i] = (uint16_t)js_to_bits(js_to_number(m, args->values[i]));
    return js_of_text(text);
}

static js_value globals_test_number(js_machine *m, const js_arguments *args) {
    if (js_argument(args, 0).type != JS_NUMBER && !(args->variant & CONVERTING))
        return js_bool(false);
    double x = js_to_number(m, js_argument(args, 0));
    int test = args->variant & ~CONVERTING;
    return js_bool(test == IS_NAN ? isnan(x)
                                  : real_finite(x) && (test == IS_FINITE || x == floor(x)));
}

static js_value globals_parse_float(js_machine *m, const js_arguments *args) {
    const js_text *text = js_to_text(m, js_argument(args, 0));
    return js_number(text ? js_parse_number(m, text, 0) : 0);
}

static js_value globals_parse_int(js_machine *m, const js_arguments *args) {
    const js_text *text = js_to_text(m, js_argument(args, 0));
    uint32_t radix = js_to_bits(js_to_number(m, js_argument(args, 1)));
    if (!text || radix == 1 || radix > 36)
        return js_number(NAN);
    return js_number(js_parse_number(m, text, radix ? (int)radix : -1));
}

static js_value globals_undefined(js_machine *m, const js_arguments *args) {
    (void)m, (void)args;
    return JS_NOTHING;
}

static const js_native globals_of_object[] = {
    {"keys", globals_list, .variant = KEYS},
    {"values", globals_list, .variant = VALUES},
    {"entries", globals_list, .variant = ENTRIES},
    {"fromEntries", .call = globals_from_entries},
    {"assign", .call = globals_assign},
    {"freeze", .call = globals_freeze},
    {"hasOwn", .call = globals_has_own},
    {0},
};

static const js_native globals_of_array[] = {
    {"isArray", .call = globals_is_array}, {"from", .call = globals_array_from}, {0}};

static const js_native globals_of_string[] = {{"fromCharCode", .call = globals_from_char_code},
                                              {0}};

static const js_native globals_of_number[] = {
    {"isNaN", globals_test_number, .variant = IS_NAN},
    {"isFinite", globals_test_number, .variant = IS_FINITE},
    {"isInteger", globals_test_number, .variant = IS_INTEGER},
    {"parseFloat", .call = globals_parse_float},
    {"parseInt", .call = globals_parse_int},
    {"EPSILON", .number = DBL_EPSILON},
    {"MAX_VALUE", .number = DBL_MAX},
    {"MAX_SAFE_INTEGER", .number = 0x1p53 - 1},
    {"MIN_SAFE_INTEGER", .number = 1 - 0x1p53},
    {"POSITIVE_INFINITY", .number = INFINITY},
    {"NEGATIVE_INFINITY", .number = -INFINITY},
    {0},
};

const js_native js_globals[] = {
    {"undefined", .get = globals_undefined},
    {"NaN", .number = NAN},
    {"Infinity", .number = INFINITY},
    {"Math", .members = js_math},
    {"Object", .members = globals_of_object},
    {"Array", .members = globals_of_array},
    {"Number", globals_number, .members = globals_of_number},
    {"String", globals_string, .members = globals_of_string},
    {"Boolean", .call = globals_boolean},
    {"isNaN", globals_test_number, .variant = IS_NAN | CONVERTING},
    {"isFinite", globals_test_number, .variant = IS_FINITE | CONVERTING},
    {"parseFloat", .call = globals_parse_float},
    {"parseInt", .call = globals_parse_int},
    {0},
};

const char *js_library_advice(const char *name) {
    static const char *const advice[][2] = {
        {"Date", "use `seconds` or `tick`"},
        {"performance", "use `seconds` or `tick`"},
        {"setTimeout", "use after()"},
        {"setInterval", "use after(), again in its handler"},
        {"Promise", "use after()"},
        {"Map", "use an object"},
        {"Set", "use an array"},
        {"RegExp", "use includes, startsWith or split"},
        {"JSON", "emit() and console.log take objects as they are"},
        {"require", "a game is one file"},
        {"fetch", "emit() an event for the backend to act on"},
        {"process", "it reaches nothing but its world"},
        {"globalThis", "it reaches nothing but its world"},
        {"window", "it reaches nothing but its world"},
    };
    for (size_t i = 0; i < COUNT_OF(advice); i++)
        if (strcmp(advice[i][0], name) == 0)
            return advice[i][1];
    return NULL;
}
