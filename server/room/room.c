#include "server/room/room.h"

#include "core/run/last_step.h"
#include "server/report/log.h"
#include "server/room/bot_names.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

void room_plan_name_scene(room_plan *plan, const char *name) {
    snprintf(plan->scene_name, sizeof plan->scene_name, "%s", name);
    text_make_printable(plan->scene_name);
}

void room_plan_fit_seats(room_plan *plan, const camber_scene *scene, uint32_t least) {
    uint32_t own = camber_scene_about(scene).seats;
    if (plan->seats || (!own && !plan->terms.bots)) /* the second has none to make more from */
        return;
    double needed = plan->terms.bots + real_max((double)plan->terms.min_drivers, 1);
    plan->seats = (uint32_t)real_min(real_max(real_max(own, least), needed), CAMBER_MAX_SEATS);
}

camber_world *room_plan_world(const room_plan *plan, camber_scene *scene, camber_error *error) {
    bool taken[CAMBER_MAX_SEATS];
    if (plan->terms.bots > plan->seats) {
        error_set(error, CAMBER_INVALID, "%u bots need as many seats, got %u", plan->terms.bots,
                  plan->seats);
        return NULL;
    }
    if (!plan->seats && camber_scene_about(scene).seats) {
        error_set(error, CAMBER_INVALID, "the room was made with no seats, but the scene has %u",
                  camber_scene_about(scene).seats);
        return NULL;
    }
    for (uint32_t i = 0; i < CAMBER_MAX_SEATS; i++)
        taken[i] = plan->clock->opens_full || i >= plan->seats - plan->terms.bots;
    camber_world_options options = {
        .seed = plan->seed, .seats = plan->seats, .taken = taken, .rules = plan->rules};
    return camber_world_create(scene, &options, error);
}

const char *room_phase_name(const room *self) {
    static const char *const names[] = {"waiting", "countdown", "running", "over"};
    camber_race race;
    if (!camber_world_race(self->world, &race))
        return "open";
    /* A realtime race is told to wait by its first frame. */
    return names[room_tick(self) || self->plan.clock->opens_full ? race.phase
                                                                 : CAMBER_RACE_WAITING];
}

static bool room_race_is_on(const room *self) {
    camber_race race;
    if (self->owes_results)
        return true;
    return !self->plan.clock->opens_full && room_tick(self) &&
           camber_world_race(self->world, &race) &&
           (race.phase == CAMBER_RACE_COUNTDOWN || race.phase == CAMBER_RACE_RUNNING);
}

uint32_t room_vacancies(const room *self) {
    uint32_t held = self->plan.terms.bots;
    if (!self->plan.queue[0] || self->has_raced || self->closed)
        return 0;
    for (const seat *each = self->seats; each < self->seats + self->plan.seats; each++)
        held += seat_is_a_persons(each);
    return held < self->plan.seats ? self->plan.seats - held : 0;
}

void room_relist(room *self) {
    listing_status status = {.scene = camber_world_scene(self->world),
                             .seed = camber_world_seed(self->world),
                             .board = self->board,
                             .phase = room_phase_name(self),
                             .spectators = self->client_count,
                             .vacancies = room_vacancies(self),
                             .promises_kept = self->promises_kept,
                             .listed = self->plan.listed};
    memcpy(status.scene_name, self->plan.scene_name, sizeof status.scene_name);
    snprintf(status.run, sizeof status.run, "%s", recording_id(self->recording));
    for (const seat *each = self->seats; each < self->seats + self->plan.seats; each++) {
        status.bots += each->holder == SEAT_BOT;
        status.drivers += seat_is_a_persons(each);
        status.spectators -= each->holder == SEAT_DRIVER;
    }
    status.racing = status.drivers && room_race_is_on(self);
    self->listing.tick = room_tick(self);
    directory_update(&self->service->rooms, &self->listing, &status);
}

/* ---- Seats ---- */

bool room_read_seat(const room *self, camber_value message, int *index, refusal *why) {
    camber_value car = camber_get(message, "car");
    if (camber_kind_of(car) != CAMBER_TEXT)
        return refuse(why, REFUSAL_INVALID, "car: must be the id of a seat's car");
    *index = camber_world_seat_of(self->world, camber_text(car));
    return *index >= 0 ||
           refuse(why, REFUSAL_NOT_FOUND, "car: no seat is called \"%.64s\"", camber_text(car));
}

