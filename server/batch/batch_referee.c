#include "server/batch/batch_referee.h"

#include "core/world/event.h"

/* Visits the drivers that had not ended before the tick in hand. */
#define EACH_DRIVER(seat, self)                                                                    \
    for (episode_seat *seat = (self)->seats;                                                       \
         (seat) < (self)->seats + batch_plan_drivers(&(self)->stage->plan); (seat)++)              \
        if (!(seat)->last_tick) /* NOLINT(bugprone-macro-parentheses) */

/* Where the reason goes when something befalls this seat. */
static const char **referee_ending_for(episode *self, episode_seat *seat) {
    return self->stage->plan.each_seat ? &seat->ending : &self->ending;
}

/* The first reason of a tick stands. NULL is none. */
static void referee_end(episode *self, episode_seat *seat, const char *reason) {
    const char **ending = referee_ending_for(self, seat);
    *ending = *ending ? *ending : reason;
}

static void referee_end_all(episode *self, const char *reason) {
    EACH_DRIVER (seat, self)
        referee_end(self, seat, reason);
}

/* ---- Events ---- */

/* The driver that an event's `key` names, or NULL. */
static episode_seat *referee_driver(const episode *self, const camber_event *event,
                                    const char *key) {
    const char *id = camber_text(camber_get(event->body, key));
    EACH_DRIVER (seat, self)
        if (strcmp(seat->id, id) == 0)
            return seat;
    return NULL;
}

/* What befalls traffic or a built-in driver does not end an episode. */
static bool referee_is_about_a_car(const camber_event *event) {
    static const char *const types[] = {
        "car.contact",         "car.reset",       "car.tookOff",     "car.landed",
        "seat.taken",          "seat.left",       "seat.eliminated", "surfacePatch.entered",
        "surfacePatch.exited", "trigger.entered", "race.lap",        "race.finished",
        "race.wrongWay",       "button.pressed",  "button.released", NULL};
    return field_choice(types, event->type) >= 0;
}

static void referee_hear_game(episode *self, camber_value event) {
    const batch_goals *goals = &self->stage->plan.goals;
    EACH_DRIVER (seat, self) {
        seat->earned.game += batch_goals_event_pay(goals, event, seat->id);
        referee_end(self, seat, batch_goals_event_ending(goals, event, seat->id));
    }
}

/* A contact outranks what else has ended the episode in this tick. */
static void referee_hear_about(episode *self, episode_seat *seat, const camber_event *event) {
    bool ends = self->stage->plan.ends_on[event->code];
    if (!seat)
        return;
    seat->finished |= event->code == EVENT_RACE_FINISHED;
    seat->earned.contact += event->code == EVENT_CAR_CONTACT;
    if (ends && event->code == EVENT_CAR_CONTACT) {
        *referee_ending_for(self, seat) = event->type;
        self->crashed = true;
    } else if (ends) {
        referee_end(self, seat, event->type);
    }
}

void referee_hear(episode *self, const camber_event *event) {
    bool ends = self->stage->plan.ends_on[event->code];
    if (event->code == EVENT_RACE_OVER) {
        self->race_over = true;
        self->grace_over = strcmp(camber_text(camber_get(event->body, "reason")), "grace") == 0;
    }
    if (event->code == EVENT_GAME)
        referee_hear_game(self, event->body);
    if (!ends && event->code != EVENT_CAR_CONTACT && event->code != EVENT_RACE_FINISHED)
        return;
    if (referee_is_about_a_car(event)) {
        referee_hear_about(self, referee_driver(self, event, "entityId"), event);
        referee_hear_about(self, referee_driver(self, event, "otherEntityId"), event);
    } else {
        referee_end_all(self, event->type);
    }
}

/* ---- What a tick earns and ends ---- */

