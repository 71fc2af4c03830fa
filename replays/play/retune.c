#include "replays/play/retune.h"

#include "core/data/error.h"
#include "core/scene/scene.h"
#include "replays/view/diff.h"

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
