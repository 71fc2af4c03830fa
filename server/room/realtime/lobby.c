#include "server/room/realtime/lobby.h"

#include "server/message/put.h"
#include "server/report/log.h"

enum { LOBBY_RESTARTS_A_SECOND = 2 };

typedef struct lobby_count {
    uint32_t cars, people, drivers, ready; /* drivers are the people who are connected */
} lobby_count;

static lobby_count lobby_count_seats(const room *host) {
    lobby_count count = {0};
    for (const seat *each = host->seats; each < host->seats + host->plan.seats; each++) {
        count.cars += each->holder != SEAT_FREE;
        count.people += seat_is_a_persons(each);
        count.drivers += each->holder == SEAT_DRIVER;
        count.ready += each->holder == SEAT_DRIVER && each->ready;
    }
    return count;
}

static void lobby_start_waiting(lobby *self, room *host) {
    double seconds = host->plan.terms.lobby_seconds;
    if (self->deadline_tick || isinf(seconds))
        return;
    self->deadline_tick = room_tick(host) + 1 + (uint64_t)(seconds * room_tick_rate(host));
    host->roster++;
}

static void lobby_stop_waiting(lobby *self, room *host) {
    host->roster += self->deadline_tick != 0;
    self->deadline_tick = 0;
}

static bool lobby_all_agree(lobby_count count) {
    return count.drivers && count.ready == count.drivers;
}

static bool lobby_time_is_up(const lobby *self, const room *host) {
    return self->deadline_tick && room_tick(host) >= self->deadline_tick;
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
    const room_terms *terms = &host->plan.terms;
    self->racing = camber_scene_about(camber_world_scene(host->world)).has_race;
    self->phase = CAMBER_RACE_WAITING;
    self->deadline_tick = 0;
    self->started = self->again && terms->min_drivers == 1 && terms->start != START_BY_HOST;
    self->restart = self->again = self->had_people = false;
    results_open(&self->results, host);
    if (self->racing && !room_tick(host) && terms->bots < host->plan.seats)
        lobby_command(host, "race.wait");
}

bool lobby_is_mid_race(const lobby *self, const room *host) {
    return self->racing && self->phase != CAMBER_RACE_WAITING && self->phase != CAMBER_RACE_OVER &&
           scoreboard_outcome_of(host->scoreboard) <= SCOREBOARD_RACING;
}

void lobby_review(lobby *self, room *host) {
    bool had_begun = self->deadline_tick || lobby_count_seats(host).ready;
    self->deadline_tick = 0;
    if (self->phase == CAMBER_RACE_OVER && had_begun && host->plan.terms.rematch)
        lobby_start_waiting(self, host);
    host->roster++;
}

/* ---- What people ask for ---- */

static void lobby_vote(client *driver, bool ready) {
    seat *own = &driver->room->seats[driver->seat];
    driver->room->roster += own->ready != ready;
    own->ready = ready;
}

