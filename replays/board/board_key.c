#include "replays/board/board_key.h"

#include "core/scene/scene.h"
#include "core/surface/scales.h"
#include "core/track/curve.h"

#include <openssl/sha.h>
#include <stdio.h>

static void board_key_put_text(const char *text, camber_buffer *form) {
    camber_buffer_append(form, text, strlen(text) + 1);
}

/* The rows that a world's hash covers. */
static void board_key_put_record(const field_table *table, const void *record, uint32_t rules,
                                 camber_buffer *form) {
    FIELD_EACH (row, table, rules)
        if (row->type < FIELD_COLOR && !row->drawn)
            field_write_one(row, record, form);
}

static void board_key_put_entity(const entity *e, uint32_t rules, camber_buffer *form) {
    board_key_put_text(e->identity.id, form);
    bytes_put(form, e->parts, sizeof e->parts);
    bytes_put(form, (uint64_t)e->identity.active, 1);
    camber_put(form, NULL, entity_tags(e));
    for (component_id part = 0; part < PART_COUNT; part++)
        if (entity_has(e, part))
            board_key_put_record(components[part].props, entity_part(e, part), rules, form);
    camber_put(form, NULL, entity_vars(e));
}

/* The course's own digest is no defence against forgery, so its shape and grip go in as well. */
static void board_key_put_course(const course *road, camber_buffer *form) {
    const camber_track *track = course_track(road);
    bytes_put(form, course_digest(road), sizeof(uint64_t));
    for (const curve_knot *knot = track->knots; knot <= track->knots + track->spans; knot++) {
        camber_handling by = SCALES_NEUTRAL;
        course_scale_by_zones(road, knot->along, &by);
        double numbers[] = {knot->position.x, knot->position.y, knot->position.z, knot->left,
                            knot->right,      knot->camber,     by.grip,          by.max_speed,
                            by.acceleration,  by.braking,       by.steer_rate,    by.drag};
        for (size_t i = 0; i < COUNT_OF(numbers); i++)
            camber_put_number(form, NULL, numbers[i]);
    }
}

static board_key board_key_finish(camber_buffer *form) {
    board_key key = {""};
    uint8_t digest[SHA256_DIGEST_LENGTH];
    if (!form->failed && SHA256(form->data, form->size, digest))
        for (size_t i = 0; i < BOARD_KEY_DIGITS / 2; i++)
            snprintf(key.text + 2 * i, sizeof key.text - 2 * i, "%02x", digest[i]);
    camber_buffer_free(form);
    return key;
}

board_key board_key_of(const camber_scene *scene, uint64_t seed) {
    if (!scene->has_race)
        return (board_key){""};
    const char *script =
        scene->program ? camber_text(camber_get(scene_game_of(scene), "source")) : "";
    bool seeded = strstr(script, "random") != NULL;
    camber_buffer form = {0};
    bytes_put_varint(&form, scene->rules);
    board_key_put_record(&scene_settings_table, &scene->settings, scene->rules, &form);
    board_key_put_text(script, &form);
    camber_put(&form, NULL, camber_scene_buttons(scene));
    if (scene->course)
        board_key_put_course(scene->course, &form);
    for (uint32_t i = 0; i < scene->entity_count; i++) {
        const entity *e = scene->entities[i];
        seeded |= entity_has(e, PART_SPAWNER) || entity_has(e, PART_SCATTER);
        if (e->parts || scene->program) /* The rest are scenery, lights and cameras. */
            board_key_put_entity(e, scene->rules, &form);
    }
    if (seeded)
        bytes_put_varint(&form, seed);
    return board_key_finish(&form);
}

/* Maps go by the order of their keys, since a client's language may keep none. */
static void board_key_put_sorted(camber_value value, camber_buffer *form) {
    if (camber_kind_of(value) != CAMBER_MAP) {
        camber_put(form, NULL, value);
        return;
    }
    bytes_put_varint(form, camber_count(value));
    for (const char *last = NULL;;) {
        const char *next = NULL;
        CAMBER_EACH (item, value)
            if ((!last || strcmp(item.key, last) > 0) && (!next || strcmp(item.key, next) < 0))
                next = item.key;
        if (!(last = next))
            return;
        board_key_put_text(next, form);
        board_key_put_sorted(camber_get(value, next), form);
    }
}

board_key board_key_with_vars(board_key key, const camber_scene *scene, camber_value given) {
    if (!key.text[0] || !scene->program || !camber_count(given))
        return key;
    camber_buffer form = {0};
    board_key_put_text(key.text, &form);
    board_key_put_sorted(given, &form);
    return board_key_finish(&form);
}
