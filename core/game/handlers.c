#include "core/game/handlers.h"

#include "core/game/context.h"
#include "core/language/collection.h"
#include "core/language/packed.h"
#include "core/language/text.h"
#include "core/math/random.h"
#include "core/world/timers.h"

enum { LATE_ROUND_WORK = 20000 }; /* a round costs as much as all of a step's surfaces */

typedef struct game_run {
    game_context context;
    js_machine machine;
} game_run;

static void handlers_take_up(game_run *run, camber_world *world) {
    run->context = (game_context){.scene = world->scene,
                                  .world = world,
                                  .live = world,
                                  .stream = random_stream(world->seed, GAME_STREAM),
                                  .draws = &world->state.game_draws};
    js_machine_start(&run->machine, world->scene->program, &run->context, world->game_memory,
                     JS_MAX_ITEMS);
    run->machine.work_left = world->game_work_left;
}

static bool handlers_put_down(const game_run *run) {
    run->context.live->game_work_left = run->machine.work_left;
    return run->context.commanded;
}

static js_value handlers_event(js_machine *m, const camber_world *world, int moment,
                               camber_value event) {
    if (event.at)
        return js_unpack(m, event);
    js_object *plain = js_object_make(m);
    const char *type = moment == MOMENT_OPEN ? "open" : moment == MOMENT_START ? "start" : "tick";
    js_object_put(m, plain, "type", js_of_text(js_text_from(m, type)));
    js_object_put(m, plain, "tick", js_number((double)world->state.tick));
    return js_of_object(plain);
}

/* Running out of work is reported once, and the tick's other handlers are then passed over. */
static void handlers_call(game_run *run, int moment, camber_value event) {
    camber_world *world = run->context.live;
    js_machine *m = &run->machine;
    GAME_EACH_HANDLER (handler, world->scene->script, moment) {
        if (m->work_left < 0)
            return;
        js_machine_clear(m);
        run->context.lists = NULL;
        m->place = handler->place;
        js_value given = js_takes_arguments(handler->function)
                             ? handlers_event(m, world, moment, event)
                             : JS_NOTHING;
        js_call(m, handler->function, &given, 1);
        if (!m->failed)
            continue;
        m->work_left = m->work_left < 0
                           ? -1
                           : real_floor_int(real_max((double)m->work_left - GAME_ERROR_WORK, 0));
        EMIT(world, EVENT_GAME_ERROR, TEXT(m->error.message), NUMBER(m->place.line),
             NUMBER(m->place.column));
    }
}

static void handlers_drain(game_run *run) {
    camber_world *world = run->context.live;
    camber_buffer *queue = &world->game_events;
    js_place place = {1, 1};
    for (size_t at = 0; at < queue->size && run->machine.work_left >= 0;) {
        camber_value event = {queue->data + at + 1};
        place = game_handler_at(world->scene->script, world->scene->script->first[queue->data[at]])
                    ->place;
        handlers_call(run, queue->data[at], event);
        at += 1 + camber_value_size(event);
    }
    if (queue->failed && run->machine.work_left >= 0) {
        run->machine.work_left = -1;
        EMIT(world, EVENT_GAME_ERROR,
             TEXT("this tick has too many events to handle; do handlers set each other off without "
                  "end?"),
             NUMBER(place.line), NUMBER(place.column));
    }
    camber_buffer_clear(queue);
}

/* The events so far, and those that their handlers cause. */
static bool handlers_run_events(camber_world *world) {
    if (!world->game_events.size)
        return false;
    game_run run;
    handlers_take_up(&run, world);
    handlers_drain(&run);
    return handlers_put_down(&run);
}

bool game_handle_late_events(camber_world *world) {
    bool commanded = handlers_run_events(world);
    int64_t *left = &world->game_work_left; /* it stays at 0, for the next handler to report */
    if (commanded && *left > 0)
        *left = *left > LATE_ROUND_WORK ? *left - LATE_ROUND_WORK : 0;
    return commanded;
}

static bool handlers_mark(camber_world *world, int moment) {
    if (!world->scene->script->first[moment])
        return false;
    game_run run;
    handlers_take_up(&run, world);
    handlers_call(&run, moment, (camber_value){0});
    return handlers_put_down(&run);
}

bool game_begin_tick(camber_world *world) {
    world->game_work_left = JS_MAX_WORK;
    bool commanded = world->state.tick == 1 && handlers_mark(world, MOMENT_OPEN);
    timers_fire(world);
    commanded |= handlers_run_events(world);
    if (world->state.tick == 1) { /* where there is no race to start */
        commanded |= handlers_mark(world, MOMENT_START);
        commanded |= handlers_run_events(world);
    }
    return commanded;
}

bool game_end_tick(camber_world *world) {
    bool commanded = handlers_run_events(world);
    commanded |= handlers_mark(world, MOMENT_TICK);
    return handlers_run_events(world) || commanded;
}