void lobby_admit(lobby *self, room *host, client *newcomer) {
    if (!self->racing || newcomer->seat == CLIENT_NO_SEAT || newcomer->returning)
        return;
    scoreboard_outcome outcome = scoreboard_outcome_of(host->scoreboard);
    if (self->phase == CAMBER_RACE_WAITING) {
        lobby_vote(newcomer, newcomer->wish.search.ready);
    } else if (!host->plan.terms.rematch && outcome != SCOREBOARD_WAITING) {
        return;
    } else if (self->phase == CAMBER_RACE_OVER) {
        lobby_vote(newcomer, true);
        lobby_start_waiting(self, host);
    } else if (lobby_count_seats(host).cars == 1 || outcome > SCOREBOARD_RACING) {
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

static bool lobby_check_rematch(const room *host, const char *request, refusal *why) {
    return host->plan.terms.rematch ||
           refuse(why, REFUSAL_FORBIDDEN, "%s: in this room only a director begins another race",
                  request);
}

bool lobby_ask_rematch(lobby *self, client *sender, refusal *why) {
    if (sender->seat == CLIENT_NO_SEAT) {
        self->restart |= client_directs(sender);
        return client_directs(sender) ||
               refuse(why, REFUSAL_FORBIDDEN, "rematch: is for drivers and directors");
    }
    if (!lobby_check_rematch(sender->room, "rematch", why))
        return false;
    if (!self->racing || self->phase != CAMBER_RACE_OVER)
        return refuse(why, REFUSAL_NOT_NOW, "rematch: a driver may ask once a race is over");
    lobby_vote(sender, true);
    lobby_start_waiting(self, sender->room);
    return true;
}

bool lobby_ask_restart(lobby *self, const client *driver, refusal *why) {
    if (!lobby_check_rematch(driver->room, "restart", why))
        return false;
    if (!self->racing || self->phase == CAMBER_RACE_WAITING)
        return refuse(why, REFUSAL_NOT_NOW, "restart: no race has begun");
    if (lobby_count_seats(driver->room).people > 1)
        return refuse(why, REFUSAL_NOT_NOW, "restart: is for a driver who is alone; try `rematch`");
    return self->again = true;
}

bool lobby_ask_start(lobby *self, const room *host, bool by_director, refusal *why) {
    lobby_count count = lobby_count_seats(host);
    if (!self->racing || self->phase != CAMBER_RACE_WAITING || host->changing)
        return refuse(why, REFUSAL_NOT_NOW, "start: no race waits in this room");
    if (!count.cars)
        return refuse(why, REFUSAL_NOT_NOW, "start: nobody has a seat");
    if (!by_director && count.drivers < host->plan.terms.min_drivers)
        return refuse(why, REFUSAL_NOT_NOW, "start: the race needs %u drivers, and has %u",
                      (unsigned)host->plan.terms.min_drivers, count.drivers);
    return self->started = true;
}

/* ---- Each tick ---- */

/* Each run costs a world and a recording, so a key that is held down must not make one a tick. */
static bool lobby_may_begin_again(lobby *self, const room *host) {
    self->again = self->again && lobby_count_seats(host).people == 1;
    return self->again && room_tick(host) >= room_tick_rate(host) / LOBBY_RESTARTS_A_SECOND;
}

bool lobby_wants_rematch(lobby *self, const room *host) {
    bool over = self->phase == CAMBER_RACE_OVER;
    if (host->service->draining || host->changing || (over && host->owes_results))
        return false;
    return self->restart || lobby_may_begin_again(self, host) ||
           (over && host->plan.terms.rematch &&
            (lobby_all_agree(lobby_count_seats(host)) || lobby_time_is_up(self, host)));
}

void lobby_before_step(lobby *self, room *host) {
    const room_terms *terms = &host->plan.terms;
    if (!self->racing || self->phase != CAMBER_RACE_WAITING || host->changing)
        return;
    lobby_count count = lobby_count_seats(host);
    bool may_start = count.drivers >= terms->min_drivers && terms->start != START_BY_HOST;
    bool gathered =
        terms->start != START_WHEN_FULL || count.people + terms->bots >= host->plan.seats;
    if (may_start)
        lobby_start_waiting(self, host);
    else
        lobby_stop_waiting(self, host);
    bool decided =
        (may_start && gathered && lobby_all_agree(count)) || lobby_time_is_up(self, host);
    if ((self->started || decided) && !host->service->draining)
        lobby_command(host, "race.start");
}

/* It ends as it would if the room closed, so that a spectator changes no result. */
static void lobby_end_if_deserted(lobby *self, room *host) {
    lobby_count count = lobby_count_seats(host);
    if (count.people || self->phase == CAMBER_RACE_WAITING)
        self->had_people = count.people;
    else if (self->had_people && scoreboard_outcome_of(host->scoreboard) == SCOREBOARD_RACING)
        room_end_race(host, SCOREBOARD_ABANDONED);
}

void lobby_after_step(lobby *self, room *host) {
    camber_race race;
    if (!self->racing)
        return;
    if (host->service->drained_ms && !self->knows_of_drain) {
        self->knows_of_drain = true;
        host->roster++;
    }
    lobby_end_if_deserted(self, host);
    results_follow(&self->results, host);
    if (!camber_world_race(host->world, &race) || race.phase == self->phase)
        return;
    self->phase = race.phase;
    self->deadline_tick = 0;
    self->started = false;
    host->has_raced |= race.phase != CAMBER_RACE_WAITING;
    if (race.phase == CAMBER_RACE_OVER || race.phase == CAMBER_RACE_WAITING)
        for (uint32_t i = 0; i < host->plan.seats; i++)
            host->seats[i].ready = false;
    host->roster++;
    room_relist(host);
}

void lobby_write(const lobby *self, const room *host, camber_buffer *out) {
    double ticks_left = real_max((double)self->deadline_tick - (double)room_tick(host), 0);
    camber_put_text(out, "phase", room_phase_name(host));
    put_number_or_null(out, "startsIn", self->deadline_tick, ticks_left / room_tick_rate(host));
    if (self->knows_of_drain) {
        double ms_left = (double)host->service->drained_ms - (double)loop_now_ms(host->loop);
        camber_put_number(out, "stopsIn", real_max(ms_left, 0) / 1000);
    }
    terms_write(&host->plan.terms, out);
}
