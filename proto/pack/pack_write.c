#include "proto/pack/pack.h"

#include "core/component/component.h"

#include <stdlib.h>

/* A value has one kind of number. What a place in it holds follows from the keys on the way. */
typedef struct place {
    enum {
        IN_MESSAGE,
        IN_MEASUREMENT, /* all its numbers are floats */
        IN_DATA,        /* a client's own, which has no keys of ours */
        IN_SCENE,       /* data, but for its components */
        IN_COMPONENTS,
        IN_PROPS,      /* of `table`, or of any component if that is NULL */
        IN_NAMED_PROPS /* a map from names to those */
    } in;
    const field_table *table;
} place;

/* The keys of messages, events and commands that hold measurements, in strcmp's order. So does each
 * that ends in "Seconds". A component's props are known by its table. */
static const char *const pack_measurements[] = {
    "across", "along", "distance", "finishAlong", "halfDepth", "halfWidth",  "handling",
    "high",   "lead",  "lift",     "low",         "modifier",  "phase",      "radius",
    "rate",   "score", "seconds",  "sensors",     "speed",     "startAlong", "startsIn",
    "vx",     "vz",    "x",        "y",           "yaw",       "yawRate",    "z"};

static int pack_append(void *out, const char *bytes, size_t size) {
    camber_buffer_append(out, bytes, size);
    return 0;
}

msgpack_packer pack_into(camber_buffer *out) {
    return (msgpack_packer){.data = out, .callback = pack_append};
}

void pack_text(msgpack_packer *packer, const char *text) {
    size_t size = strlen(text);
    msgpack_pack_str(packer, size);
    msgpack_pack_str_body(packer, text, size);
}

void pack_number(msgpack_packer *packer, double number) {
    if (pack_is_whole(number))
        msgpack_pack_int64(packer, (int64_t)number);
    else
        msgpack_pack_double(packer, number);
}

static int pack_compare_keys(const void *key, const void *known) {
    return strcmp(key, *(const char *const *)known);
}

static place pack_place_in_message(const char *key, camber_value value) {
    const char *unit = strstr(key, "Seconds");
    if ((unit && !unit[strlen("Seconds")]) ||
        bsearch(key, pack_measurements, COUNT_OF(pack_measurements), sizeof *pack_measurements,
                pack_compare_keys))
        return (place){.in = IN_MEASUREMENT};
    if (camber_kind_of(value) < CAMBER_LIST)
        return (place){.in = IN_MESSAGE};
    if (strcmp(key, "data") == 0 || strcmp(key, "id") == 0 || strcmp(key, "vars") == 0)
        return (place){.in = IN_DATA};
    if (strcmp(key, "scene") == 0)
        return (place){.in = IN_SCENE};
    if (strcmp(key, "components") == 0)
        return (place){.in = IN_COMPONENTS};
    bool props = strcmp(key, "props") == 0 && camber_kind_of(value) == CAMBER_MAP;
    return (place){.in = props ? IN_PROPS : IN_MESSAGE};
}

static place pack_place_in_props(const field_table *table, const char *key) {
    const field *row = table ? field_find(table, key, CAMBER_RULES) : NULL;
    for (int i = 0; i < COMPONENT_COUNT && !table && !row; i++)
        row = field_find(components[i].props, key, CAMBER_RULES);
    switch (row ? row->type : FIELD_ANY) {
    case FIELD_NUMBER:
    case FIELD_VECTOR:
    case FIELD_PAIR:
        return (place){.in = IN_MEASUREMENT};
    case FIELD_RECORD:
    case FIELD_LIST:
        return (place){IN_PROPS, row->table};
    case FIELD_MAP:
        return (place){IN_NAMED_PROPS, row->table};
    default:
        return (place){.in = IN_DATA};
    }
}

static place pack_place_under(place outer, const char *key, camber_value value) {
    int known;
    if (camber_kind_of(value) != CAMBER_NUMBER && camber_kind_of(value) < CAMBER_LIST)
        return outer;
    switch (outer.in) {
    case IN_MESSAGE:
        return pack_place_in_message(key, value);
    case IN_SCENE:
        return strcmp(key, "components") == 0 ? (place){.in = IN_COMPONENTS} : outer;
    case IN_COMPONENTS:
        known = component_find(key, CAMBER_RULES);
        return known < 0 ? (place){.in = IN_DATA} : (place){IN_PROPS, components[known].props};
    case IN_PROPS:
        return pack_place_in_props(outer.table, key);
    case IN_NAMED_PROPS:
        return (place){IN_PROPS, outer.table};
    default:
        return outer;
    }
}

static void pack_value(place here, camber_value value, camber_buffer *out);

static void pack_items(msgpack_packer *packer, place here, camber_value list_or_map) {
    bool of_vars = false; /* as `set` and `component.changed` are, whose `props` come later */
    CAMBER_EACH (item, list_or_map) {
        if (item.key)
            pack_text(packer, item.key);
        place inner = item.key ? pack_place_under(here, item.key, item.value) : here;
        pack_value(of_vars && inner.in == IN_PROPS ? (place){.in = IN_DATA} : inner, item.value,
                   packer->data);
        of_vars |= here.in == IN_MESSAGE && item.key && strcmp(item.key, "component") == 0 &&
                   strcmp(camber_text(item.value), "Vars") == 0;
    }
}

static void pack_value(place here, camber_value value, camber_buffer *out) {
    msgpack_packer packer = pack_into(out);
    const uint8_t *bytes;
    size_t size;
    switch (camber_kind_of(value)) {
    case CAMBER_ABSENT:
    case CAMBER_NULL:
        msgpack_pack_nil(&packer);
        break;
    case CAMBER_BOOL:
        (camber_bool(value) ? msgpack_pack_true : msgpack_pack_false)(&packer);
        break;
    case CAMBER_NUMBER:
        if (here.in == IN_MEASUREMENT)
            msgpack_pack_double(&packer, camber_number(value));
        else
            pack_number(&packer, camber_number(value));
        break;
    case CAMBER_TEXT:
        pack_text(&packer, camber_text(value));
        break;
    case CAMBER_BYTES:
        bytes = camber_bytes(value, &size);
        msgpack_pack_bin(&packer, size);
        msgpack_pack_bin_body(&packer, bytes, size);
        break;
    case CAMBER_LIST:
        msgpack_pack_array(&packer, camber_count(value));
        pack_items(&packer, here, value);
        break;
    case CAMBER_MAP:
        msgpack_pack_map(&packer, camber_count(value));
        pack_items(&packer, here, value);
    }
}

void pack_write(camber_value value, camber_buffer *out) {
    pack_value((place){.in = IN_MESSAGE}, value, out);
}

void pack_write_under(const char *key, camber_value value, camber_buffer *out) {
    pack_value(pack_place_in_message(key, value), value, out);
}
