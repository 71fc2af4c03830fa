#include "server/batch/batch_episode.h"

#include "core/world/event.h"
#include "server/load/first_vars.h"
#include "server/report/log.h"

#include <stdio.h>

/* The driver that an event's `key` names, or NULL. */
static episode_seat *episode_driver(const episode *self, const camber_event *event,
                                    const char *key) {
    const char *id = camber_text(camber_get(event->body, key));
    for (uint32_t i = 0; i < batch_plan_drivers(&self->stage->plan); i++)
        if (strcmp(self->seats[i].id, id) == 0)
            return &self->seats[i];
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
    const batch_plan *plan = &self->stage->plan;
    for (uint32_t i = 0; i < batch_plan_drivers(plan); i++) {
        episode_seat *seat = &self->seats[i];
        seat->earned.game += batch_goals_event_pay(&plan->goals, event, seat->id);
        if (!self->ending)
            self->ending = batch_goals_event_ending(&plan->goals, event, seat->id);
    }
}

/* It hears the bots too, whose failures are no events of the run. */
static void episode_hear_failure(void *context, const camber_event *event) {
    episode *self = context;
    if (!self->failure.count)
        self->failure_seed = camber_world_seed(self->world);
    script_failure_hear(&self->failure, event);
}

static void episode_hear(void *context, const camber_event *event) {
    episode *self = context;
    const batch_plan *plan = &self->stage->plan;
    bool contact = event->code == plan->contact_code;
    bool ends = event->code < BATCH_MAX_EVENT_TYPES && plan->ends_on[event->code];
    recording_hear(self->recording, event);
    if (event->code == EVENT_GAME)
        episode_hear_game(self, event->body);
    if (event->code == EVENT_GAME_ERROR)
        episode_hear_failure(self, event);
    if (!contact && !ends)
        return;
    episode_seat *one = episode_driver(self, event, "entityId");
    episode_seat *other = episode_driver(self, event, "otherEntityId");
    if (contact && one)
        one->earned.contact++;
    if (contact && other)
        other->earned.contact++;
    bool outranks = contact || !self->ending; /* what else has ended it in this tick */
    if (ends && outranks && (one || other || !episode_is_about_a_car(event))) {
        self->ending = event->type;
        self->crashed = contact;
    }
}

