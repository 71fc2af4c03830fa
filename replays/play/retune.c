#include "replays/play/retune.h"

#include "core/data/error.h"
#include "core/run/restore.h"
#include "core/scene/scene.h"
#include "replays/view/diff.h"

static bool retune_is_script(const char *prop) {
    return strcmp(prop, "source") == 0 || strcmp(prop, "sourceName") == 0;
}

/* Copies a document, with the script of `from` in place of that of `props`, its own Game. */
static void retune_copy(const char *key, camber_value value, camber_value props, camber_value from,
                        camber_buffer *out) {
    if (props.at < value.at || props.at >= value.at + camber_value_size(value)) {
        camber_put(out, key, value);
        return;
    }
    size_t map = camber_open_map(out, key);
    CAMBER_EACH (item, value)
        if (value.at != props.at || !retune_is_script(item.key))
            retune_copy(item.key, item.value, props, from, out);
    CAMBER_EACH (item, value.at == props.at ? from : (camber_value){0})
        if (retune_is_script(item.key))
            camber_put(out, item.key, item.value);
    camber_close(out, map);
}

camber_world *retune_script(const camber_world *world, const camber_scene *scene,
                            camber_error *error) {
    const camber_scene *own = camber_world_scene(world);
    if (!scene || !scene_game_of(own).at || !scene_game_of(scene).at) {
        camber_world *copy = camber_world_clone(world);
        if (!copy)
            error_no_memory(error);
        return copy;
    }
    camber_buffer document = {0};
    retune_copy(NULL, camber_scene_document(own), scene_game_of(own), scene_game_of(scene),
                &document);
    camber_load_options options = {.seed = camber_world_seed(world),
                                   .rules = camber_world_rules(world)};
    camber_scene *changed = NULL;
    if (document.failed)
        error_no_memory(error);
    else if (!(changed = camber_scene_load(camber_value_in(&document), &options, error)))
        error_prefix(error, "the run opens from a saved state, so it keeps its pools and Vars");
    camber_world *copy = changed ? restore_under_script(world, changed, error) : NULL;
    camber_scene_release(changed);
    camber_buffer_free(&document);
    return copy;
}

typedef struct retuner {
    camber_frame *frame;
    camber_buffer command;
    size_t map;
    camber_error *error;
} retuner;

static camber_buffer *retune_open(retuner *self, const char *command, const char *member) {
    camber_buffer_clear(&self->command);
    self->map = camber_open_map(&self->command, NULL);
    camber_put_text(&self->command, "command", command);
    camber_put_text(&self->command, "entityId", member);
    return &self->command;
}

static bool retune_close(retuner *self, const char *member) {
    camber_close(&self->command, self->map);
    if (self->command.failed)
        return error_no_memory(self->error);
    return camber_frame_add(self->frame, camber_value_in(&self->command), self->error) ||
           error_prefix(self->error, "%s", member);
}

static bool retune_component(retuner *self, const char *member, const camber_item *part,
                             camber_value before) {
    camber_buffer *out = retune_open(self, "set", member);
    camber_put_text(out, "component", part->key);
    size_t props = camber_open_map(out, "props");
    CAMBER_EACH (prop, part->value)
        if (!diff_same_value(prop.value, camber_get(before, prop.key)))
            camber_put(out, prop.key, prop.value);
    camber_close(out, props);
    return retune_close(self, member);
}

static bool retune_entity(retuner *self, const camber_item *member, camber_value before) {
    if (!before.at) {
        camber_buffer *out = retune_open(self, "entity.add", member->key);
        camber_put(out, "tags", camber_get(member->value, "tags"));
        camber_put(out, "components", camber_get(member->value, "components"));
        return retune_close(self, member->key);
    }
    camber_value had = camber_get(before, "components");
    camber_value has = camber_get(member->value, "components");
    bool alike = camber_count(had) == camber_count(has) &&
                 diff_same_value(camber_get(before, "tags"), camber_get(member->value, "tags"));
    CAMBER_EACH (part, has) {
        camber_value old = camber_get(had, part.key);
        alike &= old.at != NULL;
        if (alike && !diff_same_value(old, part.value) &&
            !retune_component(self, member->key, &part, old))
            return false;
    }
    return alike ||
           error_set(self->error, CAMBER_INVALID,
                     "%s: its tags and the components that it has must stay the same", member->key);
}

bool retune_frame(const camber_scene *from, const camber_scene *to, camber_frame *frame,
                  camber_error *error) {
    camber_value before = scene_entities_of(camber_scene_document(from));
    camber_value after = scene_entities_of(camber_scene_document(to));
    retuner self = {.frame = frame, .error = error};
    bool fine = true;
    CAMBER_EACH (member, before) {
        if (fine && !camber_get(after, member.key).at) {
            retune_open(&self, "entity.remove", member.key);
            fine = retune_close(&self, member.key);
        }
    }
    CAMBER_EACH (member, after)
        fine = fine && retune_entity(&self, &member, camber_get(before, member.key));
    camber_buffer_free(&self.command);
    return fine;
}
