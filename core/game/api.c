#include "core/game/api.h"

#include "core/data/hint.h"
#include "core/game/entity_object.h"
#include "core/game/vars_object.h"
#include "core/language/convert.h"
#include "core/language/text.h"
#include "core/math/random.h"

js_name game_name_argument(js_machine *m, const js_arguments *args, uint32_t index,
                           const char *what) {
    js_value value = js_argument(args, index);
    if (value.type == JS_TEXT)
        return js_name_of(value.text);
    js_fail(m, "%s must be a text, got %s", what, js_type_phrase(value));
    return (js_name){{0}};
}

double game_number_argument(js_machine *m, const js_arguments *args, uint32_t index,
                            const char *what) {
    js_value value = js_argument(args, index);
    if (value.type == JS_NUMBER && real_finite(value.number))
        return value.number;
    js_fail(m, "%s must be a finite number, got %s", what,
            value.type != JS_NUMBER ? js_type_phrase(value)
            : isnan(value.number)   ? "NaN"
                                    : "Infinity");
    return 0;
}

/* Offers the name of each moment to `names`, unless that is NULL. */
static int api_moment_called(const camber_scene *scene, const char *name, hint *names) {
    static const char *const moments[] = {"open", "start", "tick"};
    for (int moment = 0; moment < MOMENT_BOT; moment++) {
        if (moment < EVENT_COUNT && event_types[moment].since > scene->rules)
            continue;
        const char *known =
            moment < EVENT_COUNT ? event_types[moment].name : moments[moment - EVENT_COUNT];
        if (strcmp(known, name) == 0)
            return moment == MOMENT_START && scene->has_race ? EVENT_RACE_STARTED : moment;
        if (names)
            hint_offer(names, known);
    }
    return -1;
}

int game_find_moment(const camber_scene *scene, const char *name, camber_error *error) {
    int moment = api_moment_called(scene, name, NULL);
    if (moment >= 0)
        return moment;
    hint names = {.wanted = name};
    api_moment_called(scene, name, &names);
    if (scene_has_own_event(scene, name) && !hint_is_slip(&names))
        error_set(error, CAMBER_INVALID,
                  "\"%s\" is the game's own event; handle it in on(\"game.emit\", ({ name, data }) "
                  "=> …)",
                  name);
    else
        error_set(error, CAMBER_INVALID, "no event is called \"%s\"; %s", name,
                  hint_is_slip(&names) || names.related[0]
                      ? hint_text(&names)
                      : "\"camber check --reference\" lists them, and a game's own come as "
                        "\"game.emit\"");
    return -1;
}

static js_value api_add_handler(js_machine *m, int moment, js_value function) {
    const game_context *context = m->context;
    game_script *script = context->scene->script;
    if (context->world)
        return js_fail(m, "handlers are set up at the top level, and not inside one another");
    if (!js_is_callable(function))
        return js_fail(m, "a handler must be a function, got %s", js_type_phrase(function));
    if (script->handler_count == GAME_MAX_HANDLERS)
        return js_fail(m, "a script may have %d handlers", GAME_MAX_HANDLERS);
    if (m->failed)
        return JS_NOTHING;
    uint16_t *link = &script->first[moment];
    while (*link)
        link = &script->handlers[*link - 1].next;
    script->handlers[script->handler_count] = (game_handler){function, m->place, 0};
    *link = ++script->handler_count;
    context->scene->handled_events |= moment < EVENT_COUNT ? EVENT_BIT(moment) : 0;
    return JS_NOTHING;
}

static js_value api_on(js_machine *m, const js_arguments *args) {
    js_name type = game_name_argument(m, args, 0, "the type of event");
    camber_error error;
    int moment = game_find_moment(((game_context *)m->context)->scene, type.utf8, &error);
    return moment < 0 ? js_fail(m, "%s", error.message)
                      : api_add_handler(m, moment, js_argument(args, 1));
}

static js_value api_bot(js_machine *m, const js_arguments *args) {
    return api_add_handler(m, MOMENT_BOT, js_argument(args, 0));
}

static double api_random(js_machine *m) {
    const game_context *context = m->context;
    return game_world(m)
               ? random_unit(&(uint64_t){context->stream + MIX_GOLDEN * (*context->draws)++})
               : 0;
}

static const js_native api_console[] = {{"log", .call = game_console_log}, {0}};

static const js_native api_globals[] = {
    {"on", .call = api_on},
    {"bot", .call = api_bot},
    {"entity", .call = game_find_entity},
    {"seats", .call = game_list_seats},
    {"tagged", .call = game_list_tagged},
    {"near", .call = game_list_near},
    {"command", .call = game_command},
    {"emit", .call = game_emit},
    {"after", .call = game_after},
    {"finish", .call = game_finish},
    {"road", .members = game_road},
    {"console", .members = api_console},
    {"tick", .get = game_read_clock, .variant = CLOCK_TICK},
    {"seconds", .get = game_read_clock, .variant = CLOCK_SECONDS},
    {"tickRate", .get = game_read_clock, .variant = CLOCK_RATE},
    {"race", .get = game_read_race},
    {0},
};

const js_host game_host = {.globals = api_globals,
                           .get = entity_object_get,
                           .set = entity_object_set,
                           .plain = entity_object_plain,
                           .packed = entity_object_packed,
                           .changed = vars_object_store_list,
                           .random = api_random};