recording_driver room_driver(const room *self, uint32_t index) {
    const seat *held = &self->seats[index];
    recording_driver driver = identity_as_driver(&held->who);
    driver.car = camber_world_seat_id(self->world, index);
    driver.bot = held->holder == SEAT_BOT;
    return driver;
}

board_key room_board_of(const room *self, uint32_t index) {
    return board_key_with_vars(self->board, camber_world_scene(self->world),
                               camber_value_in(&self->seats[index].first_vars));
}

void room_note_seat(room *self, uint32_t index, recording_change change) {
    recording_driver driver = room_driver(self, index);
    driver.board = room_board_of(self, index);
    recording_note_driver(self->recording, change, &driver);
    recording_tell_scoreboard(self->scoreboard, change, &driver);
    self->roster++;
}

static bool room_has_bot(const room *self, uint32_t number) {
    for (const seat *each = self->seats; each < self->seats + self->plan.seats; each++)
        if (each->holder == SEAT_BOT && each->number == number)
            return true;
    return false;
}

void room_dress_bot(room *self, uint32_t index, const camber_scene *scene) {
    seat *own = &self->seats[index];
    const char *class_name = class_list_at(&self->plan.bot_classes, scene, own->number);
    snprintf(own->class_name, sizeof own->class_name, "%s", class_name ? class_name : "");
    bot_names_pick(camber_value_in(&self->bot_names), own->number, own->who.name);
}

void room_seat_bot(room *self, uint32_t index) {
    seat *given = &self->seats[index];
    for (given->number = 0; room_has_bot(self, given->number);)
        given->number++;
    room_dress_bot(self, index, camber_world_scene(self->world));
    given->holder = SEAT_BOT;
    given->past.left_by_person = false;
}

int room_host_seat(const room *self) {
    const room_terms *terms = &self->plan.terms;
    int found = -1;
    for (uint32_t i = 0; i < self->plan.seats; i++) {
        const seat *each = &self->seats[i];
        const char *known_as = each->who.account[0] ? each->who.account : each->who.name;
        bool may_be = terms->host_is_senior || (terms->host[0] && !strcmp(terms->host, known_as));
        if (seat_is_a_persons(each) && may_be &&
            (found < 0 || each->number < self->seats[found].number))
            found = (int)i;
    }
    return found;
}

void room_end_race(room *self, scoreboard_outcome why) {
    scoreboard_conclude(self->scoreboard, self->world, why);
    recording_end_race(self->recording, self->world, why);
}

void room_vacate(room *self, uint32_t index) {
    room_evict(self, index, RECORDING_LEFT);
}

static void room_free_seat(room *self, seat *place) {
    if (self->plan.queue[0] && seat_is_a_persons(place))
        seat_tally_give_back(&self->service->queued_seats, place->who.account);
    stream_unsubscribe(place->subscriber);
    camber_buffer_free(&place->first_vars);
    camber_buffer_free(&place->profile);
}

void room_evict(room *self, uint32_t index, recording_change why) {
    seat *freed = &self->seats[index];
    if (room_is_closing(self)) /* Those whom the server sends away have not given up. */
        room_end_race(self, SCOREBOARD_STOPPED);
    scoreboard_read_score(self->scoreboard, self->world, index);
    recording_read_score(self->recording, self->world, index);
    room_note_seat(self, index, why);
    if (freed->driver)
        freed->driver->seat = CLIENT_NO_SEAT;
    room_free_seat(self, freed);
    seat_past past = freed->past;
    past.left_by_person = seat_is_a_persons(freed);
    if (!past.finished && past.left_by_person)
        memcpy(past.account, freed->who.account, sizeof past.account);
    camber_standing standing;
    past.finished |= camber_world_standing(self->world, index, &standing) &&
                     (standing.finished || standing.eliminated);
    *freed = (seat){.past = past, .vacated = true};
    room_linger(self);
    room_relist(self);
    self->plan.clock->changed(self, NULL);
}

/* ---- Runs ---- */

static void room_hear(void *context, const camber_event *event) {
    room *self = context;
    camber_listener streams = stream_source_listener(self->source);
    recording_hear(self->recording, event);
    scoreboard_hear(self->scoreboard, event);
    script_errors_hear(&self->script_errors, event);
    streams.hear(streams.context, event);
}

/* A bot thinks outside the step, so its errors are no events of the run. */
static void room_hear_bot(void *context, const camber_event *event) {
    room *self = context;
    script_errors_hear(&self->script_errors, event);
    script_failure_hear(&self->script_errors.of_bots, event);
}

