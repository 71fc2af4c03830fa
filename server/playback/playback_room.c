#include "server/playback/playback_room.h"

#include "server/playback/playback_cursor.h"
#include "server/playback/takeover.h"
#include "server/room/realtime/tick_clock.h"
#include "server/room/send/broadcast.h"
#include "server/room/send/welcome.h"

#include <inttypes.h>

enum { THEATRE_MAX_STEP = 10000, THEATRE_MAX_SPEED = 64 };

#define THEATRE_MIN_SPEED 0.01
#define MILLISECOND_NS 1e6

typedef struct theatre {
    room room;
    screen screen;
    bool paused;
    double speed;
    double due_ns; /* of the next tick */

    /* The request that is being carried out. */
    enum { THEATRE_IDLE, THEATRE_TO_SEEK, THEATRE_SEEKING, THEATRE_STEPPING } activity;
    uint64_t target;
    uint32_t steps;
    client *asker; /* NULL once it has left */
    request_id asked;
} theatre;

static theatre *theatre_of(room *host) {
    return OWNER_OF(host, theatre, room);
}

static double theatre_period_ns(const theatre *self) {
    return 1e9 / (room_tick_rate(&self->room) * self->speed);
}

static bool theatre_running(const theatre *self) {
    return self->activity == THEATRE_IDLE && !self->paused && self->room.client_count;
}

/* ---- Telling the clients ---- */

static void theatre_announce(const theatre *self, client *member) {
    camber_buffer *out =
        client_message(member, "playback", member == self->asker ? &self->asked : NULL);
    camber_put_number(out, "tick", (double)room_tick(&self->room));
    camber_put_bool(out, "paused", self->paused);
    camber_put_number(out, "speed", self->speed);
    if (self->screen.trouble.status)
        camber_put_text(out, "trouble", self->screen.trouble.message);
    client_send(member);
}

static void theatre_greet(const room *host, camber_buffer *out) {
    const theatre *self = OWNER_OF(host, const theatre, room);
    const projector *source = host->plan.projector;
    camber_value about = camber_value_in(&source->about);
    size_t map = camber_open_map(out, "playback");
    camber_put_text(out, "run", source->run.id);
    camber_put_number(out, "from", (double)source->run.first_tick);
    camber_put_number(out, "to", (double)source->run.last_tick);
    camber_put_bool(out, "paused", self->paused);
    camber_put_number(out, "speed", self->speed);
    camber_put(out, "marks", camber_get(about, "marks"));
    camber_put(out, "gaps", camber_get(about, "gaps"));
    camber_close(out, map);
}

static void theatre_send(client *member) {
    const room *host = member->room;
    if (!audience_keeps_up(member))
        return;
    if (member->lobby_seen != host->roster && !member->needs_welcome) {
        camber_buffer *out = client_message(member, "lobby", NULL);
        camber_put_text(out, "phase", room_phase_name(host));
        welcome_write_players(member, out);
        client_send(member);
    }
    member->lobby_seen = host->roster;
    audience_send(member, NULL);
}

/* Sends the present tick to those who lack it: to `all`, or else to those whose rate asks for it.
 * Slow motion has every tick sent, for as long as that stays within the rate. */
static void theatre_publish(theatre *self, bool all) {
    double ticks_a_second = room_tick_rate(&self->room) * self->speed;
    audience_take_turns(&self->room);
    LIST_EACH (client, member, &self->room.clients)
        if (member->behind && peer_is_open(member->peer) &&
            (all || member->needs_welcome || ticks_a_second <= member->stream.rate ||
             stream_due(member->subscriber)))
            theatre_send(member);
}

static void theatre_tell_news(theatre *self) {
    LIST_EACH (client, member, &self->room.clients) {
        theatre_announce(self, member);
        member->behind = true;
        peer_resume(member->peer);
    }
    theatre_publish(self, true);
    self->screen.news = false;
    self->screen.trouble.status = CAMBER_OK;
    self->asker = NULL;
}

/* ---- Keeping time ---- */

static void theatre_on_timer(uv_timer_t *timer);

static void theatre_stop_at_end(theatre *self) {
    if (!screen_settle(&self->screen))
        return;
    self->screen.news |= !self->paused;
    self->paused = true;
    self->steps = 0;
}

