#include "proto/stream/event_names.h"

#include "core/math/real.h"
#include "proto/pack/pack.h"
#include "proto/stream/compact.h"

enum { PACKED_CODE, PACKED_AGE, PACKED_REST, PACKED_VALUES };

void event_names_free(event_names *names) {
    camber_buffer_free(&names->list);
    camber_buffer_free(&names->index);
}

static bool event_names_index(event_names *names) {
    camber_buffer_clear(&names->index);
    CAMBER_EACH (entry, camber_value_in(&names->list))
        camber_buffer_append(&names->index, &entry.value, sizeof entry.value);
    return !names->list.failed && !names->index.failed;
}

static bool event_names_is_heading(const char *key) {
    return strcmp(key, "type") == 0 || strcmp(key, "tick") == 0;
}

bool event_names_of_catalogue(event_names *names) {
    camber_buffer catalogue = {0};
    camber_catalogue(&catalogue);
    camber_buffer_clear(&names->list);
    size_t list = camber_open_list(&names->list, NULL);
    CAMBER_EACH (event, camber_get(camber_value_in(&catalogue), "events")) {
        size_t entry = camber_open_list(&names->list, NULL);
        camber_put_text(&names->list, NULL, event.key);
        CAMBER_EACH (key, camber_get(event.value, "keys"))
            camber_put(&names->list, NULL, key.value);
        camber_close(&names->list, entry);
    }
    camber_close(&names->list, list);
    names->list.failed |= catalogue.failed;
    camber_buffer_free(&catalogue);
    return event_names_index(names);
}

bool event_names_adopt(event_names *names, camber_value list) {
    camber_buffer_clear(&names->list);
    camber_put(&names->list, NULL, list);
    return event_names_index(names);
}

static size_t event_names_count(const event_names *names) {
    return names->index.size / sizeof(camber_value);
}

/* The entry for `code`, stepped on to its type, so that the keys come next. */
static camber_item event_names_entry(const event_names *names, size_t code) {
    camber_item entry = camber_items(((const camber_value *)names->index.data)[code]);
    camber_next(&entry);
    return entry;
}

static bool event_names_next_payload(camber_item *item) {
    while (camber_next(item))
        if (!event_names_is_heading(item->key))
            return true;
    return false;
}

/* The key that tells how an item's numbers are packed. The props of Vars are a user's own. */
static const char *event_names_place(const camber_event *event, const char *key) {
    bool of_vars = strcmp(key, "props") == 0 &&
                   strcmp(camber_text(camber_get(event->body, "component")), "Vars") == 0;
    return of_vars ? "vars" : key;
}

void event_names_pack(const event_names *names, const camber_event *event, uint64_t tick,
                      camber_buffer *out) {
    /* Keys are left out for as long as they follow the names. The others make up `rest`. */
    camber_item key = event_names_entry(names, event->code);
    size_t named = 0;
    size_t others = 0;
    for (camber_item item = camber_items(event->body); event_names_next_payload(&item);) {
        if (!others && camber_next(&key) && strcmp(camber_text(key.value), item.key) == 0)
            named++;
        else
            others++;
    }

    msgpack_packer packer = pack_into(out);
    msgpack_pack_array(&packer, PACKED_VALUES + named);
    msgpack_pack_uint32(&packer, event->code);
    pack_number(&packer, (double)tick - camber_number(camber_get(event->body, "tick")));
    if (others)
        msgpack_pack_map(&packer, others);
    else
        msgpack_pack_nil(&packer);
    camber_item item = camber_items(event->body);
    for (size_t i = 0; others && event_names_next_payload(&item); i++) {
        if (i < named)
            continue;
        pack_text(&packer, item.key);
        pack_write_under(item.key, item.value, out);
    }
    item = camber_items(event->body);
    for (size_t i = 0; i < named && event_names_next_payload(&item); i++)
        pack_write_under(event_names_place(event, item.key), item.value, out);
}

bool event_names_unpack(const event_names *names, camber_value packed, uint64_t tick,
                        camber_buffer *out) {
    camber_value head[PACKED_VALUES];
    compact_split(packed, head, COUNT_OF(head));
    if (!compact_is_whole(head[PACKED_CODE], 0, (double)event_names_count(names) - 1) ||
        !compact_is_whole(head[PACKED_AGE], 0, (double)tick))
        return false;

    camber_item key = event_names_entry(names, (size_t)camber_number(head[PACKED_CODE]));
    size_t map = camber_open_map(out, NULL);
    camber_put_text(out, "type", camber_text(key.value));
    camber_put_number(out, "tick", (double)tick - camber_number(head[PACKED_AGE]));
    CAMBER_EACH (item, packed) {
        if (item.index < PACKED_VALUES)
            continue;
        if (!camber_next(&key))
            return false;
        camber_put(out, camber_text(key.value), item.value);
    }
    CAMBER_EACH (item, head[PACKED_REST]) {
        if (!item.key)
            return false;
        camber_put(out, item.key, item.value);
    }
    camber_close(out, map);
    return true;
}