/* The meter has begun. */
static void room_move_world(room *self, const camber_frame *frame,
                            const camber_listener *listener) {
    camber_world_step(self->world, frame, listener);
    step_meter_end(&self->meter, room_tick_rate(self),
                   self->plan.clock->metered && !self->plan.read_ahead);
    stream_source_advance(self->source, frame);
    if (frame->commands.size || last_step_changed_scene(self->world))
        room_outdate_scene(self);
    atomic_store_explicit(&self->listing.tick, room_tick(self), memory_order_relaxed);
}

void room_advance(room *self, const camber_frame *frame, const camber_listener *listener) {
    step_meter_begin(&self->meter);
    room_move_world(self, frame, listener);
}

bool room_send_command(room *self, uint64_t tick, camber_value command, camber_error *error) {
    return command_queue_add(&self->commands, tick, command, room_rules(self), error);
}

void room_set_tag(room *self, const run_tag *tag) {
    const char *phase = room_phase_name(self);
    self->plan.tag = *tag;
    if (strcmp(phase, "waiting") == 0 || strcmp(phase, "open") == 0)
        recording_set_tag(self->recording, tag);
}

/* Bots run the game's script too, so their time counts as the step's. */
void room_step(room *self) {
    uint64_t tick = room_tick(self) + 1;
    camber_listener bots = {room_hear_bot, self};
    step_meter_begin(&self->meter);
    for (uint32_t i = 0; i < self->plan.seats; i++) {
        if (self->seats[i].holder == SEAT_BOT)
            self->frame.inputs[i] =
                camber_bot_drive_heard(&self->seats[i].bot, self->world, i, &bots);
        else
            self->frame.inputs[i].buttons = button_latch_next(&self->seats[i].buttons);
    }
    size_t own_commands = camber_count(camber_frame_commands(&self->frame));
    command_queue_take(&self->commands, tick, &self->frame);
    room_move_world(self, &self->frame, &(camber_listener){room_hear, self});
    if (last_step_tuned(self->world, own_commands))
        recording_note_tuning(self->recording);
    recording_tick(self->recording, &self->frame, self->world);
    scoreboard_tick(self->scoreboard, &self->frame, self->world);
    script_errors_report(&self->script_errors, self->plan.name, self->recording, tick,
                         loop_now_ms(self->loop));
    camber_frame_clear_commands(&self->frame);
}

static void room_record(room *self, bool fresh) {
    recording_options options = {.room = self->plan.name,
                                 .scene = self->plan.scene_name,
                                 .clock = self->plan.clock->name,
                                 .tag = &self->plan.tag,
                                 .board = self->board,
                                 .fresh = fresh,
                                 .parent = self->plan.parent[0] ? self->plan.parent : NULL,
                                 .parent_tick = room_tick(self)};
    camber_error error;
    recording_end(self->recording);
    self->recording = NULL;
    if (self->plan.record && self->service->recorder &&
        !(self->recording =
              recording_begin(self->service->recorder, self->world, &options, &error)))
        log_error("room %s: a run is not recorded: %s", self->plan.name, error.message);
}

static bool room_has_lobby(const room *self) {
    return !self->plan.clock->opens_full && !self->plan.read_ahead;
}

static board_key room_find_board(const room *self) {
    const camber_scene *scene = camber_world_scene(self->world);
    return room_has_lobby(self) ? board_key_with_vars(board_key_of(scene, self->plan.seed), scene,
                                                      camber_value_in(&self->first_vars))
                                : (board_key){""};
}

/* The recording has a scoreboard of its own, since a room need not be recorded. */
static void room_open_scoreboard(room *self) {
    scoreboard_destroy(self->scoreboard);
    self->scoreboard = NULL;
    if (room_has_lobby(self) && camber_scene_about(camber_world_scene(self->world)).has_race &&
        !(self->scoreboard = scoreboard_create(self->world, NULL)))
        log_error("room %s: a race will have no results: out of memory", self->plan.name);
}

