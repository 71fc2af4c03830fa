#include "core/scene/load.h"

#include "core/game/script.h"
#include "core/race/scores.h"
#include "core/scene/classes.h"
#include "core/scene/entity_document.h"
#include "core/scene/links.h"

#include <stdio.h>
#include <stdlib.h>

enum { SCENE_MAX_ENTITIES = 16384 };

typedef struct scene_loader {
    camber_scene *scene;
    reader at;                           /* the entity in hand */
    const char *owners[COMPONENT_COUNT]; /* of the components that a scene has one of */
    bool hand_given;
} scene_loader;

static bool load_claim(scene_loader *load, const reader *at, component_id id) {
    if (load->owners[id])
        return reader_fail(at, "a scene has one %s, and \"%s\" has it already", components[id].name,
                           load->owners[id]);
    load->owners[id] = load->at.key;
    return true;
}

/* Validates and writes out one of the components that stay in the scene. */
static bool load_scene_component(void *context, const camber_item *item, camber_buffer *out) {
    scene_loader *load = context;
    component_id id = (component_id)component_find(item->key, load->at.rules);
    reader at = reader_item(&load->at, item);
    camber_value enabled = camber_get(item->value, "enabled");
    bool on = !enabled.at || camber_bool(enabled);
    _Alignas(8) char record[FIELD_MAX_RECORD];

    size_t map = camber_open_map(out, item->key);
    if (id == SCENE_TRACK) {
        if (!course_resolve(&at, item->value, load->scene->seed, out))
            return false;
        load->scene->seeded |= on && course_needs_seed(item->value);
    } else {
        if (!field_load(&at, components[id].props, item->value, record))
            return false;
        field_write(components[id].props, record, item->value, at.rules, out);
    }
    camber_close(out, map);

    if (id == SCENE_SETTINGS && on) {
        memcpy(&load->scene->settings, record, sizeof(scene_settings));
        load->hand_given = camber_get(item->value, "handedness").at;
    }
    return !on || id == SCENE_TRACK_SCATTER || load_claim(load, &at, id);
}

static bool load_entity(scene_loader *load, const reader *at, camber_value given) {
    camber_scene *scene = load->scene;
    entity_room room;
    entity *e = &room.entity;
    reader race_at = reader_key(at, components[PART_RACE].name);
    load->at = *at;
    if (!entity_load(at, at->key, given, &room) ||
        (entity_has(e, PART_RACE) && !load_claim(load, &race_at, PART_RACE)) ||
        !entity_write(e, given, at->rules, load_scene_component, load, &scene->document))
        return false;
    if (scene_is_seat(e) && ++scene->seat_count > CAMBER_MAX_SEATS)
        return reader_limit(at, "a scene may have %d seats", CAMBER_MAX_SEATS);
    e->is_class = classes_tagged(at, e);
    e->identity.held &= !e->is_class;
    if (e->is_class && ++scene->class_count > CAMBER_MAX_CLASSES)
        return reader_limit(at, "a scene may have %d classes", CAMBER_MAX_CLASSES);
    scene->has_race |= entity_enables(e, PART_RACE);
    scene->entity_count++;
    entity_seal(e, at->rules);
    camber_buffer_append(&scene->blocks, e, e->size);
    return true;
}

/* The id of the entity whose Game asks for a match where no entity has a Race; else NULL. */
static const char *load_match_owner(camber_value entities, uint32_t rules) {
    const char *owner = NULL;
    CAMBER_EACH (item, IN_RULES(&components[SCENE_GAME], rules) ? entities : (camber_value){0}) {
        camber_value parts = camber_get(item.value, "components");
        camber_value props = camber_get(parts, components[SCENE_GAME].name);
        camber_value enabled = camber_get(props, "enabled");
        if (camber_get(parts, components[PART_RACE].name).at)
            return NULL;
        if (camber_bool(camber_get(props, "match")) && (!enabled.at || camber_bool(enabled)))
            owner = item.key;
    }
    return owner;
}

static void load_add_match(camber_value parts, camber_buffer *out) {
    size_t all = camber_open_map(out, "components");
    CAMBER_EACH (item, parts)
        camber_put(out, item.key, item.value);
    size_t props = camber_open_map(out, components[PART_RACE].name);
    camber_put_bool(out, "endless", true);
    camber_close(out, props);
    camber_close(out, all);
}

