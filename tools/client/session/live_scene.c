#include "tools/client/session/live_scene.h"

#include "core/data/merge.h"
#include "core/data/numbers.h"
#include "core/scene/scene.h"

void live_scene_open(live_scene *self, camber_value document) {
    self->welcomed = scene_entities_of(document);
    camber_buffer_clear(&self->changed);
    camber_buffer_clear(&self->own);
    camber_buffer_clear(&self->authored);
}

void live_scene_free(live_scene *self) {
    camber_buffer *buffers[] = {&self->changed, &self->own, &self->authored, &self->entry,
                                &self->scratch};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        camber_buffer_free(buffers[i]);
}

/* Absent if there is none. */
static camber_value live_scene_find(const live_scene *self, const char *id) {
    camber_value changed = camber_get(camber_value_in(&self->changed), id);
    camber_value found = changed.at ? changed : camber_get(self->welcomed, id);
    return camber_kind_of(found) == CAMBER_MAP ? found : (camber_value){0};
}

static bool live_scene_is_seat(const live_scene *self, const char *id) {
    camber_value authored = camber_get(self->welcomed, id);
    CAMBER_EACH (tag, camber_get(authored, "tags"))
        if (strcmp(camber_text(tag.value), "player") == 0)
            return !camber_get(camber_get(authored, "components"), "Pool").at;
    return false;
}

/* Replaces or removes those entries of `map` that `entries` has. */
static bool live_scene_update(live_scene *self, camber_buffer *map, camber_value entries) {
    camber_buffer fresh = self->scratch;
    camber_buffer_clear(&fresh);
    merge_patch(&fresh, NULL, camber_value_in(map), entries, 1);
    self->scratch = *map;
    *map = fresh;
    return !fresh.failed;
}

/* Writes into an open map of components what `entity.moved` does to `parts`. */
static void live_scene_put_move(camber_value event, camber_value parts, camber_buffer *out) {
    double x = camber_number(camber_get(event, "x")), y = camber_number(camber_get(event, "y")),
           z = camber_number(camber_get(event, "z")), turn[3] = {0};
    camber_value shape = camber_get(parts, "MeshPrimitive");
    CAMBER_EACH (axis, camber_get(shape, "rotation"))
        turn[axis.index % 3] = camber_number(axis.value);
    turn[1] = camber_number(camber_get(event, "yaw"));
    if (shape.at) {
        size_t map = camber_open_map(out, "MeshPrimitive");
        numbers_put(out, "position", (double[]){x, y, z}, 3);
        numbers_put(out, "rotation", turn, 3);
        camber_close(out, map);
    }
    if (camber_get(parts, "Obstacle").at) {
        size_t map = camber_open_map(out, "Obstacle");
        numbers_put(out, "center", (double[]){x, z}, 2);
        camber_close(out, map);
    }
}

typedef enum scene_event { ADDED, REMOVED, CHANGED, MOVED, ACTIVE_CHANGED } scene_event;

static const char *const scene_events[] = {"entity.added",          "entity.removed",
                                           "component.changed",     "entity.moved",
                                           "entity.active.changed", NULL};

/* Writes what an event lays over an entity's document. */
static void live_scene_put_change(scene_event kind, camber_value event, camber_value before,
                                  camber_buffer *out) {
    size_t whole = camber_open_map(out, NULL);
    if (kind == ADDED) {
        camber_put(out, "tags", camber_get(event, "tags"));
        camber_put(out, "components", camber_get(event, "components"));
        camber_put(out, "data", camber_get(event, "data"));
    } else if (kind == ACTIVE_CHANGED) {
        camber_put(out, "active", camber_get(event, "active"));
    } else {
        size_t map = camber_open_map(out, "components");
        if (kind == MOVED)
            live_scene_put_move(event, camber_get(before, "components"), out);
        else
            camber_put(out, camber_text(camber_get(event, "component")),
                       camber_get(event, "props"));
        camber_close(out, map);
    }
    camber_close(out, whole);
}

static bool live_scene_follow(live_scene *self, camber_value event) {
    int kind = field_choice(scene_events, camber_text(camber_get(event, "type")));
    if (kind < 0)
        return true;
    const char *id = camber_text(camber_get(event, "entityId"));
    camber_value before = kind == ADDED ? (camber_value){0} : live_scene_find(self, id);
    if (kind != ADDED && (!before.at || live_scene_is_seat(self, id)))
        return true;
    camber_buffer *change = &self->scratch, *entry = &self->entry;
    camber_buffer_clear(change);
    camber_buffer_clear(entry);
    size_t map = camber_open_map(entry, NULL);
    if (kind != REMOVED) {
        live_scene_put_change((scene_event)kind, event, before, change);
        merge_put(entry, id, before, camber_value_in(change), MERGE_ENTITY);
    } else if (camber_get(self->welcomed, id).at) {
        camber_put_bool(entry, id, false);
    } else {
        camber_put_null(entry, id);
    }
    camber_close(entry, map);
    return !change->failed && !entry->failed &&
           live_scene_update(self, &self->changed, camber_value_in(entry));
}

bool live_scene_hear(live_scene *self, camber_value own, camber_value events) {
    if (camber_bool(camber_get(own, "whole")))
        camber_buffer_clear(&self->own);
    bool enough =
        !own.at || (live_scene_update(self, &self->own, camber_get(own, "entities")) &&
                    live_scene_update(self, &self->authored, camber_get(own, "authored")));
    CAMBER_EACH (event, events)
        enough = enough && live_scene_follow(self, event.value);
    return enough;
}

bool live_scene_write(const live_scene *self, const char *id, const char *source,
                      camber_buffer *out) {
    camber_value original = live_scene_find(self, source);
    camber_value authored = camber_get(camber_value_in(&self->authored), source);
    if (!original.at)
        return false;
    size_t map = camber_open_map(out, NULL);
    CAMBER_EACH (item, original)
        if (strcmp(item.key, "components") != 0)
            camber_put(out, item.key, item.value);
    merge_patch(out, "components", authored.at ? authored : camber_get(original, "components"),
                camber_get(camber_value_in(&self->own), id), MERGE_COMPONENTS);
    camber_close(out, map);
    return !out->failed;
}