void room_begin_run(room *self, camber_world *world, bool fresh) {
    camber_world *old = self->world;
    room_end_race(self, SCOREBOARD_RESTARTED);
    self->run_number++;
    self->world = world;
    self->first_tick = camber_world_tick(world);
    self->plan.seed = camber_world_seed(world);
    self->board = room_find_board(self);
    room_record(self, fresh);
    room_open_scoreboard(self);
    mark_quota_free(&self->mark_quota);
    script_errors_begin_run(&self->script_errors);
    /* Any client may have written the script of a room other than the server's own. */
    if (!self->plan.read_ahead)
        script_console_attach(&self->console, world, self->plan.name, self->loop,
                              self->plan.permanent ? LOG_INFO : LOG_DEBUG);
    stream_source_open(self->source, world, NULL);
    room_outdate_scene(self);
    command_queue_free(&self->commands);
    self->frame.rules = camber_world_rules(world);
    memset(self->frame.inputs, 0, sizeof self->frame.inputs);
    for (uint32_t i = 0; i < self->plan.seats; i++) {
        seat *each = &self->seats[i];
        each->bot = (camber_bot){0};
        each->buttons = (button_latch){0};
        each->ready = each->ready_next;
        each->ready_next = false;
        each->past = (seat_past){0};
        each->awaits_car = each->holder != SEAT_FREE;
        each->awaits_vars = false;
        each->changes_class = fresh && each->class_name[0];
        if (each->holder != SEAT_FREE)
            room_note_seat(self, i, RECORDING_JOINED);
        if (each->holder == SEAT_AWAY)
            room_note_seat(self, i, RECORDING_DISCONNECTED);
    }
    room_relist(self); /* before the scene that was listed can go */
    camber_world_destroy(old);
}

/* ---- Its life ---- */

static void room_free(room *self) {
    for (uint32_t i = 0; self->seats && i < self->plan.seats; i++)
        room_free_seat(self, &self->seats[i]);
    camber_buffer_free(&self->bot_names);
    camber_buffer_free(&self->first_vars);
    stream_source_destroy(self->source);
    camber_world_destroy(self->world);
    camber_frame_free(&self->frame);
    command_queue_free(&self->commands);
    world_cache_free(&self->cache);
    own_table_free(&self->own);
    ban_list_free(&self->bans);
    scoreboard_destroy(self->scoreboard);
    mark_quota_free(&self->mark_quota);
    free(self->seats);
    free(self);
}

static void room_on_closed(uv_handle_t *timer) {
    room_free(OWNER_OF(timer, room, timer));
}

static bool room_awaits_someone(const room *self) {
    for (uint32_t i = 0; i < self->plan.seats; i++)
        if (self->seats[i].holder == SEAT_AWAY)
            return true;
    return self->plan.permanent || loop_now_ms(self->loop) < self->held_until_ms;
}

/* The listing needs no lock here, since only this thread changes it. */
bool room_is_closing(const room *self) {
    return self->closed || self->meter.hopeless || self->service->pool.stopping ||
           (self->service->draining && !self->listing.status.racing);
}

bool room_check_open(const room *self, refusal *why) {
    if (self->closed)
        return refuse(why, REFUSAL_NOT_FOUND, "room \"%s\" has been closed", self->plan.name);
    if (self->meter.hopeless)
        return refuse(why, REFUSAL_OVERLOADED,
                      "room \"%s\" is closed: its world takes longer to step than a tick lasts",
                      self->plan.name);
    return !room_is_closing(self) || service_check_open(self->service, why);
}

void room_linger(room *self) {
    self->lingers_until_ms = loop_after_seconds(self->loop, self->plan.terms.linger_seconds);
}

static bool room_stays_empty(room *self) {
    if (room_is_closing(self))
        return false;
    if (room_awaits_someone(self))
        return true;
    self->lingers = loop_now_ms(self->loop) < self->lingers_until_ms &&
                    directory_linger(&self->service->rooms, &self->listing);
    return self->lingers;
}

void room_close_if_empty(room *self) {
    if (self->client_count || room_stays_empty(self) ||
        !directory_retire(&self->service->rooms, &self->listing))
        return;
    log_debug("room %s: closed at tick %" PRIu64, self->plan.name, room_tick(self));
    self->plan.clock->close(self);
    room_end_race(self, room_is_closing(self) ? SCOREBOARD_STOPPED : SCOREBOARD_ABANDONED);
    recording_end(self->recording);
    mark_replies_close(&self->mark_replies);
    task_cancel(&self->chore);
    metrics_add(&self->loop->metrics, self->plan.clock->rooms_metric, -1);
    self->loop->seats -= self->plan.seats;
    uv_close((uv_handle_t *)&self->timer, room_on_closed);
}

