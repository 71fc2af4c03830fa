#include "server/room/realtime/realtime.h"

#include "core/math/real.h"
#include "server/report/log.h"
#include "server/room/bot_seats.h"
#include "server/room/class_choice.h"
#include "server/room/realtime/button_queue.h"
#include "server/room/realtime/input_queue.h"
#include "server/room/realtime/liveness.h"
#include "server/room/realtime/lobby_news.h"
#include "server/room/realtime/merge.h"
#include "server/room/realtime/tick_clock.h"
#include "server/room/seat_vars.h"
#include "server/room/send/broadcast.h"

#include <inttypes.h>

enum {
    REALTIME_CATCH_UP_NS = 1000000, /* of its thread's time, in one turn of the loop */
    REALTIME_DELAY_NS = 8000000,    /* past which inputs may lie unread that came in time */
    REALTIME_GROUP_SEATS = 64,
    REALTIME_GROUP_ROOMS = 8,
    REALTIME_STRAGGLER_SECONDS = 2
};

/* What has come from a seat's driver. */
typedef struct realtime_seat {
    uint32_t driver; /* the seat's `number` */
    input_queue inputs;
    button_queue buttons;
    camber_input held; /* the last input, which is kept while the car brakes for want of a driver */
    liveness liveness;
    client_reach route;
    double round_trip_ms; /* as its last ping gave it, or 0 */
    uint64_t
        straggles_until; /* the count of `ticks` until which it may be stamping for another run */
} realtime_seat;

typedef struct realtime {
    room room;
    tick_clock clock;
    timer_entry next_tick;
    bool ticking;
    camber_world *next_world; /* for the next run, or NULL to make one like the last */
    uint32_t roster_seated;   /* the roster that the world's seats were last matched to */
    lobby lobby;
    lobby_news news;
    uint64_t ticks; /* of all its runs */
    realtime_seat seats[];
} realtime;

static realtime *realtime_of(room *host) {
    return OWNER_OF(host, realtime, room);
}

lobby *realtime_lobby(room *host) {
    return &realtime_of(host)->lobby;
}

bool realtime_is_ticking(room *host) {
    return realtime_of(host)->ticking;
}

static double realtime_seconds(const realtime *self, uint64_t ticks) {
    return (double)ticks / self->clock.rate;
}

static void realtime_reset_seat(realtime_seat *own, realtime_seat fresh) {
    input_queue_free(&own->inputs);
    button_queue_free(&own->buttons);
    *own = fresh;
}

/* ---- Sending ---- */

static void realtime_send(realtime *self, client *member) {
    compact_feedback *feedback =
        member->seat == CLIENT_NO_SEAT ? NULL : &self->seats[member->seat].inputs.feedback;
    /* A welcome has `players`, which is all that the lobby of a room with no race would say. */
    if (member->needs_welcome) {
        lobby_news_skip(member);
        member->lobby_seen -= self->lobby.racing;
    }
    broadcast_send(member, feedback);
    if (feedback)
        feedback->has_lead = false;
}

static void realtime_publish(realtime *self) {
    broadcast_take_turns(&self->room);
    lobby_news_begin(&self->news);
    LIST_EACH (client, member, &self->room.clients) {
        bool due = member->needs_welcome ||
                   (member->subscriber && stream_due(member->subscriber)) ||
                   results_are_due(&self->lobby.results, member);
        member->behind = true;
        if (!due && !lobby_news_is_due(&self->news, member)) /* most ticks leave its peer cold */
            continue;
        if (!peer_is_open(member->peer) || !broadcast_keeps_up(member))
            continue;
        if (due)
            realtime_send(self, member);
        lobby_news_send(&self->news, &self->lobby, member);
        results_send(&self->lobby.results, member);
    }
}

/* ---- Another run ---- */

static void realtime_expect_stragglers(const realtime *self, realtime_seat *own) {
    own->straggles_until = self->ticks + (uint64_t)REALTIME_STRAGGLER_SECONDS * self->clock.rate;
}

