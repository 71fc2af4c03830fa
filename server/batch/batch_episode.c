#include "server/batch/batch_episode.h"

#include "core/world/event.h"
#include "server/load/first_vars.h"
#include "server/report/log.h"

#include <stdio.h>
#include <stdlib.h>

/* Visits the drivers that had not ended before the tick in hand. */
#define EACH_DRIVER(seat, self)                                                                    \
    for (episode_seat *seat = (self)->seats;                                                       \
         (seat) < (self)->seats + batch_plan_drivers(&(self)->stage->plan); (seat)++)              \
        if (!(seat)->last_tick) /* NOLINT(bugprone-macro-parentheses) */

static uint32_t episode_number_of(const episode *self, const episode_seat *seat) {
    return (uint32_t)(seat - self->seats);
}

/* Where the reason goes when something befalls this seat. */
static const char **episode_ending_for(episode *self, episode_seat *seat) {
    return self->stage->plan.each_seat ? &seat->ending : &self->ending;
}

/* The first reason of a tick stands. NULL is none. */
static void episode_end(episode *self, episode_seat *seat, const char *reason) {
    const char **ending = episode_ending_for(self, seat);
    *ending = *ending ? *ending : reason;
}

static void episode_end_all(episode *self, const char *reason) {
    EACH_DRIVER(seat, self)
    episode_end(self, seat, reason);
}

/* ---- Events ---- */

/* The driver that an event's `key` names, or NULL. */
static episode_seat *episode_driver(const episode *self, const camber_event *event,
                                    const char *key) {
    const char *id = camber_text(camber_get(event->body, key));
    EACH_DRIVER(seat, self)
    if (strcmp(seat->id, id) == 0)
        return seat;
    return NULL;
}

/* What befalls traffic or a built-in driver does not end an episode. */
static bool episode_is_about_a_car(const camber_event *event) {
    static const char *const types[] = {
        "car.contact",         "car.reset",       "car.tookOff",     "car.landed",
        "seat.taken",          "seat.left",       "seat.eliminated", "surfacePatch.entered",
        "surfacePatch.exited", "trigger.entered", "race.lap",        "race.finished",
        "race.wrongWay",       "button.pressed",  "button.released", NULL};
    return field_choice(types, event->type) >= 0;
}

static void episode_hear_game(episode *self, camber_value event) {
    const batch_goals *goals = &self->stage->plan.goals;
    EACH_DRIVER(seat, self) {
        seat->earned.game += batch_goals_event_pay(goals, event, seat->id);
        episode_end(self, seat, batch_goals_event_ending(goals, event, seat->id));
    }
}

/* It hears the bots too, whose failures are no events of the run. */
static void episode_hear_failure(void *context, const camber_event *event) {
    episode *self = context;
    if (!self->failure.count)
        self->failure_seed = camber_world_seed(self->world);
    script_failure_hear(&self->failure, event);
}

/* A contact outranks what else has ended the episode in this tick. */
static void episode_hear_about(episode *self, episode_seat *seat, const camber_event *event) {
    bool ends = self->stage->plan.ends_on[event->code];
    if (!seat)
        return;
    seat->finished |= event->code == EVENT_RACE_FINISHED;
    seat->earned.contact += event->code == EVENT_CAR_CONTACT;
    if (ends && event->code == EVENT_CAR_CONTACT) {
        *episode_ending_for(self, seat) = event->type;
        self->crashed = true;
    } else if (ends) {
        episode_end(self, seat, event->type);
    }
}

static void episode_hear(void *context, const camber_event *event) {
    episode *self = context;
    bool ends = self->stage->plan.ends_on[event->code];
    recording_hear(self->recording, event);
    self->race_over |= event->code == EVENT_RACE_OVER;
    if (event->code == EVENT_GAME)
        episode_hear_game(self, event->body);
    if (event->code == EVENT_GAME_ERROR)
        episode_hear_failure(self, event);
    if (!ends && event->code != EVENT_CAR_CONTACT && event->code != EVENT_RACE_FINISHED)
        return;
    if (episode_is_about_a_car(event)) {
        episode_hear_about(self, episode_driver(self, event, "entityId"), event);
        episode_hear_about(self, episode_driver(self, event, "otherEntityId"), event);
    } else {
        episode_end_all(self, event->type);
    }
}

