#include "server/room/lockstep/lockstep.h"

#include "server/room/class_choice.h"
#include "server/room/lockstep/savepoint.h"
#include "server/room/seat_vars.h"
#include "server/room/send/broadcast.h"

enum { LOCKSTEP_BACKLOG_BYTES = 64 << 20, LOCKSTEP_RECORDER_WAIT_MS = 1 };

/* A `reset` or a `restore`, while its world is being made. */
typedef struct lockstep_restart {
    job job;
    client *asker; /* pinned, which also keeps the room */
    room_plan plan;
    camber_scene *scene;
    bool restoring;
    camber_buffer state;
    command_queue commands;
    camber_world *world;
    refusal why;
} lockstep_restart;

typedef struct lockstep {
    room room;
    enum { LOCKSTEP_GATHERING, LOCKSTEP_STEPPING, LOCKSTEP_RESTARTING } activity;
    bool opened;          /* every seat has been held */
    uint32_t ticks;       /* that the inputs so far ask for, or that are left of the step */
    uint64_t deadline_ms; /* for the drivers whose inputs are missing; 0 while nobody waits */
    task turn;
    lockstep_restart restart;
    camber_bot bots[]; /* scratch for `save` and `restore` */
} lockstep;

static lockstep *lockstep_of(room *host) {
    return OWNER_OF(host, lockstep, room);
}

static seat *lockstep_bot_seats(const room *host) {
    return host->seats + host->plan.seats - host->plan.terms.bots;
}

static bool lockstep_has_input(const seat *each) {
    return each->driver && each->driver->owes && !each->driver->needs_welcome;
}

/* ---- Stepping ---- */

/* Sends the present tick to those who lack it. With `answer`, inputs count as answered by it. */
static void lockstep_publish(lockstep *self, bool answer) {
    broadcast_take_turns(&self->room);
    LIST_EACH (client, member, &self->room.clients) {
        bool answered = member->owes && answer && member->subscriber;
        bool lacking = member->owes ? member->needs_welcome : member->behind;
        if (answered || (lacking && broadcast_keeps_up(member)))
            broadcast_send(member, NULL);
        peer_resume(member->peer);
    }
}

/* Whether a step can begin. If so, the cars that nobody drives are braking. */
static bool lockstep_gather(lockstep *self) {
    room *host = &self->room;
    uint32_t free_seats = 0, drivers = 0, inputs = 0;
    for (const seat *each = host->seats; each < host->seats + host->plan.seats; each++) {
        free_seats += each->holder == SEAT_FREE;
        drivers += each->holder == SEAT_DRIVER;
        inputs += lockstep_has_input(each);
    }
    self->opened |= !free_seats;
    if (!self->opened || !inputs || inputs == drivers)
        self->deadline_ms = 0;
    else if (!self->deadline_ms)
        self->deadline_ms = loop_after_seconds(host->loop, host->plan.stall_seconds);
    if (!self->opened || !inputs || inputs < drivers)
        return false;
    for (uint32_t i = 0; i < host->plan.seats; i++)
        if (host->seats[i].holder != SEAT_DRIVER)
            host->frame.inputs[i] = ROOM_BRAKING;
    return true;
}

static void lockstep_on_timer(uv_timer_t *timer) {
    lockstep *self = OWNER_OF(timer, lockstep, room.timer);
    loop_soon(self->room.loop, &self->turn);
}

/* Goes on with a step, and returns whether it is done. If not, it is tried again in time. */
static bool lockstep_step(lockstep *self) {
    room *host = &self->room;
    do {
        uint64_t wait_ms = step_meter_wait_ms(&host->meter);
        if (!wait_ms && host->recording && !recorder_has_room(host->service->recorder))
            wait_ms = LOCKSTEP_RECORDER_WAIT_MS;
        if (wait_ms) {
            uv_timer_start(&host->timer, lockstep_on_timer, wait_ms, 0);
            return false;
        }
        if (!loop_has_time(host->loop)) {
            loop_later(host->loop, &self->turn);
            return false;
        }
        if (self->ticks) {
            class_choice_apply(host);
            seat_vars_apply(host);
            room_step(host);
            metrics_add(&host->loop->metrics, METRIC_LOCKSTEP_TICKS, 1);
            self->ticks--;
        }
    } while (self->ticks);
    return true;
}

/* A bot thinks outside the step, so no snapshot has its handler's failures. */
static void lockstep_tell_of_bots(room *host) {
    script_failure *failure = &host->script_errors.of_bots;
    if (!failure->count)
        return;
    LIST_EACH (client, member, &host->clients) {
        if (!member->owes || member->needs_welcome)
            continue;
        script_failure_write(failure, client_message(member, "bot.error", NULL));
        client_send(member);
    }
    failure->count = 0;
}