/* Moves by a tick, or past what cannot be played. Returns false if it must wait for the disk. */
static bool theatre_move(theatre *self) {
    if (!screen_play_frame(&self->screen)) {
        if (!screen_has_next_reel(&self->screen))
            return false;
        theatre_publish(self, true); /* with the last events before a jump */
        screen_change_reel(&self->screen);
    }
    self->steps -= self->steps > 0;
    theatre_stop_at_end(self);
    return true;
}

static void theatre_carry_out_seek(theatre *self) {
    projector *source = self->room.plan.projector;
    if (source->busy)
        return;
    if (self->activity == THEATRE_TO_SEEK) {
        theatre_publish(self, true);
        projector_seek(source, self->target, self->room.world);
        self->activity = THEATRE_SEEKING;
    } else {
        screen_change_reel(&self->screen);
        self->activity = THEATRE_STEPPING;
    }
}

/* Returns false if it must wait for the disk. */
static bool theatre_catch_up(theatre *self) {
    double now_ns = (double)uv_hrtime();
    self->due_ns = real_max(self->due_ns, now_ns - TICK_CLOCK_MAX_DEBT_MS * MILLISECOND_NS);
    theatre_stop_at_end(self);
    while (self->steps || (theatre_running(self) && self->due_ns <= now_ns && !self->screen.news)) {
        if (step_meter_wait_ms(&self->room.meter))
            break;
        if (!theatre_move(self))
            return false;
        self->due_ns += theatre_period_ns(self);
        if (!loop_has_time(self->room.loop))
            break;
    }
    if (self->activity == THEATRE_STEPPING && !self->steps) {
        self->activity = THEATRE_IDLE;
        self->due_ns = now_ns + theatre_period_ns(self);
        self->screen.news = true;
    }
    return true;
}

/* Does whatever can be done now. The timer or the projector has it called again. */
static void theatre_advance(void *context) {
    theatre *self = context;
    if (self->activity == THEATRE_TO_SEEK || self->activity == THEATRE_SEEKING)
        theatre_carry_out_seek(self);
    if (self->activity == THEATRE_TO_SEEK || self->activity == THEATRE_SEEKING)
        return;
    bool fed = theatre_catch_up(self);
    if (self->activity == THEATRE_IDLE && self->screen.news)
        theatre_tell_news(self);
    else if (!self->screen.news)
        theatre_publish(self, false);
    double wait_ms = self->steps ? 0 : (self->due_ns - (double)uv_hrtime()) / MILLISECOND_NS;
    wait_ms = real_max(wait_ms, (double)step_meter_wait_ms(&self->room.meter));
    if (fed && (self->steps || theatre_running(self)))
        uv_timer_start(&self->room.timer, theatre_on_timer, (uint64_t)wait_ms + 1, 0);
}

static void theatre_on_timer(uv_timer_t *timer) {
    theatre_advance(OWNER_OF(timer, theatre, room.timer));
}

static double theatre_phase(const room *host) {
    const theatre *self = OWNER_OF(host, const theatre, room);
    double left = (self->due_ns - (double)uv_hrtime()) / theatre_period_ns(self);
    return theatre_running(self) ? real_clamp(1 - left, 0, 0.999) : 0;
}

/* ---- Requests ---- */

typedef struct control_request {
    field_flag paused;
    double speed;
    int64_t seek, step;
} control_request;

static const field control_rows[] = {
    FIELD(BOOL, control_request, paused, "paused"),
    FIELD(NUMBER, control_request, speed, "speed", .min = THEATRE_MIN_SPEED,
          .max = THEATRE_MAX_SPEED),
    REQUEST_TICK(control_request, seek, "seek", .preset = -1),
    FIELD(INTEGER, control_request, step, "step", FIELD_RANGE(THEATRE_MAX_STEP))};

static bool theatre_on_control(client *sender, camber_value message, refusal *why) {
    static const field_table table = REQUEST_TABLE(control_request, control_rows);
    theatre *self = theatre_of(sender->room);
    const run_info *run = &self->room.plan.projector->run;
    control_request asked;
    if (!request_read(&table, message, &asked, why))
        return false;
    uint64_t from = asked.seek < 0 ? room_tick(&self->room) : (uint64_t)asked.seek;
    if (from < run->first_tick || from > run->last_tick)
        return refuse(why, REFUSAL_INVALID,
                      "seek: the run has ticks %" PRIu64 " to %" PRIu64 ", got %" PRIu64,
                      run->first_tick, run->last_tick, from);
    self->paused = camber_get(message, "paused").at ? asked.paused : self->paused || asked.step;
    self->speed = asked.speed > 0 ? asked.speed : self->speed;
    self->steps = asked.step > 0 ? (uint32_t)asked.step : 0;
    self->target =
        (uint64_t)real_max((double)from + real_min((double)asked.step, 0), (double)run->first_tick);
    self->activity = asked.seek >= 0 || asked.step < 0 ? THEATRE_TO_SEEK : THEATRE_STEPPING;
    self->asker = sender;
    self->asked = sender->asked;
    theatre_advance(self);
    return true;
}