static void realtime_expect_stale_buttons(room *host, const camber_world *next) {
    uint16_t renamed =
        button_bits_renamed(room_buttons(host), camber_scene_buttons(camber_world_scene(next)));
    uint64_t now_ms = loop_now_ms(host->loop);
    for (seat *each = host->seats; renamed && each < host->seats + host->plan.seats; each++) {
        each->stale_buttons = renamed | (now_ms < each->stale_until_ms ? each->stale_buttons : 0);
        each->stale_until_ms = now_ms + (uint64_t)REALTIME_STRAGGLER_SECONDS * 1000;
    }
}

static void realtime_change_rate(realtime *self, uint32_t rate) {
    uint64_t old_rate = self->clock.rate;
    self->ticks = self->ticks * rate / old_rate; /* which keeps the seconds that it stands for */
    self->clock = (tick_clock){.rate = rate, .offset_ns = self->clock.offset_ns * old_rate / rate};
    tick_clock_start(&self->clock, uv_hrtime());
    LIST_EACH (client, member, &self->room.clients)
        member->stream.rate = real_min(member->wish.rate, rate);
}

void realtime_end_run(room *host) {
    realtime *self = realtime_of(host);
    LIST_EACH (client, member, &host->clients) {
        if (member->behind && !member->needs_welcome)
            realtime_send(self, member); /* with the old run's last events */
        if (!member->needs_welcome)
            results_send(&self->lobby.results, member);
        member->needs_welcome = true;
    }
}

void realtime_begin_run(room *host, camber_world *world) {
    realtime *self = realtime_of(host);
    class_choice_fit(host, camber_world_scene(world));
    camber_frame_clear_commands(&host->frame); /* which an idle room has yet to take */
    realtime_expect_stale_buttons(host, world);
    room_begin_run(host, world, true);
    if (room_tick_rate(host) != self->clock.rate)
        realtime_change_rate(self, room_tick_rate(host));
    for (uint32_t i = 0; i < host->plan.seats; i++) {
        realtime_seat *own = &self->seats[i];
        realtime_seat kept = {.driver = own->driver,
                              .liveness = own->liveness,
                              .route = own->route,
                              .round_trip_ms = own->round_trip_ms};
        uint32_t driver = host->seats[i].number;
        realtime_reset_seat(own, driver == own->driver ? kept : (realtime_seat){.driver = driver});
        realtime_expect_stragglers(self, own);
    }
    lobby_open(&self->lobby, host);
    host->roster++;
}

/* A world opens with cars in its last seats, and the first frame brings in the rest. */
static camber_world *realtime_world_like_last(const room *host, camber_error *error) {
    room_plan plan = host->plan;
    plan.terms.bots = 0;
    while (plan.terms.bots < plan.seats &&
           host->seats[plan.seats - 1 - plan.terms.bots].holder == SEAT_BOT &&
           plan.terms.bots < host->plan.terms.bots)
        plan.terms.bots++;
    return room_plan_world(&plan, camber_world_scene(host->world), error);
}

static void realtime_rematch(realtime *self) {
    room *host = &self->room;
    camber_error error;
    camber_world *world =
        self->next_world ? self->next_world : realtime_world_like_last(host, &error);
    self->next_world = NULL;
    if (!world) {
        log_error("room %s: no rematch: %s", host->plan.name, error.message);
        return;
    }
    realtime_end_run(host);
    realtime_begin_run(host, world);
}

void realtime_restart(room *host, camber_world *world) {
    realtime *self = realtime_of(host);
    camber_world_destroy(self->next_world);
    self->next_world = world;
    self->lobby.restart = true;
    if (!self->ticking && !room_is_closing(host))
        realtime_rematch(self);
}

/* ---- One tick ---- */

static bool realtime_car_leaves(const room *host, uint32_t index) {
    const seat *own = &host->seats[index];
    return camber_world_seat_taken(host->world, index) &&
           (own->vacated || (own->holder == SEAT_FREE && !room_tick(host)));
}