/* Loads the entity as if it had an endless Race too. */
static bool load_entity_with_match(scene_loader *load, const reader *at, camber_value given) {
    camber_buffer with = {0};
    size_t map = camber_open_map(&with, NULL);
    CAMBER_EACH (item, given) {
        if (strcmp(item.key, "components") == 0)
            load_add_match(item.value, &with);
        else
            camber_put(&with, item.key, item.value);
    }
    camber_close(&with, map);
    size_t offset = load->scene->blocks.size;
    bool loaded =
        with.failed ? error_no_memory(at->error) : load_entity(load, at, camber_value_in(&with));
    camber_buffer_free(&with);
    if (!loaded || load->scene->blocks.failed)
        return loaded;
    const entity *e = (const entity *)(load->scene->blocks.data + offset);
    reader game_at = reader_key(at, components[SCENE_GAME].name);
    return (e->identity.held && !scene_is_seat(e)) ||
           reader_fail(&game_at, "with \"match\", it belongs on an entity of its own, not on a "
                                 "seat, a class or a blueprint");
}

/* Writes the resolved document, and builds the entities on the way. */
static bool load_document(scene_loader *load, const reader *root, camber_value document) {
    camber_buffer *out = &load->scene->document;
    camber_value entities = scene_entities_of(document);
    bool wrapped = entities.at != document.at;
    if (camber_kind_of(document) != CAMBER_MAP)
        return reader_expected(root, "a scene: a map from ids to entities", document);
    if (camber_count(entities) > SCENE_MAX_ENTITIES)
        return reader_limit(root, "a scene may have %d entities, got %zu", SCENE_MAX_ENTITIES,
                            camber_count(entities));

    size_t whole = camber_open_map(out, NULL);
    CAMBER_EACH (item, wrapped ? document : (camber_value){0}) {
        reader at = reader_item(root, &item);
        if (strcmp(item.key, "entities") == 0)
            continue;
        if (!field_check_any(&at, item.value))
            return false;
        if (component_find(item.key, at.rules) >= 0 || camber_get(item.value, "components").at)
            reader_warn(&at,
                        "is ignored here; entities and their components go under \"entities\"");
        camber_put(out, item.key, item.value);
    }
    size_t inner = wrapped ? camber_open_map(out, "entities") : whole;
    const char *match_owner = load_match_owner(entities, root->rules);
    CAMBER_EACH (item, entities) {
        reader at = reader_item(root, &item);
        if (strcmp(item.key, "$schema") != 0 &&
            !(item.key == match_owner ? load_entity_with_match : load_entity)(load, &at,
                                                                              item.value))
            return false;
    }
    camber_close(out, inner);
    camber_close(out, whole);
    return (!out->failed && !load->scene->blocks.failed) || error_no_memory(root->error);
}

static int load_compare_ids(const void *a, const void *b) {
    return strcmp((*(entity *const *)a)->identity.id, (*(entity *const *)b)->identity.id);
}

static bool load_index(camber_scene *scene, camber_error *error) {
    scene->entities = calloc(5 * (size_t)scene->entity_count + 2, sizeof(entity *));
    if (!scene->entities)
        return error_no_memory(error);
    scene->by_id = scene->entities + scene->entity_count;
    scene->classes = scene->by_id + scene->entity_count;
    scene->seats = scene->classes + scene->entity_count;
    scene->pools = scene->seats + scene->entity_count + 1;
    size_t offset = 0, classes = 0, seats = 0, pools = 0;
    for (uint32_t i = 0; i < scene->entity_count; i++) {
        entity *e = (entity *)(scene->blocks.data + offset);
        scene->entities[i] = scene->by_id[i] = e;
        scene->classes[classes] = e;
        classes += e->is_class;
        if (scene_is_seat(e))
            scene->seats[seats++] = e;
        if (entity_has(e, PART_POOL))
            scene->pools[pools++] = e;
        offset += e->size;
    }
    qsort(scene->by_id, scene->entity_count, sizeof(entity *), load_compare_ids);
    return true;
}

static camber_value load_resolved_props(const scene_loader *load, component_id id) {
    if (!load->owners[id])
        return (camber_value){0};
    camber_value entities = scene_entities_of(camber_scene_document(load->scene));
    return camber_get(camber_get(camber_get(entities, load->owners[id]), "components"),
                      components[id].name);
}

