#include "core/game/bot_handler.h"

#include "core/command/button_names.h"
#include "core/game/entity_object.h"
#include "core/language/collection.h"
#include "core/language/packed.h"
#include "core/math/random.h"

/* Any number of threads may read one world, so the memory is on the stack, and smaller. */
enum { BOT_ITEMS = 1024, BOT_WORK = JS_MAX_WORK / 10, HANDLER_WORK = 50 };

typedef struct bot_answer {
    double throttle, brake, steer;
    camber_value buttons;
} bot_answer;

static const field answer_rows[] = {
    FIELD(NUMBER, bot_answer, throttle, "throttle", FIELD_RANGE(DBL_MAX)),
    FIELD(NUMBER, bot_answer, brake, "brake", FIELD_RANGE(DBL_MAX)),
    FIELD(NUMBER, bot_answer, steer, "steer", FIELD_RANGE(DBL_MAX)),
    FIELD(ANY, bot_answer, buttons, "buttons"),
};

static const field_table answer_table = {FIELD_ROWS(bot_answer, answer_rows)};

static bot_answer bot_handler_axes(camber_input input) {
    return (bot_answer){.throttle = input.throttle / 127.0,
                        .brake = input.brake / 255.0,
                        .steer = input.steer / 127.0};
}

static void bot_handler_obey(js_machine *m, const camber_world *world, js_value returned,
                             camber_input *input) {
    uint8_t bytes[1024];
    camber_buffer packed = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    camber_error error;
    reader root = {
        .error = &error, .options = &(camber_load_options){.strict = true}, .rules = world->rules};
    reader buttons_at = reader_key(&root, "buttons");
    bot_answer answer = bot_handler_axes(*input);
    uint16_t buttons = input->buttons;
    js_pack(m, &packed, returned);
    if (!field_update(&root, &answer_table, camber_value_in(&packed), &answer) ||
        (answer.buttons.at && !button_names_read(&buttons_at, camber_scene_buttons(world->scene),
                                                 answer.buttons, &buttons)))
        js_fail(m, "in what a bot's handler returns: %s", error.message);
    if (m->failed)
        return;
    *input = camber_input_of(answer.throttle, answer.brake, answer.steer);
    input->buttons = buttons;
}

static void bot_handler_report(const js_machine *m, const camber_world *world,
                               const camber_listener *listener) {
    uint8_t bytes[sizeof m->error.message + 128];
    camber_buffer out = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    const event_type *type = &event_types[EVENT_GAME_ERROR];
    size_t map = camber_open_map(&out, NULL);
    camber_put_text(&out, "type", type->name);
    camber_put_number(&out, "tick", (double)world->state.tick + 1);
    camber_put_text(&out, "message", m->error.message);
    camber_put_number(&out, "line", m->place.line);
    camber_put_number(&out, "column", m->place.column);
    camber_close(&out, map);
    listener->hear(listener->context, &(camber_event){.type = type->name,
                                                      .code = EVENT_GAME_ERROR,
                                                      .ring_seat = -1,
                                                      .body = camber_value_in(&out)});
}

void bot_handler_run(const camber_world *world, const entity *car, camber_input *input,
                     const camber_listener *listener) {
    _Alignas(8) char memory[JS_MEMORY_BYTES(BOT_ITEMS)];
    uint64_t stream =
        random_stream(random_stream(world->seed, GAME_BOT_STREAM), (uint64_t)world->state.tick);
    game_context context = {.scene = world->scene,
                            .world = world,
                            .stream = random_stream(stream, car->slot),
                            .draws = &(uint64_t){0}};
    js_machine m;
    js_machine_start(&m, world->scene->program, &context, memory, BOT_ITEMS);
    m.work_left = BOT_WORK;
    GAME_EACH_HANDLER (handler, world->scene->script, MOMENT_BOT) {
        js_machine_clear(&m);
        context.lists = NULL;
        m.place = handler->place;
        bot_answer own = bot_handler_axes(*input);
        js_object *axes = js_object_make(&m);
        js_object_put(&m, axes, "throttle", js_number(own.throttle));
        js_object_put(&m, axes, "brake", js_number(own.brake));
        js_object_put(&m, axes, "steer", js_number(own.steer));
        js_value returned = js_call(&m, handler->function,
                                    (js_value[]){entity_object_of(car), js_of_object(axes)}, 2);
        if (!js_is_nullish(returned))
            bot_handler_obey(&m, world, returned, input);
        if (m.failed && listener && listener->hear)
            bot_handler_report(&m, world, listener);
        m.work_left -= m.failed ? GAME_ERROR_WORK : HANDLER_WORK;
        if (m.work_left < 0 && m.failed)
            return;
    }
}