static bool realtime_car_comes(const room *host, uint32_t index) {
    return host->seats[index].awaits_car &&
           (!camber_world_seat_taken(host->world, index) || realtime_car_leaves(host, index));
}

/* Seats that nobody has come to or left stay as a director's commands may have left them. */
static bool realtime_frame_seats(const room *host, camber_frame *frame) {
    bool done = true;
    for (uint32_t i = 0; i < host->plan.seats; i++) {
        const seat *each = &host->seats[i];
        const char *car = camber_world_seat_id(host->world, i);
        if (realtime_car_leaves(host, i))
            done &= camber_frame_add_seat(frame, car, false, NULL);
        if (realtime_car_comes(host, i))
            done &= camber_frame_add_seat_as(frame, car,
                                             each->class_name[0] ? each->class_name : NULL, NULL);
    }
    return done;
}

static void realtime_seat_cars(realtime *self) {
    room *host = &self->room;
    if (!realtime_frame_seats(host, &host->frame))
        return;
    for (uint32_t i = 0; i < host->plan.seats; i++) {
        seat *each = &host->seats[i];
        each->changes_class &= !realtime_car_comes(host, i);
        each->vacated = each->awaits_car = false;
    }
    self->roster_seated = host->roster;
}

static void realtime_probe(realtime *self, uint32_t index) {
    realtime_seat *own = &self->seats[index];
    own->route = peer_probe(self->room.seats[index].driver->peer);
    bool reported = !own->route.echoes && own->round_trip_ms > 0;
    recording_note_round_trip(self->room.recording, index,
                              reported ? own->round_trip_ms : own->route.round_trip_ms);
}

/* A frozen client or a dead network closes no socket for a long time, and its input would hold. */
static camber_input realtime_take_input(realtime *self, uint32_t index, uint64_t tick) {
    realtime_seat *own = &self->seats[index];
    /* Once a second for each seat, and not for all in one tick. */
    if ((self->ticks + index) % self->clock.rate == 0 &&
        !self->room.seats[index].driver->needs_welcome)
        realtime_probe(self, index);
    input_queue_take(&own->inputs, tick, &own->held);
    bool gone = own->route.unreachable ||
                liveness_has_stopped(&own->liveness, realtime_seconds(self, self->ticks));
    return gone ? ROOM_BRAKING : own->held;
}

static void realtime_gather_inputs(realtime *self) {
    room *host = &self->room;
    for (uint32_t i = 0; i < host->plan.seats; i++) {
        seat *each = &host->seats[i];
        if (each->driver || each->holder == SEAT_AWAY)
            button_queue_take(&self->seats[i].buttons, room_tick(host) + 1, &each->buttons);
        if (each->driver)
            host->frame.inputs[i] = realtime_take_input(self, i, room_tick(host) + 1);
        else
            host->frame.inputs[i] = each->holder == SEAT_AWAY ? ROOM_BRAKING : (camber_input){0};
    }
}

static void realtime_tick(realtime *self) {
    room *host = &self->room;
    if (lobby_wants_rematch(&self->lobby, host))
        realtime_rematch(self);
    if (self->roster_seated != host->roster) {
        bot_seats_settle(host);
        realtime_seat_cars(self);
    }
    class_choice_apply(host);
    seat_vars_apply(host);
    realtime_gather_inputs(self);
    lobby_before_step(&self->lobby, host);
    room_step(host);
    self->ticks++;
    lobby_after_step(&self->lobby, host);
    realtime_publish(self);
}

/* ---- Keeping time ---- */

/* Bots race on with nobody there, but not those that only fill seats, nor in a room that lingers.
 */
static bool realtime_has_work(const realtime *self) {
    const room *host = &self->room;
    bool bots_count = !host->plan.terms.fills && !host->lingers;
    for (uint32_t i = 0; i < host->plan.seats && !host->client_count; i++) {
        const seat *each = &host->seats[i];
        if (seat_is_a_persons(each) || each->vacated || (each->holder == SEAT_BOT && bots_count))
            return true;
    }
    return host->client_count || host->owes_results;
}

