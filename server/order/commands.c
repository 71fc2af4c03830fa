#include "server/order/commands.h"

enum { COMMANDS_TRIALS_A_SECOND = 10 };

/* Someone outside the room gets no events, so their command is first tried on a copy of the world.
 */
typedef struct commands_trial {
    camber_value command;
    refusal *why;
    bool refused;
} commands_trial;

static bool commands_have_same(camber_value first, camber_value second, const char *key) {
    return strcmp(camber_text(camber_get(first, key)), camber_text(camber_get(second, key))) == 0;
}

static void commands_hear(void *context, const camber_event *event) {
    commands_trial *trial = context;
    if (!trial->refused && strcmp(event->type, "command.refused") == 0 &&
        commands_have_same(event->body, trial->command, "command") &&
        commands_have_same(event->body, trial->command, "entityId"))
        trial->refused = !refuse(trial->why, REFUSAL_NOT_NOW, "%s: %s",
                                 camber_text(camber_get(event->body, "command")),
                                 camber_text(camber_get(event->body, "reason")));
}

static bool commands_try(const room *host, camber_value command, refusal *why) {
    commands_trial trial = {command, why, false};
    camber_frame frame = {.rules = room_rules(host)};
    command_queue waiting = {.first_tick = host->commands.first_tick};
    camber_world *copy = camber_world_clone(host->world);
    camber_buffer_append(&waiting.entries, host->commands.entries.data,
                         host->commands.entries.size);
    bool ready = (copy && !waiting.entries.failed) || error_no_memory(&why->error);
    CAMBER_EACH (item, camber_frame_commands(&host->frame))
        ready = ready && camber_frame_add(&frame, item.value, &why->error);
    if (host->plan.clock->frame_seats)
        host->plan.clock->frame_seats(host, &frame);
    command_queue_take(&waiting, room_tick(host) + 1, &frame);
    if ((ready = ready && camber_frame_add(&frame, command, &why->error)))
        camber_world_step(copy, &frame, &(camber_listener){commands_hear, &trial});
    command_queue_free(&waiting);
    camber_frame_free(&frame);
    camber_world_destroy(copy);
    return ready && !trial.refused;
}

/* A trial is a step that the room's own meter does not see, on a thread that other rooms share. */
static bool commands_allow_trial(const room_order *asked, refusal *why) {
    room *host = asked->room;
    meter after = host->trials;
    if (asked->is_director)
        return true;
    if (!meter_count(&after, 1, COMMANDS_TRIALS_A_SECOND, loop_now_ms(host->loop)))
        return refuse(why, REFUSAL_QUOTA,
                      "command: from outside, a room's maker may send %d a second, and %d at once",
                      COMMANDS_TRIALS_A_SECOND, COMMANDS_TRIALS_A_SECOND * METER_BURST_SECONDS);
    host->trials = after;
    return true;
}

bool commands_obey(room_order *asked, camber_value request, refusal *why) {
    static const char *const envelope[] = {"type", "id", "tick", NULL};
    room *host = asked->room;
    camber_buffer *copy = &host->loop->reply;
    uint64_t next = room_tick(host) + 1, tick = next;
    if (host->plan.read_ahead)
        return refuse(why, REFUSAL_NOT_NOW,
                      "command: a recording cannot be changed; `takeover` drives on");
    if (!request_read_tick(request, next, CAMBER_MAX_SEED, &tick, why))
        return false;
    camber_buffer_clear(copy);
    request_copy(request, envelope, copy);
    if (copy->failed)
        return error_no_memory(&why->error);
    return (asked->sender || tick > next ||
            (commands_allow_trial(asked, why) && commands_try(host, camber_value_in(copy), why))) &&
           room_send_command(host, tick, camber_value_in(copy), &why->error) &&
           order_done_at(asked, tick);
}