/* Does whatever can be done now. */
static void lockstep_advance(lockstep *self) {
    if (self->activity == LOCKSTEP_GATHERING && lockstep_gather(self))
        self->activity = LOCKSTEP_STEPPING;
    if (self->activity != LOCKSTEP_STEPPING || !lockstep_step(self))
        return;
    self->activity = LOCKSTEP_GATHERING;
    LIST_EACH (client, member, &self->room.clients)
        member->behind = true;
    if (self->room.listing.status.phase != room_phase_name(&self->room))
        room_relist(&self->room);
    lockstep_tell_of_bots(&self->room);
    lockstep_publish(self, true);
}

static void lockstep_on_turn(task *turn) {
    lockstep_advance(OWNER_OF(turn, lockstep, turn));
}

static bool lockstep_input(client *driver, compact_input input, uint32_t ticks, refusal *why) {
    room *host = driver->room;
    lockstep *self = lockstep_of(host);
    for (uint32_t i = 0; i < host->plan.seats && ticks != self->ticks; i++)
        if (lockstep_has_input(&host->seats[i]))
            return refuse(why, REFUSAL_INVALID, "ticks: must agree with %s, which sent %u, got %u",
                          camber_world_seat_id(host->world, i), self->ticks, ticks);
    self->ticks = ticks;
    host->frame.inputs[driver->seat] = input.axes;
    button_latch_hear(&host->seats[driver->seat].buttons, input.axes.buttons);
    client_owe(driver);
    lockstep_advance(self);
    return true;
}

static bool lockstep_makes_wait(const client *sender) {
    return sender->owes || sender->marks.unanswered ||
           lockstep_of(sender->room)->activity != LOCKSTEP_GATHERING;
}

static void lockstep_changed(room *host, client *newcomer) {
    lockstep *self = lockstep_of(host);
    if (newcomer && self->activity == LOCKSTEP_GATHERING && broadcast_keeps_up(newcomer))
        broadcast_send(newcomer, NULL);
    if (newcomer && newcomer->seat != CLIENT_NO_SEAT)
        self->deadline_ms = 0; /* it gets its full time too */
    loop_soon(host->loop, &self->turn);
}

static void lockstep_chore(room *host) {
    lockstep *self = lockstep_of(host);
    if (self->activity != LOCKSTEP_GATHERING)
        return;
    lockstep_publish(self, false);
    if (!self->deadline_ms || loop_now_ms(host->loop) < self->deadline_ms)
        return;
    refusal why;
    refuse(&why, REFUSAL_STALLED, "stallSeconds: a driver may keep the others waiting for %g s",
           host->plan.stall_seconds);
    for (const seat *each = host->seats; each < host->seats + host->plan.seats; each++)
        if (each->driver && !lockstep_has_input(each))
            client_expel(each->driver, NULL, &why);
}

/* ---- New runs ---- */

static void lockstep_make_world(job *work) {
    lockstep *self = OWNER_OF(work, lockstep, restart.job);
    lockstep_restart *restart = &self->restart;
    camber_error *error = &restart->why.error;
    restart->why.code = REFUSAL_BY_STATUS;
    if (!restart->restoring) {
        restart->world = room_plan_world(&restart->plan, restart->scene, error);
        return;
    }
    restart->world = savepoint_read(restart->scene, restart->state.data, restart->state.size,
                                    self->bots, restart->plan.terms.bots, error);
    if (restart->world && camber_world_seats(restart->world) != restart->plan.seats) {
        error_set(error, CAMBER_MISMATCH, "the saved state has %u seats, and this room %u",
                  camber_world_seats(restart->world), restart->plan.seats);
        camber_world_destroy(restart->world);
        restart->world = NULL;
    }
    if (!restart->world && error->status != CAMBER_NO_MEMORY)
        refuse_as(&restart->why, REFUSAL_BAD_STATE);
}

static void lockstep_begin_run(lockstep *self) {
    room *host = &self->room;
    lockstep_restart *restart = &self->restart;
    LIST_EACH (client, member, &host->clients) {
        if (member->behind && !member->needs_welcome)
            broadcast_send(member, NULL); /* with the old run's last events */
        member->needs_run = true;
        member->needs_welcome |= member->stream.kind != STREAM_PLAIN;
    }
    room_begin_run(host, restart->world, !restart->restoring);
    for (uint32_t i = 0; i < host->plan.terms.bots && restart->restoring; i++)
        lockstep_bot_seats(host)[i].bot = self->bots[i];
    host->commands = restart->commands;
    restart->commands = (command_queue){0};
    client_owe(restart->asker);
    self->ticks = host->commands.entries.size ? 1 : 0;
    self->deadline_ms = 0;
    self->activity = LOCKSTEP_STEPPING;
}

static void lockstep_on_world_made(job *work) {
    lockstep *self = OWNER_OF(work, lockstep, restart.job);
    lockstep_restart *restart = &self->restart;
    peer_resume(restart->asker->peer);
    if (restart->world) {
        lockstep_begin_run(self);
    } else {
        client_refuse(restart->asker, &restart->asker->asked, &restart->why);
        self->activity = LOCKSTEP_GATHERING;
        lockstep_publish(self, false);
    }
    camber_buffer_free(&restart->state);
    command_queue_free(&restart->commands);
    lockstep_advance(self);
}