/* A run begins with the first action, so that a world that is never stepped leaves none. */
static void episode_record(episode *self) {
    const batch_plan *plan = &self->stage->plan;
    recording_options options = {.room = "batch",
                                 .scene = plan->scene_name,
                                 .fresh = self->first_tick == 0,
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

/* `frame` holds the drivers' inputs. */
static void episode_tick(episode *self, camber_frame *frame) {
    const batch_plan *plan = &self->stage->plan;
    for (uint32_t i = batch_plan_drivers(plan); i < plan->seats; i++)
        frame->inputs[i] = camber_bot_drive_heard(&self->seats[i].bot, self->world, i,
                                                  &(camber_listener){episode_hear_failure, self});
    if (!camber_world_tick(self->world))
        episode_furnish(self, frame);
    camber_world_step(self->world, frame, &(camber_listener){episode_hear, self});
    recording_tick(self->recording, frame, self->world);
    if (frame->commands.data)
        camber_frame_free(frame);
}

/* Adds the last tick to what the drivers have earned. Returns whether all are on the road. */
static bool episode_reckon(episode *self) {
    camber_scene_info scene = camber_scene_about(camber_world_scene(self->world));
    double loop =
        scene.track && camber_track_closed(scene.track) ? camber_track_length(scene.track) : 0;
    bool all_on_road = true;
    for (uint32_t i = 0; i < batch_plan_drivers(&self->stage->plan); i++) {
        episode_seat *seat = &self->seats[i];
        camber_footing footing = {.progress = NAN, .on_road = true};
        camber_world_footing(self->world, i, &footing);
        double gained = footing.progress - seat->progress;
        if (loop > 0) /* without a race, progress starts again on each lap */
            gained -= loop * real_round(gained / loop);
        seat->earned.progress += real_finite(gained) ? gained : 0;
        seat->earned.off_road += footing.on_road ? 0 : 1.0 / scene.tick_rate;
        seat->progress = footing.progress;
        all_on_road &= footing.on_road;
    }
    return all_on_road;
}

/* What the first tick does to a variable sets the episode up, and earns nothing. */
static void episode_reckon_variables(episode *self) {
    const batch_plan *plan = &self->stage->plan;
    for (uint32_t i = 0; i < batch_plan_drivers(plan); i++) {
        episode_seat *seat = &self->seats[i];
        double worth = batch_goals_worth(&plan->goals, self->world, i);
        seat->earned.game += camber_world_tick(self->world) > 1 ? worth - seat->worth : 0;
        seat->worth = worth;
        if (!self->ending)
            self->ending = batch_goals_variable_ending(&plan->goals, self->world, i);
    }
}

/* A race lets no eliminated seat back in, so no action could matter any more. */
static bool episode_has_lost_its_drivers(const episode *self) {
    camber_standing standing;
    for (uint32_t i = 0; i < batch_plan_drivers(&self->stage->plan); i++)
        if (!isnan(self->seats[i].progress) || !camber_world_standing(self->world, i, &standing) ||
            !standing.eliminated)
            return false;
    return true;
}

static void episode_skip_countdown(episode *self) {
    camber_frame idle = {.rules = self->stage->plan.rules};
    camber_race now;
    while (camber_world_race(self->world, &now) && now.phase == CAMBER_RACE_COUNTDOWN &&
           now.seconds < 0)
        episode_tick(self, &idle);
}

bool episode_open(episode *self, uint64_t seed, camber_error *error) {
    const batch_plan *plan = &self->stage->plan;
    camber_world_options options = {.seed = seed, .seats = plan->seats};
    camber_world *world = camber_world_create(self->stage->scene, &options, error);
    if (!world)
        return false;
    episode_close(self);
    self->world = world;
    for (uint32_t i = 0; i < plan->seats; i++) {
        self->seats[i] = (episode_seat){0};
        text_append(self->seats[i].id, camber_world_seat_id(world, i));
    }
    if (plan->skip_countdown)
        episode_skip_countdown(self);
    episode_reckon(self);
    episode_reckon_variables(self);
    self->first_tick = camber_world_tick(world);
    self->ending = NULL;
    self->truncated = self->crashed = false;
    return true;
}

uint32_t episode_play(episode *self, uint32_t ticks) {
    const batch_plan *plan = &self->stage->plan;
    camber_frame frame = {.rules = self->stage->plan.rules};
    uint32_t played = 0;
    for (uint32_t i = 0; i < batch_plan_drivers(plan); i++) {
        frame.inputs[i] = self->seats[i].input;
        self->seats[i].earned = (batch_terms){0};
    }
    for (; played < ticks && !self->ending; played++) {
        if (self->stage->recorder && camber_world_tick(self->world) == self->first_tick)
            episode_record(self);
        episode_tick(self, &frame);
        bool on_road = episode_reckon(self);
        episode_reckon_variables(self);
        if (!self->ending && episode_has_lost_its_drivers(self))
            self->ending = event_types[EVENT_SEAT_ELIMINATED].name;
        if (!self->ending && !on_road && plan->ends_off_road)
            self->ending = "offRoad";
        if (!self->ending && camber_world_tick(self->world) - self->first_tick >= plan->max_ticks) {
            self->ending = "maxTicks";
            self->truncated = true;
        }
    }
    return played;
}

episode_summary episode_conclude(episode *self) {
    episode_summary summary = {self->ending, camber_world_seed(self->world),
                               camber_world_tick(self->world), camber_world_hash(self->world), ""};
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
    self->recording = NULL;
    self->world = NULL;
}
