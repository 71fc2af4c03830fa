/* What a script can do to its world. */
#include "core/command/command.h"
#include "core/data/hint.h"
#include "core/game/api.h"
#include "core/game/entity_object.h"
#include "core/game/vars_object.h"
#include "core/language/collection.h"
#include "core/language/convert.h"
#include "core/language/packed.h"
#include "core/language/text.h"
#include "core/race/ranking.h"
#include "core/world/timers.h"

enum { COMMAND_WORK = 300, EMIT_WORK = 100 };

/* Each variable that a command names is looked for among the others. */
static int64_t actions_vars_work(camber_value command) {
    bool sets = strcmp(camber_text(camber_get(command, "component")), "Vars") == 0;
    int64_t count =
        (int64_t)camber_count(sets ? camber_get(command, "props")
                                   : camber_get(camber_get(command, "components"), "Vars"));
    return count * (count + 100);
}

bool game_check_argument(const command_type *type, const char *key, uint32_t rules,
                         camber_error *error) {
    if (field_find(&type->arguments, key, rules))
        return true;
    hint names = {.wanted = key};
    FIELD_EACH (row, &type->arguments, rules)
        hint_offer(&names, row->name);
    bool means_vars = field_find(&type->arguments, "pool", rules) &&
                      (strcmp(key, "vars") == 0 || strcmp(key, "Vars") == 0);
    return error_set(error, CAMBER_INVALID, "%s has no argument \"%s\"; %s", type->name, key,
                     means_vars ? "assign to the vars of the entity that it returns"
                                : hint_text(&names));
}

/* The first key is the command's name. */
static bool actions_check(camber_value command, uint32_t rules, camber_error *error) {
    const command_type *type = command_find(camber_text(camber_get(command, "command")), rules);
    CAMBER_EACH (item, command)
        if (type && item.index && !game_check_argument(type, item.key, rules, error))
            return false;
    return command_check(command, rules, error);
}

/* Packs {command: name, ...given}. Returns the command if it is sound, and otherwise fails. */
static camber_value actions_pack(js_machine *m, const char *name, js_value given,
                                 camber_buffer *out) {
    const camber_world *world = game_live_world(m);
    if (given.type != JS_OBJECT && given.type != JS_UNDEFINED)
        js_fail(m, "a command's arguments must be an object, got %s", js_type_phrase(given));
    size_t map = camber_open_map(out, NULL);
    camber_put_text(out, "command", name);
    if (given.type == JS_OBJECT)
        js_pack_properties(m, out, given);
    camber_close(out, map);
    camber_error error;
    if (out->failed)
        js_fail(m, "%s: may take %d bytes", name, CAMBER_MAX_COMMAND_BYTES);
    else if (!m->failed && js_spend(m, actions_vars_work(camber_value_in(out))) &&
             !actions_check(camber_value_in(out), world->rules, &error))
        js_fail(m, "%s", error.message);
    return m->failed ? (camber_value){0} : camber_value_in(out);
}

static js_value actions_apply(js_machine *m, camber_value command) {
    game_context *context = m->context;
    camber_world *world = context->live;
    if (m->failed || !js_spend(m, COMMAND_WORK + 4 * game_search_work(world)))
        return JS_NOTHING;
    world->road_looks = 0;
    bool applied = command_apply(world, command, world->rules);
    js_spend(m, world->road_looks);
    context->commanded |= applied;
    vars_object_refresh_lists(m);
    return !applied ? js_null() : world->made ? entity_object_of(world->made) : JS_NOTHING;
}

js_value game_command(js_machine *m, const js_arguments *args) {
    uint8_t bytes[CAMBER_MAX_COMMAND_BYTES];
    camber_buffer packed = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    js_name name = game_name_argument(m, args, 0, "a command's name");
    return actions_apply(m, actions_pack(m, name.utf8, js_argument(args, 1), &packed));
}

/* This command enters no frame, so it may be as long as its seats make it. */
js_value game_finish(js_machine *m, const js_arguments *args) {
    uint8_t bytes[RANKING_MAX_BYTES];
    camber_buffer packed = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    if (!game_live_world(m))
        return JS_NOTHING;
    js_object *given = js_object_make(m);
    js_object_put(m, given, "ranking", js_argument(args, 0));
    size_t map = camber_open_map(&packed, NULL);
    camber_put_text(&packed, "command", "game.finish");
    if (!m->failed)
        js_pack_properties(m, &packed, js_of_object(given));
    camber_close(&packed, map);
    camber_error error;
    if (packed.failed)
        return js_fail(m, "ranking: may take %d bytes", RANKING_MAX_BYTES);
    if (!m->failed &&
        !ranking_check(&(reader){.error = &error}, camber_get(camber_value_in(&packed), "ranking")))
        return js_fail(m, "%s", error.message);
    return m->failed ? JS_NOTHING : actions_apply(m, camber_value_in(&packed));
}

/* The checked `game.emit` for a name and its data, which are the arguments from `first` on. */
static camber_value actions_pack_event(js_machine *m, const js_arguments *args, uint32_t first,
                                       camber_buffer *out) {
    js_object *given = js_spend(m, EMIT_WORK) ? js_object_make(m) : NULL;
    js_object_put(m, given, "name", js_argument(args, first));
    js_object_put(m, given, "data", js_argument(args, first + 1));
    return actions_pack(m, event_types[EVENT_GAME].name, js_of_object(given), out);
}

js_value game_emit(js_machine *m, const js_arguments *args) {
    uint8_t bytes[CAMBER_MAX_COMMAND_BYTES];
    camber_value event = actions_pack_event(
        m, args, 0, &(camber_buffer){bytes, .capacity = sizeof bytes, .fixed = true});
    if (event.at)
        EMIT(((game_context *)m->context)->live, EVENT_GAME,
             TEXT(camber_text(camber_get(event, "name"))), VALUE(camber_get(event, "data")));
    return JS_NOTHING;
}

js_value game_after(js_machine *m, const js_arguments *args) {
    uint8_t bytes[CAMBER_MAX_COMMAND_BYTES];
    double seconds = game_number_argument(m, args, 0, "a timer's seconds");
    if (js_is_callable(js_argument(args, 1)))
        return js_fail(m,
                       "a timer takes a name, and no function; handle it in on(\"game.emit\", …)");
    camber_value event = actions_pack_event(
        m, args, 1, &(camber_buffer){bytes, .capacity = sizeof bytes, .fixed = true});
    camber_world *world = ((game_context *)m->context)->live;
    if (!event.at || !js_spend(m, game_search_work(world) + (int64_t)world->timers.size / 8))
        return JS_NOTHING;
    int64_t ticks = world_ticks_in(world, real_clamp(seconds, world->dt, MAX_SECONDS));
    if (!timers_add(world, world->state.tick + ticks, camber_text(camber_get(event, "name")),
                    camber_get(event, "data")))
        return js_fail(m, "the timers that are waiting may take %d bytes", TIMERS_BYTES);
    return JS_NOTHING;
}