/* Drawing a track or filling a large world takes long, so where that could make a tick late it is
 * left to a worker. Elsewhere the hand-over would only slow an episode down. */
static bool lockstep_restart_run(lockstep *self, client *asker, uint64_t seed, bool restoring) {
    room *host = &self->room;
    lockstep_restart *restart = &self->restart;
    restart->job = (job){.work = lockstep_make_world, .done = lockstep_on_world_made};
    restart->asker = asker;
    restart->plan = host->plan;
    restart->plan.seed = seed;
    restart->scene = camber_world_scene(host->world);
    restart->restoring = restoring;
    self->activity = LOCKSTEP_RESTARTING;
    if (loop_now_ms(host->loop) < host->loop->ticked_ms + LOOP_CHORE_MS) {
        peer_pin(asker->peer);
        job_submit(service_lane_of(host->service, host->loop), &restart->job);
    } else {
        lockstep_make_world(&restart->job);
        lockstep_on_world_made(&restart->job);
    }
    return true;
}

static bool lockstep_on_reset(client *sender, camber_value message, refusal *why) {
    lockstep *self = lockstep_of(sender->room);
    camber_value commands = camber_get(message, "commands");
    uint64_t seed = self->room.plan.seed;
    if (!request_read_seed(camber_get(message, "seed"), &seed, why) ||
        !request_check_kind("commands", commands, CAMBER_LIST, why))
        return false;
    CAMBER_EACH (item, commands)
        if (!command_queue_add(&self->restart.commands, 1, item.value, self->room.plan.rules,
                               &why->error)) {
            command_queue_free(&self->restart.commands);
            return error_prefix(&why->error, "commands[%zu]", item.index);
        }
    return lockstep_restart_run(self, sender, seed, false);
}

static bool lockstep_on_restore(client *sender, camber_value message, refusal *why) {
    lockstep *self = lockstep_of(sender->room);
    size_t size;
    const uint8_t *state = camber_bytes(camber_get(message, "state"), &size);
    if (!size)
        return refuse(why, REFUSAL_INVALID, "state: must be the bytes that `saved` gave");
    camber_buffer_clear(&self->restart.state);
    camber_buffer_append(&self->restart.state, state, size);
    return self->restart.state.failed ? error_no_memory(&why->error)
                                      : lockstep_restart_run(self, sender, 0, true);
}

static bool lockstep_on_save(client *sender, camber_value message, refusal *why) {
    room *host = sender->room;
    lockstep *self = lockstep_of(host);
    camber_buffer state = {0};
    for (uint32_t i = 0; i < host->plan.terms.bots; i++)
        self->bots[i] = lockstep_bot_seats(host)[i].bot;
    savepoint_write(host->world, camber_bool(camber_get(message, "standalone")), self->bots,
                    host->plan.terms.bots, &state);
    bool saved = !state.failed;
    if (saved) {
        camber_buffer *out = client_message(sender, "saved", &sender->asked);
        camber_put_number(out, "tick", (double)room_tick(host));
        camber_put_bytes(out, "state", state.data, state.size);
        client_send(sender);
    }
    camber_buffer_free(&state);
    return saved || error_no_memory(&why->error);
}

/* There is no lobby, but a client that drives in both kinds of room need not care. */
static bool lockstep_on_ready(client *driver, camber_value message, refusal *why) {
    (void)message, (void)why;
    return client_send_ok(driver, room_tick(driver->room));
}

static void lockstep_open(room *host) {
    class_choice_open(host);
    task_init(&lockstep_of(host)->turn, lockstep_on_turn);
}

static void lockstep_close(room *host) {
    task_cancel(&lockstep_of(host)->turn);
}

static const client_request lockstep_requests[] = {{"reset", NEEDS_DIRECTOR, lockstep_on_reset},
                                                   {"save", NEEDS_DIRECTOR, lockstep_on_save},
                                                   {"restore", NEEDS_DIRECTOR, lockstep_on_restore},
                                                   {"ready", NEEDS_SEAT, lockstep_on_ready},
                                                   {0}};

const room_clock lockstep_clock = {.name = "lockstep",
                                   .size = sizeof(lockstep),
                                   .size_per_seat = sizeof(camber_bot),
                                   .rooms_metric = METRIC_LOCKSTEP_ROOMS,
                                   .max_message = MAX_LOCKSTEP_MESSAGE_BYTES,
                                   .backlog_bytes = LOCKSTEP_BACKLOG_BYTES,
                                   .opens_full = true,
                                   .requests = lockstep_requests,
                                   .open = lockstep_open,
                                   .close = lockstep_close,
                                   .changed = lockstep_changed,
                                   .input = lockstep_input,
                                   .chore = lockstep_chore,
                                   .makes_wait = lockstep_makes_wait};
