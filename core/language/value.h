/* The values of a game's script. Each means what it does in JavaScript. */
#ifndef CORE_LANGUAGE_VALUE_H
#define CORE_LANGUAGE_VALUE_H

#include "core/math/real.h"

typedef enum js_type {
    JS_UNDEFINED,
    JS_NULL,
    JS_BOOL,
    JS_NUMBER,
    JS_TEXT,
    JS_ARRAY,
    JS_OBJECT,
    JS_HOST, /* an object of the host's, which `tag` and `id` name */
    JS_FUNCTION,
    JS_NATIVE,

    /* No script ever sees these. */
    JS_UNSET,  /* a variable before its declaration has run */
    JS_BOX,    /* a variable that a closure shares */
    JS_SKIPPED /* the rest of a chain, after `?.` has met nothing */
} js_type;

typedef struct js_machine js_machine;

/* UTF-16, so that lengths and places are JavaScript's. It never changes. */
typedef struct js_text {
    uint32_t length;
    uint32_t atom; /* from 1 for the names and texts of the source, each of which exists once */
    uint16_t units[];
} js_text;

typedef struct js_value {
    js_type type;
    uint32_t tag;
    union {
        double number; /* of a boolean too */
        int64_t id;
        const js_text *text;
        struct js_array *array;
        struct js_object *object;
        const struct js_closure *closure;
        const struct js_native *native;
        struct js_value *box;
    };
} js_value;

/* It has no holes. */
typedef struct js_array {
    js_value *items;
    uint32_t count, capacity;
    bool frozen;
    js_value owner; /* a JS_HOST that hears of each change, and fixes the length; else undefined */
} js_array;

typedef struct js_property {
    const js_text *key;
    js_value value;
} js_property;

typedef struct js_object {
    js_property *properties; /* in the order of Object.keys */
    uint32_t count, capacity;
    bool frozen;
} js_object;

typedef struct js_closure {
    const struct js_node *function;
    js_value *boxes[];
} js_closure;

typedef struct js_arguments {
    js_value self; /* of a method */
    const js_value *values;
    uint32_t count;
    int variant; /* tells apart the entries of a table that share a function */
} js_arguments;

typedef js_value js_call_fn(js_machine *m, const js_arguments *args);

/* An entry in a table of built-in names, which one with no name ends. It is a function, a value
 * that `get` works out each time, a namespace of `members`, or else a number. */
typedef struct js_native {
    const char *name;
    js_call_fn *call;
    int variant;
    js_call_fn *get;
    const struct js_native *members;
    double number;
} js_native;

#define JS_NOTHING ((js_value){.type = JS_UNDEFINED})

static inline js_value js_null(void) {
    return (js_value){.type = JS_NULL};
}

static inline js_value js_bool(bool truth) {
    return (js_value){JS_BOOL, .number = truth};
}

static inline js_value js_number(double number) {
    return (js_value){JS_NUMBER, .number = number};
}

/* Each of these three gives undefined for NULL, which is what making one gives when it fails. */
static inline js_value js_of_text(const js_text *text) {
    return (js_value){text ? JS_TEXT : JS_UNDEFINED, .text = text};
}

static inline js_value js_of_array(js_array *array) {
    return (js_value){array ? JS_ARRAY : JS_UNDEFINED, .array = array};
}

static inline js_value js_of_object(js_object *object) {
    return (js_value){object ? JS_OBJECT : JS_UNDEFINED, .object = object};
}

static inline js_value js_of_native(const js_native *native) {
    return native->call || native->members ? (js_value){JS_NATIVE, .native = native}
                                           : js_number(native->number);
}

static inline js_value js_argument(const js_arguments *args, uint32_t index) {
    return index < args->count ? args->values[index] : JS_NOTHING;
}

static inline bool js_is_nullish(js_value value) {
    return value.type <= JS_NULL;
}

static inline bool js_is_primitive(js_value value) {
    return value.type <= JS_TEXT;
}

static inline bool js_is_callable(js_value value) {
    return value.type == JS_FUNCTION || (value.type == JS_NATIVE && value.native->call);
}

static inline bool js_truthy(js_value value) {
    if (value.type == JS_BOOL || value.type == JS_NUMBER)
        return fabs(value.number) > 0;
    return value.type == JS_TEXT ? value.text->length > 0 : value.type > JS_TEXT;
}

#endif
