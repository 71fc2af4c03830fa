#include "server/batch/batch_tracks.h"

#include "core/data/merge.h"
#include "core/scene/scene.h"
#include "server/room/creation.h"

enum { TRACK_BYTES_PER_M = 400, TRACKS_MAX_BYTES = 1 << 30 };

size_t batch_tracks_bytes_of(const camber_scene *scene) {
    return 2 * camber_value_size(camber_scene_document(scene)) +
           (size_t)camber_track_length(camber_scene_about(scene).track) * TRACK_BYTES_PER_M;
}

/* The scene's Track as it was written, so that one which a seed draws stays so. Its `key` is NULL
 * if there is none. */
static camber_item tracks_find(const camber_scene *scene) {
    if (!scene->track_owner)
        return (camber_item){0};
    camber_value entities = scene_entities_of(camber_value_in(&scene->authored));
    camber_value owner = camber_get(entities, scene->track_owner->identity.id);
    CAMBER_EACH (item, camber_get(owner, "components"))
        if (item.key && component_find(item.key, scene->rules) == SCENE_TRACK)
            return item;
    return (camber_item){0};
}

/* Loads `base` again, with other props for its Track. */
static camber_scene *tracks_lay(const camber_scene *base, camber_value props, camber_error *error) {
    camber_value authored = camber_value_in(&base->authored);
    const char *const keys[] = {"entities", base->track_owner->identity.id, "components"};
    size_t first = scene_entities_of(authored).at == authored.at, maps[COUNT_OF(keys)];
    camber_buffer over = {0}, document = {0};
    size_t root = camber_open_map(&over, NULL);
    for (size_t i = first; i < COUNT_OF(keys); i++)
        maps[i] = camber_open_map(&over, keys[i]);
    camber_put(&over, tracks_find(base).key, props);
    for (size_t i = COUNT_OF(keys); i-- > first;)
        camber_close(&over, maps[i]);
    camber_close(&over, root);
    merge_put(&document, NULL, authored, camber_value_in(&over), (int)(COUNT_OF(keys) + 1 - first));
    camber_scene *laid = NULL;
    if (over.failed || document.failed)
        error_no_memory(error);
    else
        laid = camber_scene_load(camber_value_in(&document),
                                 &(camber_load_options){.rules = base->rules}, error);
    camber_buffer_free(&over);
    camber_buffer_free(&document);
    return laid;
}

static bool tracks_add(batch_tracks *self, const camber_scene *base, camber_value given,
                       const char *folder, camber_error *error) {
    if (camber_kind_of(given) != CAMBER_TEXT && camber_kind_of(given) != CAMBER_MAP)
        return error_set(error, CAMBER_INVALID, "must be a name or a scene map");
    camber_scene *source = creation_load_scene(given, folder, 0, base->rules, error), *laid = NULL;
    if (source && !tracks_find(source).key)
        error_set(error, CAMBER_INVALID, "this scene has no Track");
    else if (source)
        laid = tracks_lay(base, tracks_find(source).value, error);
    camber_scene_release(source);
    if (!laid)
        return false;
    self->scenes[self->count++] = laid;
    self->bytes += batch_tracks_bytes_of(laid);
    return self->bytes <= TRACKS_MAX_BYTES ||
           error_set(error, CAMBER_LIMIT, "a batch's tracks may take %d MiB in all",
                     TRACKS_MAX_BYTES >> 20);
}

static bool tracks_add_all(batch_tracks *self, const camber_scene *base, camber_value listed,
                           const char *folder, camber_error *error) {
    size_t count = camber_count(listed);
    if (camber_kind_of(listed) != CAMBER_LIST || count < 1 || count > BATCH_MAX_TRACKS)
        return error_set(error, CAMBER_INVALID, "tracks: must be a list of 1 to %d scenes",
                         BATCH_MAX_TRACKS);
    if (!tracks_find(base).key)
        return error_set(error, CAMBER_INVALID,
                         "tracks: the scene has no Track for them to take the place of");
    CAMBER_EACH (item, listed)
        if (!tracks_add(self, base, item.value, folder, error))
            return error_prefix(error, "tracks[%zu]", item.index);
    return true;
}

bool batch_tracks_load(batch_tracks *self, camber_value request, const char *folder, uint32_t rules,
                       camber_error *error) {
    camber_value listed = camber_get(request, "tracks");
    camber_scene *base = creation_load_scene(camber_get(request, "scene"), folder, 0, rules, error);
    if (!base)
        return false;
    self->listed = listed.at;
    if (!self->listed)
        self->scenes[self->count++] = camber_scene_retain(base);
    bool loaded = !self->listed || tracks_add_all(self, base, listed, folder, error);
    camber_scene_release(base);
    return loaded;
}

void batch_tracks_free(batch_tracks *self) {
    while (self->count)
        camber_scene_release(self->scenes[--self->count]);
}