static void referee_reckon_road(episode *self, episode_seat *seat) {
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

/* A driver that finishes, or that another's finish cuts short, is paid once for the metres that
 * the time left would have added at its mean speed. The time that a restored race had run is not
 * left. */
static void referee_reckon_finish(const episode *self, episode_seat *seat) {
    const batch_plan *plan = &self->stage->plan;
    double seconds = (double)(camber_world_tick(self->world) - self->first_tick) * self->world->dt;
    double left = plan->finish_seconds - self->raced_before_s - seconds;
    if (seconds > 0 && left > 0)
        seat->earned.game += plan->weights.progress * seat->metres * left / seconds;
    seat->metres = 0;
}

/* What the first tick does to a variable sets the episode up, and earns nothing. */
static void referee_reckon_variables(episode *self, episode_seat *seat) {
    const batch_goals *goals = &self->stage->plan.goals;
    uint32_t number = episode_number_of(self, seat);
    double worth = batch_goals_worth(goals, self->world, number);
    seat->earned.game += camber_world_tick(self->world) > 1 ? worth - seat->worth : 0;
    seat->worth = worth;
    referee_end(self, seat, batch_goals_variable_ending(goals, self->world, number));
}

static void referee_reckon(episode *self) {
    EACH_DRIVER (seat, self) {
        referee_reckon_road(self, seat);
        if (seat->finished || (self->grace_over && !isnan(seat->progress)))
            referee_reckon_finish(self, seat);
        referee_reckon_variables(self, seat);
    }
}

/* Why no action of the seat's can matter any more, or NULL. A race lets no eliminated seat back. */
static const char *referee_why_done(const episode *self, const episode_seat *seat) {
    camber_standing standing;
    if (seat->finished)
        return event_types[EVENT_RACE_FINISHED].name;
    if (seat->gone ||
        (isnan(seat->progress) &&
         camber_world_standing(self->world, episode_number_of(self, seat), &standing) &&
         standing.eliminated))
        return event_types[EVENT_SEAT_ELIMINATED].name;
    return self->race_over ? event_types[EVENT_RACE_OVER].name : NULL;
}

/* These end an episode whatever `terminateOn` says. */
static void referee_end_those_done(episode *self) {
    bool all_done = true;
    EACH_DRIVER (seat, self)
        all_done &= referee_why_done(self, seat) != NULL;
    EACH_DRIVER (seat, self)
        if (all_done || self->stage->plan.each_seat)
            referee_end(self, seat, referee_why_done(self, seat));
}

static void referee_observe_seat(episode *self, const episode_seat *seat) {
    const camber_sensors *sensors = self->stage->plan.sensors;
    uint32_t number = episode_number_of(self, seat);
    camber_sensors_read(sensors, self->world, number,
                        self->observations + number * camber_sensors_size(sensors));
}

/* The world ends with its last seat, for the same reason: the time limit, if that met any. */
static void referee_close_seats(episode *self) {
    const episode_seat *last = NULL;
    bool goes_on = false;
    EACH_DRIVER (seat, self) {
        goes_on |= !seat->ending;
        if (seat->ending) {
            referee_observe_seat(self, seat);
            seat->last_tick = camber_world_tick(self->world);
            last = last && last->truncated ? last : seat;
        }
    }
    if (last && !goes_on) {
        self->ending = last->ending;
        self->truncated = last->truncated;
    }
}

void referee_judge(episode *self) {
    const batch_plan *plan = &self->stage->plan;
    referee_reckon(self);
    referee_end_those_done(self);
    EACH_DRIVER (seat, self)
        if (!seat->on_road && plan->ends_off_road)
            referee_end(self, seat, BATCH_OFF_ROAD);
    if (camber_world_tick(self->world) - self->first_tick >= plan->max_ticks) {
        EACH_DRIVER (seat, self) {
            if (!*referee_ending_for(self, seat))
                *(plan->each_seat ? &seat->truncated : &self->truncated) = true;
            referee_end(self, seat, "maxTicks");
        }
    }
    if (plan->each_seat)
        referee_close_seats(self);
}

void referee_begin(episode *self, bool restored) {
    camber_race now = {0};
    camber_standing standing;
    self->first_tick = camber_world_tick(self->world);
    self->race_over = camber_world_race(self->world, &now) && now.phase == CAMBER_RACE_OVER;
    self->raced_before_s = restored && now.phase == CAMBER_RACE_RUNNING ? now.seconds : 0;
    referee_reckon(self);
    self->ending = NULL;
    EACH_DRIVER (seat, self) {
        seat->earned = (batch_terms){0};
        seat->metres = 0;
        seat->ending = NULL;
        seat->gone = !self->fresh && isnan(seat->progress) &&
                     self->stage->plan.ends_on[EVENT_SEAT_ELIMINATED];
        seat->finished =
            camber_world_standing(self->world, episode_number_of(self, seat), &standing) &&
            standing.finished;
    }
}

void referee_observe(episode *self) {
    EACH_DRIVER (seat, self)
        referee_observe_seat(self, seat);
}