static void realtime_aim(realtime *self) {
    self->ticking = realtime_has_work(self);
    if (self->ticking)
        timer_queue_add(&self->room.loop->timer_queue, &self->next_tick,
                        tick_clock_due_ns(&self->clock));
}

/* Returns false if the room has closed, as it does when its last driver leaves. */
static bool realtime_fetch_inputs(realtime *self) {
    const room *host = &self->room;
    uint64_t tick = room_tick(host) + 1;
    for (uint32_t i = 0; i < host->plan.seats && self->ticking; i++)
        if (host->seats[i].driver && !input_queue_is_ready(&self->seats[i].inputs, tick))
            peer_fetch(host->seats[i].driver->peer);
    return self->ticking;
}

/* The time that it rests for is given up, and makes no room overdue. */
static void realtime_give_way(realtime *self) {
    uint64_t next = self->clock.next;
    tick_clock_start(&self->clock, step_meter_ready_ns(&self->room.meter));
    metrics_add(&self->room.loop->metrics, METRIC_DROPPED_TICKS,
                (int64_t)(self->clock.next - next));
}

/* Catching up is shared out by time and not by ticks, so a slow room cannot hold a quick one back.
 */
static void realtime_on_due(timer_entry *next_tick) {
    realtime *self = OWNER_OF(next_tick, realtime, next_tick);
    loop *owner = self->room.loop;
    const step_meter *steps = &self->room.meter;
    uint64_t now_ns = uv_hrtime(), due_ns = tick_clock_due_ns(&self->clock);
    uint64_t dropped = tick_clock_forgive(&self->clock, now_ns);
    owner->ticked_ms = loop_now_ms(owner);
    if (dropped) {
        metrics_add(&owner->metrics, METRIC_DROPPED_TICKS, (int64_t)dropped);
        owner->overdue_ms = owner->ticked_ms;
    }
    bool delayed = now_ns > due_ns + REALTIME_DELAY_NS;
    for (uint64_t end_ns = now_ns + REALTIME_CATCH_UP_NS;
         now_ns >= due_ns && now_ns < end_ns && !steps->hopeless; delayed = true) {
        uint64_t began_ns = now_ns;
        if (delayed && !realtime_fetch_inputs(self))
            return;
        realtime_tick(self);
        tick_clock_advance(&self->clock);
        now_ns = uv_hrtime();
        metrics_add(&owner->metrics, METRIC_REALTIME_TICKS, 1);
        metrics_observe(&owner->metrics, TIMING_LATENESS, began_ns - due_ns);
        metrics_observe(&owner->metrics, TIMING_DURATION, now_ns - began_ns);
        if (step_meter_ready_ns(steps) > now_ns)
            realtime_give_way(self);
        due_ns = tick_clock_due_ns(&self->clock);
    }
    if (!steps->hopeless)
        realtime_aim(self);
}

static double realtime_phase(const room *host) {
    return real_max(tick_clock_phase(&OWNER_OF(host, const realtime, room)->clock, uv_hrtime()), 0);
}

static void realtime_greet(const room *host, camber_buffer *out) {
    camber_put_number(out, "runNumber", host->run_number);
    terms_write(&host->plan.terms, out);
}

static void realtime_changed(room *host, client *newcomer) {
    realtime *self = realtime_of(host);
    if (newcomer && newcomer->seat != CLIENT_NO_SEAT) {
        realtime_seat *own = &self->seats[newcomer->seat];
        if (newcomer->returning)
            button_queue_flush(&own->buttons, &host->seats[newcomer->seat].buttons);
        realtime_reset_seat(own, (realtime_seat){.driver = host->seats[newcomer->seat].number});
        host->seats[newcomer->seat].stale_buttons = 0;
        if (newcomer->wish.search.moved) {
            host->seats[newcomer->seat].buttons_received = newcomer->wish.search.buttons;
            realtime_expect_stragglers(self, own);
        }
    }
    if (newcomer)
        lobby_admit(&self->lobby, host, newcomer);
    if (!self->ticking) {
        tick_clock_start(&self->clock, uv_hrtime());
        realtime_aim(self);
    }
}

