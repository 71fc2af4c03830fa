#include "server/batch/batch_episode.h"

#include "core/world/event.h"
#include "server/batch/batch_referee.h"
#include "server/load/first_vars.h"
#include "server/report/log.h"

#include <stdio.h>
#include <stdlib.h>

/* It hears the bots too, whose failures are no events of the run. */
static void episode_hear_failure(void *context, const camber_event *event) {
    episode *self = context;
    if (!self->failure.count)
        self->failure_seed = camber_world_seed(self->world);
    script_failure_hear(&self->failure, event);
}

static void episode_hear(void *context, const camber_event *event) {
    episode *self = context;
    recording_hear(self->recording, event);
    if (event->code == EVENT_GAME_ERROR)
        episode_hear_failure(self, event);
    referee_hear(self, event);
}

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
        camber_input input = autopilot ? episode_ask_bot(self, seat) : self->inputs[i];
        if (seat->delay)
            input = episode_delay(seat, input, camber_world_tick(self->world));
        frame->inputs[i] = seat->last_tick ? (camber_input){.brake = UINT8_MAX} : input;
        if (seat->last_tick)
            episode_retire(self, seat, frame);
    }
}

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
        referee_judge(self);
    }
    if (frame.commands.data)
        camber_frame_free(&frame);
    return played;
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
