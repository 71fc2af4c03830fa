#include "core/scene/scene.h"

#include "core/math/mix.h"

#include <stdlib.h>

camber_value scene_entities_of(camber_value document) {
    camber_value inner = camber_get(document, "entities");
    bool is_entity = camber_get(inner, "components").at &&
                     !camber_get(camber_get(inner, "components"), "components").at;
    return camber_kind_of(inner) == CAMBER_MAP && !is_entity ? inner : document;
}

camber_value scene_game_of(const camber_scene *scene) {
    CAMBER_EACH (item, scene->has_game ? scene_entities_of(camber_scene_document(scene))
                                       : (camber_value){0}) {
        camber_value props = camber_get(camber_get(item.value, "components"), "Game");
        if (props.at)
            return props;
    }
    return (camber_value){0};
}

const char *scene_script_name(const camber_scene *scene) {
    const char *name = camber_text(camber_get(scene_game_of(scene), "sourceName"));
    return name[0] ? name : "script";
}

static bool scene_script_spells(const camber_scene *scene, const char *name) {
    size_t length = strlen(name);
    for (const char *at = camber_text(camber_get(scene_game_of(scene), "source")); *at; at++)
        if (strchr("\"'`", *at) && strncmp(at + 1, name, length) == 0 && at[length + 1] == *at)
            return true;
    return false;
}

bool scene_has_own_event(const camber_scene *scene, const char *name) {
    CAMBER_EACH (each, camber_value_in(&scene->own_events))
        if (strcmp(camber_text(each.value), name) == 0)
            return true;
    return scene->makes_event_names && scene_script_spells(scene, name);
}

const entity *scene_find(const camber_scene *scene, const char *id) {
    for (uint32_t low = 0, high = scene->entity_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        int order = strcmp(scene->by_id[middle]->identity.id, id);
        if (order == 0)
            return scene->by_id[middle];
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const entity *scene_find_pool(const camber_scene *scene, const char *name) {
    for (entity *const *each = scene->pools; *each; each++)
        if (strcmp(((pool *)entity_part(*each, PART_POOL))->name, name) == 0)
            return *each;
    return NULL;
}

const entity *scene_first_seat(const camber_scene *scene) {
    return scene->seats[0];
}

bool scene_mints_id(const camber_scene *scene, const char *id) {
    size_t length = strlen(id), end = length;
    while (end && id[end - 1] >= '0' && id[end - 1] <= '9')
        end--;
    if (end < 2 || end == length || length > CAMBER_MAX_ID_BYTES)
        return false;
    field_text stem = {0};
    memcpy(stem, id, end - 1);
    if (id[end - 1] == ':')
        return scene_find_pool(scene, stem);
    const entity *seat = id[end - 1] == '#' ? scene_first_seat(scene) : NULL;
    return seat && strcmp(seat->identity.id, stem) == 0;
}

uint64_t scene_digest(const camber_scene *scene) {
    uint64_t digest = field_hash(scene->course ? course_digest(scene->course) : 0,
                                 &scene_settings_table, &scene->settings, scene->rules);
    for (uint32_t i = 0; i < scene->entity_count; i++)
        digest = mix_word(digest, scene->entities[i]->digest);
    if (scene->score[0])
        digest = mix_bytes(digest, scene->score, strlen(scene->score));
    return mix_finish(scene->has_game ? mix_bytes(digest, scene->buttons.data, scene->buttons.size)
                                      : digest);
}

camber_scene *camber_scene_retain(camber_scene *scene) {
    atomic_fetch_add(&scene->references, 1);
    return scene;
}

void camber_scene_release(camber_scene *scene) {
    if (!scene || atomic_fetch_sub(&scene->references, 1) > 1)
        return;
    course_destroy(scene->course);
    js_program_destroy(scene->program);
    free(scene->script);
    free(scene->entities);
    camber_buffer_free(&scene->blocks);
    camber_buffer_free(&scene->buttons);
    camber_buffer_free(&scene->own_events);
    camber_buffer_free(&scene->authored);
    camber_buffer_free(&scene->document);
    free(scene);
}

camber_value camber_scene_document(const camber_scene *scene) {
    return camber_value_in(&scene->document);
}

camber_value camber_scene_buttons(const camber_scene *scene) {
    return camber_value_in(&scene->buttons);
}

camber_scene_info camber_scene_about(const camber_scene *scene) {
    return (camber_scene_info){.tick_rate = (uint32_t)scene->settings.tick_rate,
                               .seats = scene->seat_count,
                               .entities = scene->entity_count,
                               .right_handed = scene->settings.handedness == HANDED_RIGHT,
                               .has_race = scene->has_race,
                               .seeded_track = scene->seeded,
                               .track = scene->course ? course_track(scene->course) : NULL,
                               .rules = scene->rules};
}
