#include "server/playback/playback_room.h"

#include "server/message/follow.h"
#include "server/playback/playback_cursor.h"
#include "server/playback/takeover.h"
#include "server/room/realtime/tick_clock.h"
#include "server/room/send/broadcast.h"
#include "server/room/send/roster.h"

#include <inttypes.h>

enum { PLAYBACK_ROOM_MAX_STEP = 10000, PLAYBACK_ROOM_MAX_SPEED = 64 };

#define PLAYBACK_ROOM_MIN_SPEED 0.01
#define MILLISECOND_NS 1e6

typedef struct playback_room {
    room room;
    playback_cursor cursor;
    bool paused;
    double speed;
    double due_ns; /* of the next tick */

    /* The request that is being carried out. */
    enum {
        PLAYBACK_ROOM_IDLE,
        PLAYBACK_ROOM_TO_SEEK,
        PLAYBACK_ROOM_SEEKING,
        PLAYBACK_ROOM_STEPPING
    } activity;
    uint64_t target;
    uint32_t steps;
    client *asker; /* NULL once it has left */
    request_id asked;
} playback_room;

static playback_room *playback_room_of(room *host) {
    return OWNER_OF(host, playback_room, room);
}

static double playback_room_period_ns(const playback_room *self) {
    return 1e9 / (room_tick_rate(&self->room) * self->speed);
}

static bool playback_room_running(const playback_room *self) {
    return self->activity == PLAYBACK_ROOM_IDLE && !self->paused && self->room.client_count;
}

/* ---- Telling the clients ---- */

static void playback_room_announce(const playback_room *self, client *member) {
    camber_buffer *out =
        client_message(member, "playback", member == self->asker ? &self->asked : NULL);
    camber_put_number(out, "tick", (double)room_tick(&self->room));
    camber_put_bool(out, "paused", self->paused);
    camber_put_number(out, "speed", self->speed);
    if (self->cursor.trouble.status)
        camber_put_text(out, "trouble", self->cursor.trouble.message);
    client_send(member);
}

