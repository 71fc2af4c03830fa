#include "server/room/realtime/lobby.h"

#include "server/message/put.h"
#include "server/report/log.h"
#include "server/room/send/welcome.h"

typedef struct lobby_count {
    uint32_t cars, bots, drivers, ready;
} lobby_count;

static lobby_count lobby_count_seats(const room *host) {
    lobby_count count = {0};
    for (const seat *each = host->seats; each < host->seats + host->plan.seats; each++) {
        count.cars += each->holder != SEAT_FREE;
        count.bots += each->holder == SEAT_BOT;
        count.drivers += each->holder == SEAT_DRIVER;
        count.ready += each->holder == SEAT_DRIVER && each->ready;
    }
    return count;
}

static void lobby_start_waiting(lobby *self, room *host) {
    if (self->deadline_tick)
        return;
    self->deadline_tick =
        room_tick(host) + 1 + (uint64_t)(host->plan.lobby_seconds * room_tick_rate(host));
    host->roster++;
}

/* Whether the drivers have all agreed, or have had their time to. */
static bool lobby_decided(const lobby *self, const room *host) {
    lobby_count count = lobby_count_seats(host);
    return (count.drivers && count.ready == count.drivers) ||
           (self->deadline_tick && room_tick(host) >= self->deadline_tick);
}

static void lobby_command(room *host, const char *name) {
    uint8_t bytes[64];
    camber_buffer command = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    camber_error error;
    size_t map = camber_open_map(&command, NULL);
    camber_put_text(&command, "command", name);
    camber_close(&command, map);
    if (!camber_frame_add(&host->frame, camber_value_in(&command), &error))
        log_error("room %s: %s: %s", host->plan.name, name, error.message);
}

void lobby_open(lobby *self, room *host) {
    self->racing = camber_scene_about(camber_world_scene(host->world)).has_race;
    self->phase = CAMBER_RACE_WAITING;
    self->deadline_tick = 0;
    self->restart = self->had_people = false;
    results_open(&self->results, host);
    if (self->racing && !room_tick(host) && lobby_count_seats(host).bots < host->plan.seats)
        lobby_command(host, "race.wait");
}

void lobby_free(lobby *self) {
    for (size_t i = 0; i < COUNT_OF(self->news); i++)
        camber_buffer_free(&self->news[i]);
}

static void lobby_vote(client *driver, bool ready) {
    seat *own = &driver->room->seats[driver->seat];
    driver->room->roster += own->ready != ready;
    own->ready = ready;
}

void lobby_admit(lobby *self, room *host, client *newcomer) {
    if (!self->racing || newcomer->seat == CLIENT_NO_SEAT || newcomer->returning)
        return;
    if (self->phase == CAMBER_RACE_OVER) {
        lobby_vote(newcomer, true);
        lobby_start_waiting(self, host);
    } else if (self->phase != CAMBER_RACE_WAITING &&
               (lobby_count_seats(host).cars == 1 ||
                scoreboard_outcome_of(host->scoreboard) > SCOREBOARD_RACING)) {
        self->restart = true; /* everyone who began this race has left it */
    }
}

void lobby_set_ready(lobby *self, client *driver, bool ready) {
    seat *own = &driver->room->seats[driver->seat];
    if (self->racing && self->phase == CAMBER_RACE_WAITING)
        lobby_vote(driver, ready);
    else if (self->phase == CAMBER_RACE_OVER && own->ready) /* it has asked for the rematch */
        own->ready_next = ready;
}

bool lobby_ask_rematch(lobby *self, client *sender, refusal *why) {
    if (sender->seat == CLIENT_NO_SEAT) {
        self->restart |= client_directs(sender);
        return client_directs(sender) ||
               refuse(why, REFUSAL_FORBIDDEN, "rematch: is for drivers and directors");
    }
    if (!self->racing || self->phase != CAMBER_RACE_OVER)
        return refuse(why, REFUSAL_NOT_NOW, "rematch: a driver may ask once a race is over");
    lobby_vote(sender, true);
    lobby_start_waiting(self, sender->room);
    return true;
}