static void room_heed_bars(room *self) {
    bars *barred = &self->service->bars;
    refusal why;
    self->bars_seen = barred->changes;
    LIST_EACH (client, member, &self->clients)
        if (member->role != ROLE_DIRECTOR && !bars_check(barred, member->who.account, &why))
            client_bye(member, NULL, "kicked");
    for (uint32_t i = 0; i < self->plan.seats; i++)
        if (seat_is_a_persons(&self->seats[i]) &&
            !bars_check(barred, self->seats[i].who.account, &why))
            room_evict(self, i, RECORDING_KICKED);
}

static void room_on_chore(task *chore) {
    room *self = OWNER_OF(chore, room, chore);
    for (uint32_t i = 0; i < self->plan.seats; i++)
        if (self->seats[i].holder == SEAT_AWAY &&
            loop_now_ms(self->loop) >= self->seats[i].kept_until_ms)
            room_evict(self, i, RECORDING_TIMED_OUT);
    if (self->bars_seen != self->service->bars.changes)
        room_heed_bars(self);
    if (self->plan.clock->chore)
        self->plan.clock->chore(self);
    world_cache_trim(&self->cache, loop_now_ms(self->loop));
    refusal why;
    if (!room_check_open(self, &why))
        LIST_EACH (client, member, &self->clients)
            peer_dismiss(member->peer, self->meter.hopeless ? &why : NULL);
    room_close_if_empty(self);
}

static void room_on_launched(task *chore) {
    room *self = OWNER_OF(chore, room, chore);
    chore->run = room_on_chore;
    loop_add_chore(self->loop, chore);
    uv_timer_init(&self->loop->uv, &self->timer);
    self->held_until_ms = loop_after_seconds(self->loop, self->plan.hold_seconds);
    metrics_add(&self->loop->metrics, self->plan.clock->rooms_metric, 1);
    self->plan.clock->open(self);
}

static room *room_allocate(const room_plan *plan, camber_world *world) {
    room *self = calloc(1, plan->clock->size + plan->seats * plan->clock->size_per_seat);
    if (self) {
        self->seats = calloc(plan->seats + 1, sizeof *self->seats); /* a scene may have none */
        self->source = stream_source_create();
        camber_put(&self->first_vars, NULL, plan->first_vars);
        camber_put(&self->bot_names, NULL, plan->bot_names);
        if (self->seats && self->source && !self->first_vars.failed && !self->bot_names.failed)
            return self;
        room_free(self);
    }
    camber_world_destroy(world);
    return NULL;
}

room *room_create(service *host, const room_plan *plan, camber_world *world, refusal *why) {
    loop *owner = service_choose_loop(host, why);
    if (!owner) {
        camber_world_destroy(world);
        return NULL;
    }
    room *self = room_allocate(plan, world);
    if (!self) {
        error_no_memory(&why->error);
        return NULL;
    }
    self->plan = *plan;
    self->plan.first_vars = self->plan.bot_names = (camber_value){0};
    self->plan.rules = camber_world_rules(world);
    self->service = host;
    self->loop = owner;
    self->listing = (listing){.name = self->plan.name,
                              .queue = self->plan.queue,
                              .maker = self->plan.maker,
                              .clock = plan->clock->name,
                              .seats = plan->seats,
                              .loop = owner};
    self->meter =
        (step_meter){.loop = owner, .name = self->plan.name, .permanent = plan->permanent};
    list_init(&self->clients);
    mark_replies_init(&self->mark_replies, owner, host->recorder, &self->clients);
    task_init(&self->chore, room_on_launched);
    self->world = world;
    for (uint32_t i = plan->seats - plan->terms.bots; i < plan->seats; i++)
        room_seat_bot(self, i);
    self->world = NULL; /* it has had no run */
    room_begin_run(self, world, !plan->parent[0]);
    self->plan.parent[0] = '\0';
    return self;
}

void room_launch(room *self, uint32_t reservations) {
    log_write(self->plan.permanent ? LOG_INFO : LOG_DEBUG,
              "room %s: %s, seed %" PRIu64 ", %u seats, %u of them bots%s%s", self->plan.name,
              self->plan.scene_name, self->plan.seed, self->plan.seats, self->plan.terms.bots,
              self->recording ? ", run " : "", recording_id(self->recording));
    self->listing.reservations = reservations;
    self->listing.promises = self->plan.queue[0] ? reservations : 0;
    self->loop->seats += self->plan.seats;
    directory_add(&self->service->rooms, &self->listing);
    loop_post(self->loop, &self->chore);
}