static void playback_room_greet(const room *host, camber_buffer *out) {
    const playback_room *self = OWNER_OF(host, const playback_room, room);
    const read_ahead *source = host->plan.read_ahead;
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

static void playback_room_send(client *member) {
    const room *host = member->room;
    if (!broadcast_keeps_up(member))
        return;
    if (member->lobby_seen != host->roster && !member->needs_welcome) {
        camber_buffer *out = client_message(member, "lobby", NULL);
        camber_put_text(out, "phase", room_phase_name(host));
        roster_write_players(member->room, roster_reader_of(member), out);
        client_send(member);
    }
    member->lobby_seen = host->roster;
    broadcast_send(member, NULL);
}

/* Sends the present tick to those who lack it: to `all`, or else to those whose rate asks for it.
 * Slow motion has every tick sent, for as long as that stays within the rate. */
static void playback_room_publish(playback_room *self, bool all) {
    double ticks_a_second = room_tick_rate(&self->room) * self->speed;
    broadcast_take_turns(&self->room);
    LIST_EACH (client, member, &self->room.clients)
        if (member->behind && peer_is_open(member->peer) &&
            (all || member->needs_welcome || ticks_a_second <= member->stream.rate ||
             stream_due(member->subscriber)))
            playback_room_send(member);
}

static void playback_room_tell_news(playback_room *self) {
    LIST_EACH (client, member, &self->room.clients) {
        playback_room_announce(self, member);
        member->behind = true;
        peer_resume(member->peer);
    }
    playback_room_publish(self, true);
    self->cursor.news = false;
    self->cursor.trouble.status = CAMBER_OK;
    self->asker = NULL;
}

/* ---- Keeping time ---- */

static void playback_room_on_timer(uv_timer_t *timer);

static void playback_room_stop_at_end(playback_room *self) {
    if (!playback_cursor_settle(&self->cursor))
        return;
    self->cursor.news |= !self->paused;
    self->paused = true;
    self->steps = 0;
}

/* Moves by a tick, or past what cannot be played. Returns false if it must wait for the disk. */
static bool playback_room_move(playback_room *self) {
    if (!playback_cursor_play_frame(&self->cursor)) {
        if (!playback_cursor_has_next_block(&self->cursor))
            return false;
        playback_room_publish(self, true); /* with the last events before a jump */
        playback_cursor_next_block(&self->cursor);
    }
    self->steps -= self->steps > 0;
    playback_room_stop_at_end(self);
    return true;
}

static void playback_room_carry_out_seek(playback_room *self) {
    read_ahead *source = self->room.plan.read_ahead;
    if (source->busy)
        return;
    if (self->activity == PLAYBACK_ROOM_TO_SEEK) {
        playback_room_publish(self, true);
        read_ahead_seek(source, self->target, self->room.world);
        self->activity = PLAYBACK_ROOM_SEEKING;
    } else {
        playback_cursor_next_block(&self->cursor);
        self->activity = PLAYBACK_ROOM_STEPPING;
    }
}

/* Returns false if it must wait for the disk. */
static bool playback_room_catch_up(playback_room *self) {
    double now_ns = (double)uv_hrtime();
    self->due_ns = real_max(self->due_ns, now_ns - TICK_CLOCK_MAX_DEBT_MS * MILLISECOND_NS);
    playback_room_stop_at_end(self);
    while (self->steps ||
           (playback_room_running(self) && self->due_ns <= now_ns && !self->cursor.news)) {
        if (step_meter_wait_ms(&self->room.meter))
            break;
        if (!playback_room_move(self))
            return false;
        self->due_ns += playback_room_period_ns(self);
        if (!loop_has_time(self->room.loop))
            break;
    }
    if (self->activity == PLAYBACK_ROOM_STEPPING && !self->steps) {
        self->activity = PLAYBACK_ROOM_IDLE;
        self->due_ns = now_ns + playback_room_period_ns(self);
        self->cursor.news = true;
    }
    return true;
}

/* Does whatever can be done now. The timer or the read_ahead has it called again. */
static void playback_room_advance(void *context) {
    playback_room *self = context;
    if (self->activity == PLAYBACK_ROOM_TO_SEEK || self->activity == PLAYBACK_ROOM_SEEKING)
        playback_room_carry_out_seek(self);
    if (self->activity == PLAYBACK_ROOM_TO_SEEK || self->activity == PLAYBACK_ROOM_SEEKING)
        return;
    bool fed = playback_room_catch_up(self);
    if (self->activity == PLAYBACK_ROOM_IDLE && self->cursor.news)
        playback_room_tell_news(self);
    else if (!self->cursor.news)
        playback_room_publish(self, false);
    double wait_ms = self->steps ? 0 : (self->due_ns - (double)uv_hrtime()) / MILLISECOND_NS;
    wait_ms = real_max(wait_ms, (double)step_meter_wait_ms(&self->room.meter));
    if (fed && (self->steps || playback_room_running(self)))
        uv_timer_start(&self->room.timer, playback_room_on_timer, (uint64_t)wait_ms + 1, 0);
}

static void playback_room_on_timer(uv_timer_t *timer) {
    playback_room_advance(OWNER_OF(timer, playback_room, room.timer));
}

static double playback_room_phase(const room *host) {
    const playback_room *self = OWNER_OF(host, const playback_room, room);
    double left = (self->due_ns - (double)uv_hrtime()) / playback_room_period_ns(self);
    return playback_room_running(self) ? real_clamp(1 - left, 0, 0.999) : 0;
}

/* ---- Requests ---- */

typedef struct control_request {
    field_flag paused;
    double speed;
    int64_t seek, step;
} control_request;

static const field control_rows[] = {
    FIELD(BOOL, control_request, paused, "paused"),
    FIELD(NUMBER, control_request, speed, "speed", .min = PLAYBACK_ROOM_MIN_SPEED,
          .max = PLAYBACK_ROOM_MAX_SPEED),
    REQUEST_TICK(control_request, seek, "seek", .preset = -1),
    FIELD(INTEGER, control_request, step, "step", FIELD_RANGE(PLAYBACK_ROOM_MAX_STEP))};

static bool playback_room_on_control(client *sender, camber_value message, refusal *why) {
    static const field_table table = REQUEST_TABLE(control_request, control_rows);
    playback_room *self = playback_room_of(sender->room);
    const run_info *run = &self->room.plan.read_ahead->run;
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
    self->activity =
        asked.seek >= 0 || asked.step < 0 ? PLAYBACK_ROOM_TO_SEEK : PLAYBACK_ROOM_STEPPING;
    self->asker = sender;
    self->asked = sender->asked;
    playback_room_advance(self);
    return true;
}

/* While it stands still, no tick would bring the new car's slabs and surroundings. */
static bool playback_room_on_follow(client *sender, camber_value message, refusal *why) {
    playback_room *self = playback_room_of(sender->room);
    if (!follow_handle(sender, message, why))
        return false;
    sender->behind = true;
    if (self->paused)
        playback_room_publish(self, true);
    return true;
}

static bool playback_room_on_takeover(client *sender, camber_value message, refusal *why) {
    return takeover_begin(sender, sender->room->plan.read_ahead->run.id, message, why);
}

static bool playback_room_on_change(client *sender, camber_value message, refusal *why) {
    (void)sender;
    return refuse(why, REFUSAL_NOT_NOW, "%s: a recording cannot be changed; `takeover` drives on",
                  camber_text(camber_get(message, "type")));
}

static bool playback_room_makes_wait(const client *sender) {
    return playback_room_of(sender->room)->activity != PLAYBACK_ROOM_IDLE;
}

/* ---- The room's life ---- */

static bool playback_room_admit(client *guest, refusal *why) {
    guest->role = ROLE_SPECTATOR;
    return guest->maker || guest->wish.may_read_runs ||
           refuse(why, REFUSAL_FORBIDDEN,
                  "another's playback room is for a token with \"runs\": true");
}

static void playback_room_changed(room *host, client *newcomer) {
    playback_room *self = playback_room_of(host);
    if (self->asker && self->asker->room != host)
        self->asker = NULL;
    if (newcomer && host->client_count == 1)
        self->due_ns = (double)uv_hrtime() + playback_room_period_ns(self);
    if (newcomer) {
        playback_room_send(newcomer);
    } else if (!host->client_count && host->plan.permanent && self->cursor.block.last &&
               self->activity == PLAYBACK_ROOM_IDLE) { /* it starts again for whoever comes next */
        self->activity = PLAYBACK_ROOM_TO_SEEK;
        self->target = host->plan.read_ahead->run.first_tick;
        self->paused = false;
    }
    playback_room_advance(self);
}

/* For those who were too slow to be sent the tick that the room stands at. */
static void playback_room_chore(room *host) {
    playback_room *self = playback_room_of(host);
    if (!self->cursor.news && !playback_room_running(self))
        playback_room_publish(self, true);
}

static void playback_room_open(room *host) {
    playback_room *self = playback_room_of(host);
    read_ahead *source = host->plan.read_ahead;
    source->lane = service_lane_of(host->service, host->loop);
    source->ready = playback_room_advance;
    source->context = self;
    self->speed = 1;
    self->cursor.room = host;
    playback_cursor_next_block(&self->cursor);
}

static void playback_room_close(room *host) {
    frame_block_free(&playback_room_of(host)->cursor.block);
    read_ahead_abandon(host->plan.read_ahead);
}

camber_world *playback_room_plan(read_ahead *source, room_plan *plan) {
    camber_world *world = source->block.opening;
    source->block.opening = NULL;
    plan->clock = &playback_room_clock;
    plan->read_ahead = source;
    plan->seats = source->run.seats;
    plan->terms = (room_terms){0};
    plan->record = false;
    room_plan_name_scene(plan, source->run.scene);
    return world;
}

static const client_request playback_room_requests[] = {
    {"playback", NEEDS_ROOM, playback_room_on_control},
    {"follow", NEEDS_ROOM, playback_room_on_follow},
    {"takeover", NEEDS_ROOM, playback_room_on_takeover},
    {"command", NEEDS_ROOM, playback_room_on_change},
    {"mark", NEEDS_ROOM, playback_room_on_change},
    {"note", NEEDS_ROOM, playback_room_on_change},
    {0}};

const room_clock playback_room_clock = {.name = "playback",
                                        .size = sizeof(playback_room),
                                        .rooms_metric = METRIC_PLAYBACK_ROOMS,
                                        .max_message = MAX_REALTIME_MESSAGE_BYTES,
                                        .backlog_bytes = STREAM_BACKLOG_BYTES,
                                        .metered = true,
                                        .requests = playback_room_requests,
                                        .open = playback_room_open,
                                        .close = playback_room_close,
                                        .changed = playback_room_changed,
                                        .admit = playback_room_admit,
                                        .greet = playback_room_greet,
                                        .chore = playback_room_chore,
                                        .makes_wait = playback_room_makes_wait,
                                        .phase = playback_room_phase};