bool lobby_wants_rematch(const lobby *self, const room *host) {
    bool results_wait = self->phase == CAMBER_RACE_OVER && host->owes_results;
    return !host->service->draining && !results_wait &&
           (self->restart || (self->phase == CAMBER_RACE_OVER && lobby_decided(self, host)));
}

void lobby_before_step(lobby *self, room *host) {
    if (!self->racing || self->phase != CAMBER_RACE_WAITING)
        return;
    if (lobby_count_seats(host).drivers)
        lobby_start_waiting(self, host);
    else
        self->deadline_tick = 0;
    if (lobby_decided(self, host) && !host->service->draining)
        lobby_command(host, "race.start");
}

static void lobby_pack_news(const lobby *self, const client *member, camber_buffer *packed) {
    const room *host = member->room;
    double ticks_left = real_max((double)self->deadline_tick - (double)room_tick(host), 0);
    camber_buffer *out = &host->loop->reply;
    camber_buffer_clear(out);
    size_t map = camber_open_map(out, NULL);
    camber_put_text(out, "type", "lobby");
    camber_put_text(out, "phase", room_phase_name(host));
    put_number_or_null(out, "startsIn", self->deadline_tick, ticks_left / room_tick_rate(host));
    welcome_write_players(member, out);
    camber_close(out, map);
    camber_buffer_clear(packed);
    pack_write(camber_value_in(out), packed);
    packed->failed |= out->failed;
}

static lobby_view lobby_view_of(const client *member) {
    const room *host = member->room;
    if (client_sees_accounts(member))
        return LOBBY_ALL_ACCOUNTS;
    for (uint32_t i = 0; member->who.account[0] && i < host->plan.seats; i++)
        if (strcmp(host->seats[i].who.account, member->who.account) == 0)
            return LOBBY_OWN_ACCOUNT;
    return LOBBY_NO_ACCOUNT;
}

static void lobby_send_news(lobby *self, client *member) {
    lobby_view view = lobby_view_of(member);
    if (view == LOBBY_OWN_ACCOUNT || !self->news[view].size)
        lobby_pack_news(self, member, &self->news[view]);
    client_send_packed(member, &self->news[view]);
}

/* It ends as it would if the room closed, so that a spectator changes no result. */
static void lobby_end_if_deserted(lobby *self, room *host) {
    lobby_count count = lobby_count_seats(host);
    if (count.cars > count.bots || self->phase == CAMBER_RACE_WAITING)
        self->had_people = count.cars > count.bots;
    else if (self->had_people && scoreboard_outcome_of(host->scoreboard) == SCOREBOARD_RACING)
        room_end_race(host, SCOREBOARD_ABANDONED);
}

void lobby_after_step(lobby *self, room *host) {
    camber_race race;
    for (size_t i = 0; i < COUNT_OF(self->news); i++)
        camber_buffer_clear(&self->news[i]);
    if (!self->racing)
        return;
    lobby_end_if_deserted(self, host);
    results_follow(&self->results, host);
    if (!camber_world_race(host->world, &race) || race.phase == self->phase)
        return;
    self->phase = race.phase;
    self->deadline_tick = 0;
    if (race.phase == CAMBER_RACE_OVER || race.phase == CAMBER_RACE_WAITING)
        for (uint32_t i = 0; i < host->plan.seats; i++)
            host->seats[i].ready = false;
    host->roster++;
    room_relist(host);
}

bool lobby_has_results_for(const lobby *self, const client *member) {
    return results_are_due(&self->results, member);
}

void lobby_inform(lobby *self, client *member) {
    if (member->lobby_seen != member->room->roster)
        lobby_send_news(self, member);
    member->lobby_seen = member->room->roster;
    results_send(&self->results, member);
}