/* ---- A tick ---- */

/* A run begins with the first action, so that a world that is never stepped leaves none. */
static void episode_record(episode *self) {
    const batch_plan *plan = &self->stage->plan;
    recording_options options = {.room = "batch",
                                 .scene = plan->scene_name,
                                 .fresh = self->fresh && self->first_tick == 0,
                                 .wait = true,
                                 .held = plan->record == BATCH_RECORD_CRASHES};
    camber_error error;
    self->recording = recording_begin(self->stage->recorder, self->world, &options, &error);
    if (!self->recording)
        log_error("batch: an episode is not recorded: %s", error.message);
    for (uint32_t i = 0; i < plan->seats; i++) {
        recording_driver who = {.car = self->seats[i].id, .bot = i >= batch_plan_drivers(plan)};
        recording_note_driver(self->recording, RECORDING_JOINED, &who);
    }
}

/* Gives the first frame the classes and the Vars. */
static void episode_furnish(const episode *self, camber_frame *frame) {
    camber_error error;
    if (!class_list_dress(&self->stage->classes, self->world, 0, frame, &error) ||
        !first_vars_add_all(frame, camber_value_in(&self->stage->first_vars), &error))
        log_error("batch: an episode lacks its classes or vars: %s", error.message);
}

static camber_input episode_ask_bot(episode *self, episode_seat *seat) {
    return camber_bot_drive_heard(&seat->bot, self->world, episode_number_of(self, seat),
                                  &(camber_listener){episode_hear_failure, self});
}

/* `frame` holds the drivers' inputs. */
static void episode_tick(episode *self, camber_frame *frame, const camber_listener *listener) {
    const batch_plan *plan = &self->stage->plan;
    for (uint32_t i = batch_plan_drivers(plan); i < plan->seats; i++)
        frame->inputs[i] = episode_ask_bot(self, &self->seats[i]);
    if (!camber_world_tick(self->world))
        episode_furnish(self, frame);
    camber_world_step(self->world, frame, listener);
    recording_tick(self->recording, frame, self->world);
    if (frame->commands.data)
        camber_frame_clear_commands(frame);
}

static camber_input episode_delay(episode_seat *seat, camber_input input, uint64_t tick) {
    seat->delayed[(tick + seat->delay) % COUNT_OF(seat->delayed)] = input;
    return seat->delayed[tick % COUNT_OF(seat->delayed)];
}

/* The car of a seat that has ended leaves the road to the others. One that has finished is in
 * nobody's way, and keeps its place in the race. */
static void episode_retire(const episode *self, const episode_seat *seat, camber_frame *frame) {
    if (seat->finished || !world_entity(self->world, episode_number_of(self, seat))->in_world)
        return;
    camber_buffer command = {0};
    camber_error error;
    size_t map = camber_open_map(&command, NULL);
    camber_put_text(&command, "command", "seat.eliminate");
    camber_put_text(&command, "entityId", seat->id);
    if (!draw_add_command(frame, &command, map, &error))
        log_error("batch: a car that has ended stays on the road: %s", error.message);
}

static void episode_take_inputs(episode *self, camber_frame *frame, bool autopilot) {
    for (uint32_t i = 0; i < batch_plan_drivers(&self->stage->plan); i++) {
        episode_seat *seat = &self->seats[i];
        camber_input input = autopilot ? episode_ask_bot(self, seat) : seat->input;
        if (seat->delay)
            input = episode_delay(seat, input, camber_world_tick(self->world));
        frame->inputs[i] = seat->last_tick ? (camber_input){.brake = UINT8_MAX} : input;
        if (seat->last_tick)
            episode_retire(self, seat, frame);
    }
}

/* ---- What a tick earns and ends ---- */