static bool load_course(const scene_loader *load, const reader *root) {
    camber_scene *scene = load->scene;
    reader track_owner = reader_key(root, load->owners[SCENE_TRACK]);
    reader surface_owner = reader_key(root, load->owners[SCENE_TRACK_SURFACE]);
    reader track_at = reader_key(&track_owner, components[SCENE_TRACK].name);
    reader surface_at = reader_key(&surface_owner, components[SCENE_TRACK_SURFACE].name);
    if (!track_owner.key) {
        if (surface_owner.key)
            reader_warn(&surface_at, "has nothing to follow, since the scene has no Track");
        return true;
    }
    if (!load->hand_given)
        scene->settings.handedness = HANDED_RIGHT;
    scene->track_owner = scene_find(scene, track_owner.key);
    scene->course =
        course_create(&(course_source){.track_at = &track_at,
                                       .surface_at = &surface_at,
                                       .track = load_resolved_props(load, SCENE_TRACK),
                                       .surface = load_resolved_props(load, SCENE_TRACK_SURFACE),
                                       .right_handed = scene->settings.handedness == HANDED_RIGHT});
    return scene->course;
}

static bool load_game(const scene_loader *load, camber_error *error) {
    camber_scene *scene = load->scene;
    camber_value props = load_resolved_props(load, SCENE_GAME);
    scene->has_game = props.at;
    snprintf(scene->score, sizeof scene->score, "%s", camber_text(camber_get(props, "score")));
    game_list_buttons(camber_get(props, "buttons"), scene->rules, &scene->buttons);
    return !scene->buttons.failed || error_no_memory(error);
}

static bool load_check_score(const scene_loader *load, const reader *root) {
    reader owner = reader_key(root, load->owners[SCENE_GAME]), part = reader_key(&owner, "Game");
    reader at = reader_key(&part, "score");
    return scores_check(load->scene, &at);
}

static bool load_script(const scene_loader *load, const reader *root) {
    camber_value props = load_resolved_props(load, SCENE_GAME),
                 source = camber_get(props, "source");
    if (!source.at)
        return true;
    char place[sizeof(field_text) + sizeof ".Game.source"];
    const char *name = camber_text(camber_get(props, "sourceName"));
    snprintf(place, sizeof place, "%s%s", name[0] ? name : load->owners[SCENE_GAME],
             name[0] ? "" : ".Game.source");
    reader at = reader_key(root, place);
    return game_script_load(load->scene, camber_text(source), &at) ||
           error_prefix(root->error, "%s", place);
}

camber_scene *camber_scene_load(camber_value document, const camber_load_options *options,
                                camber_error *error) {
    uint32_t rules = rules_or_newest(options ? options->rules : 0);
    if (!rules_check(rules, error))
        return NULL;
    camber_scene *scene = calloc(1, sizeof *scene);
    if (!scene) {
        error_no_memory(error);
        return NULL;
    }
    atomic_init(&scene->references, 1);
    scene->seed = options ? options->seed : 0;
    scene->rules = rules;
    field_preset(&scene_settings_table, &scene->settings, rules);

    reader root = {.error = error, .options = options, .rules = rules};
    scene_loader load = {.scene = scene};
    bool loaded = load_document(&load, &root, document) && load_index(scene, error) &&
                  load_course(&load, &root) && load_game(&load, error) &&
                  links_check(&root, scene) && load_check_score(&load, &root) &&
                  load_script(&load, &root);
    if (loaded) {
        camber_put(&scene->authored, NULL, document);
        loaded = !scene->authored.failed || error_no_memory(error);
    }
    if (loaded)
        return scene;
    camber_scene_release(scene);
    return NULL;
}

camber_scene *load_for_run(camber_scene *scene, uint32_t rules, uint64_t seed,
                           camber_error *error) {
    if (scene->rules == rules && (!scene->seeded || scene->seed == seed))
        return camber_scene_retain(scene);
    camber_scene *loaded =
        camber_scene_load(camber_value_in(&scene->authored),
                          &(camber_load_options){.seed = seed, .rules = rules}, error);
    if (!loaded && scene->rules != rules)
        error_prefix(error, "under rules %u", rules);
    return loaded;
}
