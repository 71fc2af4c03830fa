#include "server/load/first_vars.h"

#include "core/component/vars.h"
#include "core/scene/classes.h"
#include "core/world/world.h"

static bool first_vars_refuse_entity(const reader *at, const camber_world *world, const char *id) {
    text_guess guess = {.wanted = id};
    const char *known;
    for (uint32_t seat = 0; (known = camber_world_seat_id(world, seat)); seat++)
        if (camber_world_vars(world, known).at)
            text_guess_offer(&guess, known);
    for (uint32_t cursor = 0; camber_world_next_vars(world, &cursor, &known, &(camber_value){0});)
        text_guess_offer(&guess, known);
    return guess.best ? reader_fail(at, "\"%.64s\" has no Vars; the nearest that has is \"%s\"", id,
                                    guess.best)
                      : reader_fail(at, "\"%.64s\" has no Vars; declare them in the scene", id);
}

bool first_vars_check(const reader *at, const camber_world *world, const char *id,
                      const char *class_name, camber_value values) {
    camber_value plain = camber_world_vars(world, id), none = {0};
    camber_value of_class = class_name[0] ? camber_world_vars(world, class_name) : none;
    if (!plain.at && !of_class.at)
        return first_vars_refuse_entity(at, world, id);
    if (camber_kind_of(values) != CAMBER_MAP)
        return reader_expected(at, "a map of variables", values);
    vars trial = {0};
    if (!vars_merge(at, &trial, none, plain) || !vars_merge(at, &trial, none, of_class))
        return false;
    CAMBER_EACH (item, values) {
        reader inner = reader_item(at, &item);
        if (camber_get(values, item.key).at != item.value.at)
            return reader_fail(&inner, "is given twice");
        if (!vars_set(at, &trial, item.key, item.value))
            return false;
    }
    return true;
}

static bool first_vars_check_all(const reader *at, const camber_world *world, camber_value given,
                                 camber_frame *trial) {
    if (camber_kind_of(given) != CAMBER_MAP)
        return reader_expected(at, "a map from entities to their variables", given);
    CAMBER_EACH (item, given) {
        reader inner = reader_item(at, &item);
        if (camber_get(given, item.key).at != item.value.at)
            return reader_fail(&inner, "is given twice");
        if (!first_vars_check(&inner, world, item.key, "", item.value) ||
            !first_vars_add(trial, item.key, item.value, at->error))
            return false;
        if (camber_value_size(camber_frame_commands(trial)) > FIRST_VARS_COMMAND_BYTES)
            return reader_limit(at, "may take %d bytes, as commands", FIRST_VARS_COMMAND_BYTES);
    }
    return true;
}

bool first_vars_read(const camber_world *world, camber_value given, camber_buffer *out,
                     camber_error *error) {
    if (!given.at)
        return true;
    reader root = {.error = error, .rules = camber_world_rules(world)};
    reader at = reader_key(&root, "vars");
    camber_frame trial = {.rules = root.rules};
    bool sound = first_vars_check_all(&at, world, given, &trial);
    camber_frame_free(&trial);
    if (sound)
        camber_put(out, NULL, given);
    return sound && (!out->failed || error_no_memory(error));
}

bool first_vars_add(camber_frame *frame, const char *id, camber_value values, camber_error *error) {
    if (!values.at)
        return true;
    uint8_t bytes[CAMBER_MAX_COMMAND_BYTES];
    camber_buffer command = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t map = camber_open_map(&command, NULL);
    camber_put_text(&command, "command", "set");
    camber_put_text(&command, "entityId", id);
    camber_put_text(&command, "component", "Vars");
    camber_put(&command, "props", values);
    camber_close(&command, map);
    return camber_frame_add(frame, camber_value_in(&command), error);
}

bool first_vars_add_all(camber_frame *frame, camber_value all, camber_error *error) {
    CAMBER_EACH (item, all)
        if (!first_vars_add(frame, item.key, item.value, error))
            return false;
    return true;
}

bool first_vars_add_fitting(camber_frame *frame, const camber_world *world, uint32_t seat,
                            const char *class_name, camber_value values) {
    const entity *car = world_entity(world, seat), *plain = classes_plain_seat(world->scene, car);
    const reader unheard = {0};
    camber_value none = {0};
    vars trial = {0};
    vars_merge(&unheard, &trial, none, entity_vars(plain));
    vars_merge(&unheard, &trial, none, class_name[0] ? camber_world_vars(world, class_name) : none);

    uint8_t bytes[VARS_BYTES];
    camber_buffer fitting = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t map = camber_open_map(&fitting, NULL);
    CAMBER_EACH (item, values)
        if (vars_set(&unheard, &trial, item.key, item.value))
            camber_put(&fitting, item.key, item.value);
    camber_close(&fitting, map);
    return !camber_count(camber_value_in(&fitting)) ||
           first_vars_add(frame, car->identity.id, camber_value_in(&fitting), NULL);
}