static void episode_reckon_road(episode *self, episode_seat *seat) {
    const camber_world *world = self->world;
    camber_footing footing = {.progress = NAN, .on_road = true};
    camber_world_footing(world, episode_number_of(self, seat), &footing);
    double gained = footing.progress - seat->progress, loop = world->road.loop;
    if (loop > 0) /* without a race, progress starts again on each lap */
        gained -= loop * real_round(gained / loop);
    if (!real_finite(gained) || (gained > 0 && !footing.on_road && self->stage->plan.on_road_only))
        gained = 0;
    seat->earned.progress += gained;
    seat->metres += gained;
    seat->earned.off_road += footing.on_road ? 0 : world->dt;
    seat->progress = footing.progress;
    seat->on_road = footing.on_road;
}

/* A finisher is paid once for the metres that the time left would have added at its mean speed. */
static void episode_reckon_finish(const episode *self, episode_seat *seat) {
    const batch_plan *plan = &self->stage->plan;
    double seconds = (double)(camber_world_tick(self->world) - self->first_tick) * self->world->dt;
    if (seconds > 0 && seconds < plan->finish_seconds)
        seat->earned.game +=
            plan->weights.progress * seat->metres * (plan->finish_seconds / seconds - 1);
    seat->metres = 0;
}

/* What the first tick does to a variable sets the episode up, and earns nothing. */
static void episode_reckon_variables(episode *self, episode_seat *seat) {
    const batch_goals *goals = &self->stage->plan.goals;
    uint32_t number = episode_number_of(self, seat);
    double worth = batch_goals_worth(goals, self->world, number);
    seat->earned.game += camber_world_tick(self->world) > 1 ? worth - seat->worth : 0;
    seat->worth = worth;
    episode_end(self, seat, batch_goals_variable_ending(goals, self->world, number));
}

static void episode_reckon(episode *self) {
    EACH_DRIVER(seat, self) {
        episode_reckon_road(self, seat);
        if (seat->finished)
            episode_reckon_finish(self, seat);
        episode_reckon_variables(self, seat);
    }
}

/* Why no action of the seat's can matter any more, or NULL. A race lets no eliminated seat back. */
static const char *episode_why_done(const episode *self, const episode_seat *seat) {
    camber_standing standing;
    if (seat->finished)
        return event_types[EVENT_RACE_FINISHED].name;
    if (isnan(seat->progress) &&
        camber_world_standing(self->world, episode_number_of(self, seat), &standing) &&
        standing.eliminated)
        return event_types[EVENT_SEAT_ELIMINATED].name;
    return self->race_over ? event_types[EVENT_RACE_OVER].name : NULL;
}

/* These end an episode whatever `terminateOn` says. */
static void episode_end_those_done(episode *self) {
    bool all_done = true;
    EACH_DRIVER(seat, self)
    all_done &= episode_why_done(self, seat) != NULL;
    EACH_DRIVER(seat, self)
    if (all_done || self->stage->plan.each_seat)
        episode_end(self, seat, episode_why_done(self, seat));
}

static void episode_observe_seat(episode *self, const episode_seat *seat) {
    const camber_sensors *sensors = self->stage->plan.sensors;
    uint32_t number = episode_number_of(self, seat);
    camber_sensors_read(sensors, self->world, number,
                        self->observations + number * camber_sensors_size(sensors));
}

/* The world ends with its last seat, for the same reason: the time limit, if that met any. */
static void episode_close_seats(episode *self) {
    const episode_seat *last = NULL;
    bool goes_on = false;
    EACH_DRIVER(seat, self) {
        goes_on |= !seat->ending;
        if (seat->ending) {
            episode_observe_seat(self, seat);
            seat->last_tick = camber_world_tick(self->world);
            last = last && last->truncated ? last : seat;
        }
    }
    if (last && !goes_on) {
        self->ending = last->ending;
        self->truncated = last->truncated;
    }
}