/* Rooms tick in small groups, since a loop wakes with cold caches, and the groups are spread out.
 */
static uint32_t realtime_join_group(const room *host) {
    uint32_t least = REALTIME_GROUP_SEATS / REALTIME_GROUP_ROOMS;
    uint32_t share = (uint32_t)real_clamp(host->plan.seats, least, REALTIME_GROUP_SEATS);
    uint32_t group = host->loop->seats_timed / REALTIME_GROUP_SEATS;
    host->loop->seats_timed += share;
    return group;
}

static void realtime_open(room *host) {
    realtime *self = realtime_of(host);
    self->clock = tick_clock_of(room_tick_rate(host), realtime_join_group(host));
    self->next_tick.run = realtime_on_due;
    list_init(&self->next_tick.link);
    class_choice_open(host);
    lobby_open(&self->lobby, host);
    realtime_changed(host, NULL);
}

static void realtime_close(room *host) {
    realtime *self = realtime_of(host);
    self->ticking = false;
    list_remove(&self->next_tick.link);
    for (uint32_t i = 0; i < host->plan.seats; i++)
        realtime_reset_seat(&self->seats[i], (realtime_seat){0});
    lobby_news_free(&self->news);
    camber_world_destroy(self->next_world);
}

/* ---- Requests ---- */

static bool realtime_input(client *driver, compact_input input, uint32_t ticks, refusal *why) {
    (void)ticks; /* an input holds until the next anyway */
    room *host = driver->room;
    realtime *self = realtime_of(host);
    uint64_t present = room_tick(host);
    double phase = tick_clock_phase(&self->clock, driver->asked_ns);
    realtime_seat *own = &self->seats[driver->seat];
    input_timing timing = input_queue_add(&own->inputs, input, present, phase);
    if (timing == INPUT_NO_MEMORY ||
        (timing != INPUT_TOO_EARLY &&
         !button_queue_add(&own->buttons, input.tick ? input.tick : present + 1, input.axes.buttons,
                           &host->seats[driver->seat].buttons)))
        return error_no_memory(&why->error);
    uint64_t ahead = timing == INPUT_IN_TIME && input.tick ? input.tick - present : 0;
    liveness_hear_input(&own->liveness, input.axes, realtime_seconds(self, self->ticks),
                        realtime_seconds(self, ahead));
    own->route.unreachable = false;
    if (timing == INPUT_LATE) {
        metrics_add(&host->loop->metrics, METRIC_LATE_INPUTS, 1);
        recording_note_late_input(host->recording, (uint32_t)driver->seat);
    }
    /* Inputs that were stamped for the run before a rematch are no fault of their sender's. */
    return timing != INPUT_TOO_EARLY || self->ticks < own->straggles_until ||
           refuse(why, REFUSAL_INVALID,
                  "tick: may be at most %d ahead of the room's %" PRIu64 ", got %" PRIu64,
                  INPUT_QUEUE_TICKS, present, input.tick);
}

typedef struct ping_request {
    double round_trip;
    int64_t retract, heard, run_number;
} ping_request;

static const field ping_rows[] = {
    FIELD(NUMBER, ping_request, round_trip, "roundTrip", .max = DBL_MAX),
    REQUEST_TICK(ping_request, retract, "retract"),
    REQUEST_TICK(ping_request, heard, "heard", .preset = -1),
    REQUEST_TICK(ping_request, run_number, "runNumber")};

