#include "server/batch/batch_opening.h"

#include "server/batch/batch_referee.h"
#include "server/batch/batch_start.h"
#include "server/batch/batch_vary.h"
#include "server/room/lockstep/savepoint.h"

#include <stdlib.h>

/* ---- Reading ---- */

static void opening_lay_over(opening *how, camber_value message) {
    static const char *const keys[] = {"start", "vary", "commands"};
    camber_value *members[] = {&how->start, &how->vary, &how->commands};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        camber_value given = camber_get(message, keys[i]);
        bool empty = camber_kind_of(given) >= CAMBER_LIST && !camber_count(given);
        if (given.at)
            *members[i] = empty ? (camber_value){0} : given;
    }
}

opening opening_of_batch(const batch_plan *plan, camber_value message) {
    opening how = {.drivers_last = plan->drivers_last && plan->seats > 1, .track = -1};
    opening_lay_over(&how, message);
    return how;
}

bool opening_of_reset(camber_value message, const opening *usual, uint32_t tracks, opening *out,
                      refusal *why) {
    const field row = FIELD(INTEGER, opening, track, "track", .preset = -1, .max = tracks - 1);
    const field_table table = {.rows = &row, .count = 1, .size = sizeof(opening), .open = true};
    opening own;
    if (!request_read(&table, message, &own, why))
        return false;
    camber_value state = camber_get(message, "state");
    if (state.at && own.track >= 0)
        return refuse(why, REFUSAL_INVALID, "track: a state has its own, so give only one of them");
    *out = state.at ? (opening){.state = state} : *usual;
    out->track = own.track;
    opening_lay_over(out, message);
    return request_check_kind("state", state, CAMBER_BYTES, why);
}

/* ---- Its world ---- */

static bool opening_create(episode *self, const opening *how, uint64_t seed, camber_error *error) {
    const episode_stage *stage = self->stage;
    uint64_t stream = draw_stream(seed, DRAW_TRACK);
    self->track =
        how->track < 0 ? random_below(&stream, stage->tracks.count) : (uint32_t)how->track;
    self->world = camber_world_create(
        stage->tracks.scenes[self->track],
        &(camber_world_options){.seed = seed, .seats = stage->plan.seats}, error);
    self->fresh = true;
    return self->world;
}

static bool opening_restore(episode *self, camber_value state, camber_error *error) {
    const batch_plan *plan = &self->stage->plan;
    const batch_tracks *tracks = &self->stage->tracks;
    camber_bot bots[CAMBER_MAX_SEATS];
    size_t size;
    const uint8_t *bytes = camber_bytes(state, &size);
    for (;; self->track++) {
        self->world =
            savepoint_read(tracks->scenes[self->track], bytes, size, bots, plan->bots, error);
        if (self->world)
            break;
        if (error->status != CAMBER_MISMATCH || self->track + 1 == tracks->count)
            return error_prefix(error, "state");
    }
    uint32_t seats = camber_world_seats(self->world), rules = camber_world_rules(self->world);
    if (seats != plan->seats || rules != plan->rules)
        return error_set(error, CAMBER_MISMATCH,
                         "state: has %u seats under rules %u, and the batch has %u under rules %u",
                         seats, rules, plan->seats, plan->rules);
    for (uint32_t i = 0; i < plan->bots; i++)
        self->seats[batch_plan_drivers(plan) + i].bot = bots[i];
    return true;
}

void opening_save(const episode *self, camber_buffer *out) {
    const batch_plan *plan = &self->stage->plan;
    camber_bot bots[CAMBER_MAX_SEATS];
    for (uint32_t i = 0; i < plan->bots; i++)
        bots[i] = self->seats[batch_plan_drivers(plan) + i].bot;
    savepoint_write(self->world, false, bots, plan->bots, out);
}

/* ---- Its first ticks ---- */

static void opening_seat(episode *self) {
    const batch_plan *plan = &self->stage->plan;
    uint64_t stream = draw_stream(camber_world_seed(self->world), DRAW_DELAY);
    for (uint32_t i = 0; i < plan->seats; i++) {
        text_append(self->seats[i].id, camber_world_seat_id(self->world, i));
        self->seats[i].delay = (uint32_t)draw_integer(&stream, plan->delay);
    }
}

static bool opening_counts_down(const camber_world *world) {
    camber_race now;
    return camber_world_race(world, &now) && now.phase == CAMBER_RACE_COUNTDOWN && now.seconds < 0;
}

static bool opening_add_commands(camber_value commands, camber_frame *frame, camber_error *error) {
    reader root = {.error = error}, at = reader_key(&root, "commands");
    if (commands.at && camber_kind_of(commands) != CAMBER_LIST)
        return reader_expected(&at, "a list of commands", commands);
    CAMBER_EACH (item, commands)
        if (!camber_frame_add(frame, item.value, error))
            return error_prefix(error, "commands[%zu]", item.index);
    return true;
}

/* The set-up comes once the cars may go, and after the first tick, which gives them their classes
 * and opens the game. */
static bool opening_set_up(episode *self, const opening *how, camber_error *error) {
    const batch_plan *plan = &self->stage->plan;
    camber_frame frame = {.rules = plan->rules};
    bool sets_up = opening_has_setup(how);
    while (((plan->skip_countdown || sets_up) && opening_counts_down(self->world)) ||
           (sets_up && !camber_world_tick(self->world)))
        episode_prepare(self, &frame, error);
    bool set_up = !sets_up || (batch_vary_draw(how->vary, self->world, &frame, error) &&
                               batch_start_draw(how->start, how->drivers_last, self->world,
                                                batch_plan_drivers(plan), &frame, error) &&
                               opening_add_commands(how->commands, &frame, error) &&
                               episode_prepare(self, &frame, error));
    camber_frame_free(&frame);
    return set_up;
}

static bool opening_fill(episode *self, const opening *how, uint64_t seed, camber_error *error) {
    self->seats = calloc(self->stage->plan.seats, sizeof *self->seats);
    if (!self->seats)
        return error_no_memory(error);
    if (!(how->state.at ? opening_restore(self, how->state, error)
                        : opening_create(self, how, seed, error)))
        return false;
    opening_seat(self);
    return opening_set_up(self, how, error);
}

bool opening_open(episode *self, const opening *how, uint64_t seed, camber_error *error) {
    episode next = {.stage = self->stage,
                    .inputs = self->inputs,
                    .observations = self->observations,
                    .failure = self->failure,
                    .failure_seed = self->failure_seed};
    if (!opening_fill(&next, how, seed, error)) {
        episode_close(&next);
        return false;
    }
    episode_close(self);
    *self = next;
    referee_begin(self, how->state.at);
    return true;
}
