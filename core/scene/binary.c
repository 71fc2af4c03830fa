/* The binary form of a scene: an envelope around its rules, as a varint, and its resolved document.
 * A scene of rules 1 has format 1, which is the document alone.
 *
 * Decoding is loading, so there is one validation for both. */
#include "core/data/envelope.h"
#include "core/scene/scene.h"

static const envelope bare_form = {"CMBS", 1, "binary scene"};
static const envelope ruled_form = {"CMBS", 2, "binary scene"};

void camber_scene_encode(const camber_scene *scene, camber_buffer *out) {
    const envelope *form = scene->rules == 1 ? &bare_form : &ruled_form;
    size_t mark = envelope_begin(form, out);
    if (form == &ruled_form)
        bytes_put_varint(out, scene->rules);
    camber_buffer_append(out, scene->document.data, scene->document.size);
    envelope_end(out, mark);
}

camber_scene *camber_scene_decode(const void *bytes, size_t size, camber_error *error) {
    bytes_reader in;
    uint8_t format = envelope_open(&ruled_form, bytes, size, &in, error);
    uint64_t rules = format == ruled_form.version ? bytes_get_varint(&in) : 1;
    if (!format || !rules_check(rules, error))
        return NULL;
    camber_value document = rules ? camber_value_check(in.at, in.left) : (camber_value){0};
    camber_scene *scene =
        camber_scene_load(document, &(camber_load_options){.rules = (uint32_t)rules}, error);
    if (!scene && error && error->status != CAMBER_NO_MEMORY)
        error_set(error, CAMBER_DAMAGED, "the binary scene is damaged: %s", error->message);
    return scene;
}