static bool realtime_pinged(client *driver, camber_value message, refusal *why) {
    static const field_table table = REQUEST_TABLE(ping_request, ping_rows);
    realtime *self = realtime_of(driver->room);
    realtime_seat *own = &self->seats[driver->seat];
    ping_request asked;
    if (!request_read(&table, message, &asked, why))
        return false;
    liveness_hear_ping(&own->liveness, asked.round_trip > 0, realtime_seconds(self, self->ticks));
    own->round_trip_ms = asked.round_trip * 1000;
    seat *held = &driver->room->seats[driver->seat];
    memset(held->last_resume, 0, sizeof held->last_resume);
    if (asked.run_number == driver->room->run_number)
        held->stale_buttons = 0;
    if (asked.heard >= 0 && driver->subscriber && room_is_in_run(driver->room, asked.run_number))
        stream_acknowledge(driver->subscriber, (uint64_t)asked.heard);
    if (asked.retract) {
        input_queue_retract(&own->inputs, (uint64_t)asked.retract);
        button_queue_flush(&own->buttons, &held->buttons);
    }
    return true;
}

typedef struct ready_request {
    field_flag ready;
} ready_request;

static const field ready_rows[] = {FIELD(BOOL, ready_request, ready, "ready", .preset = true)};

static bool realtime_on_ready(client *driver, camber_value message, refusal *why) {
    static const field_table table = REQUEST_TABLE(ready_request, ready_rows);
    ready_request asked;
    if (!request_read(&table, message, &asked, why))
        return false;
    lobby_set_ready(&realtime_of(driver->room)->lobby, driver, asked.ready);
    return client_send_ok(driver, room_tick(driver->room));
}

static bool realtime_on_rematch(client *sender, camber_value message, refusal *why) {
    (void)message;
    return lobby_ask_rematch(&realtime_of(sender->room)->lobby, sender, why) &&
           client_send_ok(sender, room_tick(sender->room));
}

static bool realtime_on_restart(client *driver, camber_value message, refusal *why) {
    (void)message;
    return lobby_ask_restart(&realtime_of(driver->room)->lobby, driver, why) &&
           client_send_ok(driver, room_tick(driver->room));
}

typedef struct choose_request {
    field_text class_name;
} choose_request;

static const field choose_rows[] = {FIELD(TEXT, choose_request, class_name, "class")};

static bool realtime_on_choose(client *driver, camber_value message, refusal *why) {
    static const field_table table = REQUEST_TABLE(choose_request, choose_rows);
    const lobby *hall = &realtime_of(driver->room)->lobby;
    choose_request asked;
    if (!hall->racing || (hall->phase != CAMBER_RACE_WAITING && hall->phase != CAMBER_RACE_OVER))
        return refuse(why, REFUSAL_NOT_NOW,
                      "choose: a driver may choose in a race's lobby, or once it is over");
    return request_read(&table, message, &asked, why) &&
           class_choice_change(driver, asked.class_name, why) &&
           client_send_ok(driver, room_tick(driver->room));
}

static const client_request realtime_requests[] = {{"ready", NEEDS_SEAT, realtime_on_ready},
                                                   {"choose", NEEDS_SEAT, realtime_on_choose},
                                                   {"rematch", NEEDS_ROOM, realtime_on_rematch},
                                                   {"restart", NEEDS_SEAT, realtime_on_restart},
                                                   {0}};

const room_clock realtime_clock = {.name = "realtime",
                                   .size = sizeof(realtime),
                                   .size_per_seat = sizeof(realtime_seat),
                                   .rooms_metric = METRIC_REALTIME_ROOMS,
                                   .max_message = MAX_REALTIME_MESSAGE_BYTES,
                                   .backlog_bytes = STREAM_BACKLOG_BYTES,
                                   .metered = true,
                                   .requests = realtime_requests,
                                   .open = realtime_open,
                                   .close = realtime_close,
                                   .changed = realtime_changed,
                                   .greet = realtime_greet,
                                   .chore = merge_tend,
                                   .frame_seats = realtime_frame_seats,
                                   .input = realtime_input,
                                   .pinged = realtime_pinged,
                                   .phase = realtime_phase};
