#include "replays/search/trial.h"

#include "core/command/input.h"
#include "core/data/error.h"
#include "proto/text/json.h"
#include "replays/play/opening.h"
#include "replays/record/report.h"

#include <inttypes.h>
#include <string.h>

static uint32_t trial_drivers(const camber_world *world) {
    uint32_t taken = 0;
    for (uint32_t seat = 0; seat < camber_world_seats(world); seat++)
        taken += camber_world_seat_taken(world, seat);
    return taken;
}

size_t trial_command_count(const trial *self) {
    size_t count = 0;
    for (size_t i = 0; i < trial_count(self); i++)
        count += trial_changes(self)[i].seat == TRIAL_COMMAND;
    return count;
}

bool trial_is_scriptable(const trial *self) {
    return self->fresh && trial_drivers(self->opening) == camber_world_seats(self->opening);
}

static camber_value trial_command(const trial *self, const trial_change *change) {
    return (camber_value){self->commands.data + change->command};
}

static void trial_add_frame(trial *self, uint64_t tick, const camber_frame *frame,
                            camber_input *held) {
    for (int seat = 0; seat < (int)camber_world_seats(self->opening); seat++) {
        if (input_same(&held[seat], &frame->inputs[seat], frame->rules))
            continue;
        held[seat] = frame->inputs[seat];
        camber_buffer_append(&self->changes, &(trial_change){tick, seat, held[seat], 0},
                             sizeof(trial_change));
    }
    CAMBER_EACH (command, camber_frame_commands(frame)) {
        trial_change change = {.tick = tick, .seat = TRIAL_COMMAND, .command = self->commands.size};
        camber_buffer_append(&self->changes, &change, sizeof change);
        camber_put(&self->commands, NULL, command.value);
    }
}

/* `world` follows the cursor, since the goal has to watch its steps. */
static bool trial_follow(trial *self, playback *cursor, camber_world *world, const goal *wanted,
                         camber_error *error) {
    camber_input held[CAMBER_MAX_SEATS] = {0};
    const char *id = playback_run(cursor)->id;
    playback_move move;
    while ((move = playback_step(cursor, NULL, error)) == PLAYBACK_STEPPED) {
        trial_add_frame(self, camber_world_tick(world) + 1, playback_frame(cursor), held);
        if (self->changes.failed || self->commands.failed)
            return error_no_memory(error);
        if (trial_count(self) > TRIAL_MAX_CHANGES)
            return error_set(error, CAMBER_LIMIT,
                             "run %s has over %d changes (TRIAL_MAX_CHANGES); export a clip first",
                             id, TRIAL_MAX_CHANGES);
        if (goal_step(wanted, world, playback_frame(cursor), true, &self->sighting))
            return true;
    }
    if (move == PLAYBACK_ENDED || move == PLAYBACK_JUMPED)
        error_set(error, CAMBER_INVALID, "run %s shows %s up to %s at tick %" PRIu64, id,
                  wanted->condition.text[0] ? "no such value"
                  : wanted->events.by_type  ? "no such event"
                  : wanted->invariant[0]    ? "that invariant unbroken"
                                            : "no broken invariant",
                  move == PLAYBACK_ENDED ? "its end" : "a gap", camber_world_tick(world));
    return false;
}

bool trial_load(trial *self, playback *cursor, const goal *wanted, camber_error *error) {
    *self = (trial){0};
    if (!playback_seek(cursor, playback_run(cursor)->first_tick, NULL, error))
        return false;
    self->opening = camber_world_clone(playback_world(cursor));
    camber_world *world = camber_world_clone(playback_world(cursor));
    bool loaded = self->opening && world ? trial_follow(self, cursor, world, wanted, error)
                                         : error_no_memory(error);
    if (loaded) {
        self->fresh = opening_is_fresh(self->opening);
        self->drivers = trial_drivers(world);
    }
    camber_world_destroy(world);
    return loaded;
}

/* Turns `frame` into that of `tick`. `next` counts the changes that have been played. */
static const camber_frame *trial_frame(const trial *self, uint64_t tick, size_t *next,
                                       camber_frame *frame) {
    camber_frame_clear_commands(frame);
    for (; *next < trial_count(self) && trial_changes(self)[*next].tick <= tick; ++*next) {
        const trial_change *change = &trial_changes(self)[*next];
        if (change->seat == TRIAL_COMMAND)
            camber_frame_add(frame, trial_command(self, change), NULL);
        else
            frame->inputs[change->seat] = change->input;
    }
    return frame;
}

bool trial_play(trial *self, camber_world *world, const goal *wanted, uint64_t last_tick,
                uint64_t stride) {
    camber_frame frame = {.rules = camber_world_rules(world)};
    size_t next = 0;
    bool shown = false;
    for (uint64_t tick = camber_world_tick(world) + 1; tick <= last_tick && !shown; tick++)
        shown = goal_step(wanted, world, trial_frame(self, tick, &next, &frame),
                          tick % stride == 0 || tick == last_tick, &self->sighting);
    camber_frame_free(&frame);
    if (shown) {
        self->changes.size = next * sizeof(trial_change);
        self->drivers = trial_drivers(world);
    }
    return shown;
}

bool trial_write_report(const trial *self, const run_info *parent, const char *path,
                        camber_error *error) {
    report file;
    recording_options about = {.room = "shrink",
                               .scene = parent->scene,
                               .parent = parent->id,
                               .parent_tick = parent->first_tick,
                               .fresh = self->fresh};
    camber_world *world = camber_world_clone(self->opening);
    bool written = world ? report_begin(&file, path, world, about, error) : error_no_memory(error);
    if (written) {
        camber_frame frame = {.rules = camber_world_rules(world)};
        size_t next = 0;
        for (uint64_t tick = camber_world_tick(world) + 1; tick <= self->sighting.tick; tick++)
            report_step(&file, world, trial_frame(self, tick, &next, &frame));
        camber_frame_free(&frame);
        written = report_finish_at(&file, &self->sighting, error);
    }
    camber_world_destroy(world);
    return written;
}

void trial_write_script(const trial *self, camber_buffer *out) {
    camber_buffer line = {0};
    for (size_t i = 0; i < trial_count(self); i++) {
        const trial_change *change = &trial_changes(self)[i];
        camber_buffer_clear(&line);
        size_t map = camber_open_map(&line, NULL);
        camber_put_number(&line, "tick", (double)change->tick);
        if (change->seat == TRIAL_COMMAND) {
            CAMBER_EACH (argument, trial_command(self, change))
                if (strcmp(argument.key, "tick") != 0)
                    camber_put(&line, argument.key, argument.value);
        } else {
            camber_put_text(&line, "car",
                            camber_world_seat_id(self->opening, (uint32_t)change->seat));
            input_write(&change->input, self->opening, &line);
        }
        camber_close(&line, map);
        json_write(camber_value_in(&line), out);
        camber_buffer_append(out, "\n", 1);
        out->failed |= line.failed;
    }
    camber_buffer_free(&line);
}

void trial_free(trial *self) {
    camber_world_destroy(self->opening);
    camber_buffer_free(&self->changes);
    camber_buffer_free(&self->commands);
}