static bool theatre_on_takeover(client *sender, camber_value message, refusal *why) {
    return takeover_begin(sender, sender->room->plan.projector->run.id, message, why);
}

static bool theatre_on_change(client *sender, camber_value message, refusal *why) {
    (void)sender;
    return refuse(why, REFUSAL_NOT_NOW, "%s: a recording cannot be changed; `takeover` drives on",
                  camber_text(camber_get(message, "type")));
}

static bool theatre_makes_wait(const client *sender) {
    return theatre_of(sender->room)->activity != THEATRE_IDLE;
}

/* ---- The room's life ---- */

static bool theatre_admit(client *guest, refusal *why) {
    guest->role = ROLE_SPECTATOR;
    return guest->maker || guest->wish.may_read_runs ||
           refuse(why, REFUSAL_FORBIDDEN,
                  "another's playback room is for a token with \"runs\": true");
}

static void theatre_changed(room *host, client *newcomer) {
    theatre *self = theatre_of(host);
    if (self->asker && self->asker->room != host)
        self->asker = NULL;
    if (newcomer && host->client_count == 1)
        self->due_ns = (double)uv_hrtime() + theatre_period_ns(self);
    if (newcomer) {
        theatre_send(newcomer);
    } else if (!host->client_count && host->plan.permanent && self->screen.reel.last &&
               self->activity == THEATRE_IDLE) { /* it starts again for whoever comes next */
        self->activity = THEATRE_TO_SEEK;
        self->target = host->plan.projector->run.first_tick;
        self->paused = false;
    }
    theatre_advance(self);
}

/* For those who were too slow to be sent the tick that the room stands at. */
static void theatre_chore(room *host) {
    theatre *self = theatre_of(host);
    if (!self->screen.news && !theatre_running(self))
        theatre_publish(self, true);
}

static void theatre_open(room *host) {
    theatre *self = theatre_of(host);
    projector *source = host->plan.projector;
    source->lane = service_lane_of(host->service, host->loop);
    source->ready = theatre_advance;
    source->context = self;
    self->speed = 1;
    self->screen.room = host;
    screen_change_reel(&self->screen);
}

static void theatre_close(room *host) {
    reel_free(&theatre_of(host)->screen.reel);
    projector_abandon(host->plan.projector);
}

camber_world *theatre_plan(projector *source, room_plan *plan) {
    camber_world *world = source->reel.opening;
    source->reel.opening = NULL;
    plan->clock = &theatre_clock;
    plan->projector = source;
    plan->seats = source->run.seats;
    plan->bots = 0;
    plan->record = false;
    room_plan_name_scene(plan, source->run.scene);
    return world;
}

static const client_request theatre_requests[] = {
    {"playback", NEEDS_ROOM, theatre_on_control}, {"takeover", NEEDS_ROOM, theatre_on_takeover},
    {"command", NEEDS_ROOM, theatre_on_change},   {"kick", NEEDS_ROOM, theatre_on_change},
    {"mark", NEEDS_ROOM, theatre_on_change},      {0}};

const room_clock theatre_clock = {.name = "playback",
                                  .size = sizeof(theatre),
                                  .rooms_metric = METRIC_PLAYBACK_ROOMS,
                                  .max_message = MAX_REALTIME_MESSAGE_BYTES,
                                  .backlog_bytes = STREAM_BACKLOG_BYTES,
                                  .metered = true,
                                  .requests = theatre_requests,
                                  .open = theatre_open,
                                  .close = theatre_close,
                                  .changed = theatre_changed,
                                  .admit = theatre_admit,
                                  .greet = theatre_greet,
                                  .chore = theatre_chore,
                                  .makes_wait = theatre_makes_wait,
                                  .phase = theatre_phase};