static void episode_judge(episode *self) {
    const batch_plan *plan = &self->stage->plan;
    episode_end_those_done(self);
    EACH_DRIVER(seat, self)
    if (!seat->on_road && plan->ends_off_road)
        episode_end(self, seat, BATCH_OFF_ROAD);
    if (camber_world_tick(self->world) - self->first_tick >= plan->max_ticks) {
        EACH_DRIVER(seat, self) {
            if (!*episode_ending_for(self, seat))
                *(plan->each_seat ? &seat->truncated : &self->truncated) = true;
            episode_end(self, seat, "maxTicks");
        }
    }
    if (plan->each_seat)
        episode_close_seats(self);
}

/* ---- Its life ---- */

typedef struct episode_setup {
    episode *episode;
    camber_value commands;
    camber_error *error;
    bool refused;
} episode_setup;

/* A script's own commands may be refused too. */
static void episode_hear_setup(void *context, const camber_event *event) {
    episode_setup *setup = context;
    if (event->code == EVENT_GAME_ERROR)
        episode_hear_failure(setup->episode, event);
    if (event->code != EVENT_COMMAND_REFUSED || setup->refused)
        return;
    const char *name = camber_text(camber_get(event->body, "command"));
    const char *target = camber_text(camber_get(event->body, "entityId"));
    CAMBER_EACH (item, setup->commands)
        setup->refused |= strcmp(camber_text(camber_get(item.value, "command")), name) == 0 &&
                          strcmp(camber_text(camber_get(item.value, "entityId")), target) == 0;
    if (setup->refused)
        error_set(setup->error, CAMBER_INVALID, "commands: %s: %s", name,
                  camber_text(camber_get(event->body, "reason")));
}

bool episode_prepare(episode *self, camber_frame *frame, camber_error *error) {
    episode_setup setup = {self, camber_frame_commands(frame), error, false};
    episode_tick(self, frame, &(camber_listener){episode_hear_setup, &setup});
    return !setup.refused;
}

void episode_begin(episode *self) {
    camber_race now;
    camber_standing standing;
    self->first_tick = camber_world_tick(self->world);
    self->race_over = camber_world_race(self->world, &now) && now.phase == CAMBER_RACE_OVER;
    episode_reckon(self);
    self->ending = NULL;
    EACH_DRIVER(seat, self) {
        seat->earned = (batch_terms){0};
        seat->metres = 0;
        seat->ending = NULL;
        seat->finished =
            camber_world_standing(self->world, episode_number_of(self, seat), &standing) &&
            standing.finished;
    }
}

uint32_t episode_play(episode *self, uint32_t ticks, bool autopilot) {
    const batch_plan *plan = &self->stage->plan;
    camber_frame frame = {.rules = plan->rules};
    uint32_t played = 0;
    for (uint32_t i = 0; i < batch_plan_drivers(plan); i++)
        self->seats[i].earned = (batch_terms){0};
    for (; played < ticks && !self->ending; played++) {
        if (self->stage->recorder && camber_world_tick(self->world) == self->first_tick)
            episode_record(self);
        episode_take_inputs(self, &frame, autopilot);
        episode_tick(self, &frame, &(camber_listener){episode_hear, self});
        episode_reckon(self);
        episode_judge(self);
    }
    if (frame.commands.data)
        camber_frame_free(&frame);
    return played;
}

void episode_observe(episode *self) {
    EACH_DRIVER(seat, self)
    episode_observe_seat(self, seat);
}

episode_summary episode_conclude(episode *self) {
    episode_summary summary = {self->ending,
                               camber_world_seed(self->world),
                               camber_world_tick(self->world),
                               camber_world_hash(self->world),
                               self->track,
                               ""};
    if (self->crashed || self->stage->plan.record == BATCH_RECORD_ON) {
        snprintf(summary.run, sizeof summary.run, "%s", recording_id(self->recording));
        recording_end_race(self->recording, self->world, SCOREBOARD_STOPPED);
        recording_end(self->recording);
    } else {
        recording_discard(self->recording);
    }
    self->recording = NULL;
    return summary;
}

void episode_close(episode *self) {
    recording_discard(self->recording);
    camber_world_destroy(self->world);
    free(self->seats);
    self->recording = NULL;
    self->world = NULL;
    self->seats = NULL;
}
