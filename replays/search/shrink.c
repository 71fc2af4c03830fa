#include "replays/search/shrink.h"

#include "core/command/input.h"
#include "core/data/error.h"
#include "core/math/real.h"
#include "replays/play/opening.h"

enum { ROUGH_STRIDE = 16 }; /* between checks of the invariants, while that still gains anything */

typedef struct shrinker {
    trial *best;
    trial edit; /* It borrows the commands of the best, and its opening unless it has made one. */
    const goal *wanted;
    const shrink_options *options;
    uint64_t first_tick, last_tick, stride;
    uint64_t attempts, gains;
    bool stopped, failed;
} shrinker;

/* ---- Trying an edit ---- */

/* Keys can give an axis of none or full scale, so that is plainer than one between. */
static unsigned shrink_channel_cost(const camber_input *input, const input_channel *channel) {
    int32_t value = input_get(input, channel);
    if (channel->named)
        return (unsigned)__builtin_popcount((unsigned)value);
    return value == 0 ? 0 : value == channel->max || value == -channel->max ? 1 : 2;
}

static uint64_t shrink_input_cost(const trial *self) {
    size_t channels = input_channel_count(camber_world_rules(self->opening));
    uint64_t cost = 0;
    for (size_t i = 0; i < trial_count(self); i++)
        for (const input_channel *axis = input_channels; axis < input_channels + channels; axis++)
            cost += shrink_channel_cost(&trial_changes(self)[i].input, axis);
    return cost;
}

static bool shrink_is_smaller(const trial *a, const trial *b) {
    const uint64_t costs[][2] = {{!trial_is_scriptable(a), !trial_is_scriptable(b)},
                                 {camber_world_seats(a->opening), camber_world_seats(b->opening)},
                                 {a->drivers, b->drivers},
                                 {trial_count(a), trial_count(b)},
                                 {a->sighting.tick, b->sighting.tick},
                                 {shrink_input_cost(a), shrink_input_cost(b)}};
    for (size_t i = 0; i < COUNT_OF(costs); i++)
        if (costs[i][0] != costs[i][1])
            return costs[i][0] < costs[i][1];
    return false;
}

/* Starts an edit with no changes in it. */
static void shrink_begin(shrinker *self) {
    self->edit.opening = self->best->opening;
    self->edit.fresh = self->best->fresh;
    camber_buffer_clear(&self->edit.changes);
}

static void shrink_keep(shrinker *self, const trial_change *changes, size_t count) {
    camber_buffer_append(&self->edit.changes, changes, count * sizeof *changes);
}

/* Plays the edit up to `last_tick` at most, and makes it the best if it is. */
static bool shrink_try(shrinker *self, uint64_t last_tick) {
    const shrink_options *options = self->options;
    trial *edit = &self->edit, *best = self->best;
    edit->commands = best->commands;
    self->stopped |= options->progress && !options->progress(options->context, self->attempts++);
    camber_world *world = edit->opening ? camber_world_clone(edit->opening) : NULL;
    self->failed |= (edit->opening && !world) || edit->changes.failed || edit->commands.failed;
    self->stopped |= self->failed;
    bool better = world && !self->stopped &&
                  trial_play(edit, world, self->wanted, last_tick, self->stride) &&
                  shrink_is_smaller(edit, best);
    camber_world_destroy(world);
    if (better) {
        trial beaten = *best;
        *best = *edit;
        *edit = beaten;
        self->gains++;
    }
    if (edit->opening != best->opening)
        camber_world_destroy(edit->opening);
    return better;
}

/* ---- The edits ---- */

static void shrink_add_leave(shrinker *self, uint32_t seat) {
    camber_buffer *commands = &self->best->commands;
    trial_change leave = {
        .tick = self->first_tick + 1, .seat = TRIAL_COMMAND, .command = commands->size};
    size_t map = camber_open_map(commands, NULL);
    camber_put_text(commands, "command", "seat.leave");
    camber_put_text(commands, "entityId", camber_world_seat_id(self->best->opening, seat));
    camber_close(commands, map);
    shrink_keep(self, &leave, 1);
}

/* `camber run` takes every seat, so those that opened empty leave at once, or failing that stay. */
static void shrink_fill_seats(shrinker *self) {
    const trial *best = self->best;
    for (int leave = 1; leave >= 0 && best->fresh && !trial_is_scriptable(best); leave--) {
        bool taken[CAMBER_MAX_SEATS];
        camber_world_options options = opening_options(best->opening, taken);
        options.taken = NULL;
        shrink_begin(self);
        self->edit.opening = camber_world_create(camber_world_scene(best->opening), &options, NULL);
        for (uint32_t seat = 0; leave && seat < options.seats; seat++)
            if (!taken[seat])
                shrink_add_leave(self, seat);
        shrink_keep(self, trial_changes(best), trial_count(best));
        shrink_try(self, self->last_tick);
    }
}

/* Keeps all but the inputs of `seat`. With `close_up`, the seats after it move down by one. */
static void shrink_keep_others(shrinker *self, int seat, bool close_up) {
    for (size_t i = 0; i < trial_count(self->best); i++) {
        trial_change change = trial_changes(self->best)[i];
        if (change.seat == seat)
            continue;
        change.seat -= close_up && change.seat > seat;
        shrink_keep(self, &change, 1);
    }
}

static bool shrink_remove_seat(shrinker *self, uint32_t seat) {
    bool taken[CAMBER_MAX_SEATS];
    camber_world_options options = opening_options(self->best->opening, taken);
    if (!self->best->fresh || --options.seats == 0)
        return false;
    memmove(&taken[seat], &taken[seat + 1], (options.seats - seat) * sizeof *taken);
    shrink_begin(self);
    self->edit.opening =
        camber_world_create(camber_world_scene(self->best->opening), &options, NULL);
    shrink_keep_others(self, (int)seat, true);
    return shrink_try(self, self->last_tick);
}

/* Removes each seat, or else has its driver leave at the start, or else sit still. */
static void shrink_drivers(shrinker *self) {
    for (uint32_t seat = camber_world_seats(self->best->opening); seat-- > 0 && !self->stopped;) {
        bool gone = shrink_remove_seat(self, seat);
        for (int leave = 1; leave >= 0 && !gone; leave--) {
            shrink_begin(self);
            if (leave)
                shrink_add_leave(self, seat);
            shrink_keep_others(self, (int)seat, false);
            gone = shrink_try(self, self->last_tick);
        }
    }
}

/* Drops runs of changes, halving their length down to single ones: delta debugging. */
static void shrink_changes(shrinker *self) {
    const trial *best = self->best;
    for (size_t length = trial_count(best); length && !self->stopped; length /= 2) {
        for (size_t at = 0; at < trial_count(best) && !self->stopped;) {
            size_t end = at + length < trial_count(best) ? at + length : trial_count(best);
            shrink_begin(self);
            shrink_keep(self, trial_changes(best), at);
            shrink_keep(self, trial_changes(best) + end, trial_count(best) - end);
            if (!shrink_try(self, self->last_tick))
                at = end;
        }
    }
}

/* Brings change `index` and all after it forward by `ticks`. */
static bool shrink_hasten(shrinker *self, size_t index, uint64_t ticks) {
    shrink_begin(self);
    for (size_t i = 0; i < trial_count(self->best); i++) {
        trial_change change = trial_changes(self->best)[i];
        change.tick -= i >= index ? ticks : 0;
        shrink_keep(self, &change, 1);
    }
    return shrink_try(self, self->best->sighting.tick);
}

/* Shortens the wait before each change by as much as can go. */
static void shrink_waits(shrinker *self) {
    const trial *best = self->best;
    for (size_t i = 0; i < trial_count(best) && !self->stopped; i++) {
        uint64_t earliest = i ? trial_changes(best)[i - 1].tick : self->first_tick + 1;
        uint64_t ticks = trial_changes(best)[i].tick - earliest;
        while (ticks && i < trial_count(best) && !self->stopped)
            if (ticks > trial_changes(best)[i].tick - earliest || !shrink_hasten(self, i, ticks))
                ticks /= 2;
    }
}

/* The values that might do for a channel: an axis at none or else at full scale, and a mask with
 * one button less. */
static int32_t shrink_plainer(const input_channel *channel, int32_t was, unsigned form) {
    if (channel->named)
        return was & ~(1 << form);
    return form > 1 ? was : !form || !was ? 0 : was > 0 ? channel->max : channel->min;
}

static void shrink_channel(shrinker *self, size_t change, const input_channel *channel,
                           unsigned form) {
    const trial *best = self->best;
    int32_t was = input_get(&trial_changes(best)[change].input, channel);
    int32_t plainer = shrink_plainer(channel, was, form);
    if (plainer == was)
        return;
    shrink_begin(self);
    shrink_keep(self, trial_changes(best), trial_count(best));
    if (!self->edit.changes.failed)
        input_set(&trial_changes(&self->edit)[change].input, channel, plainer);
    shrink_try(self, best->sighting.tick);
}

static void shrink_inputs(shrinker *self) {
    size_t channels = input_channel_count(camber_world_rules(self->best->opening));
    size_t tries = CAMBER_MAX_BUTTONS * channels;
    for (size_t attempt = 0; attempt / tries < trial_count(self->best) && !self->stopped; attempt++)
        shrink_channel(self, attempt / tries, &input_channels[attempt % channels],
                       (unsigned)(attempt % tries / channels));
}

static void shrink_until_stuck(shrinker *self, uint64_t stride) {
    self->stride = stride;
    for (uint64_t before = UINT64_MAX; before != self->gains && !self->stopped;) {
        before = self->gains;
        shrink_fill_seats(self);
        shrink_drivers(self);
        shrink_changes(self);
        shrink_waits(self);
        shrink_inputs(self);
    }
}

/* A check at a stride may have overlooked the first tick that is broken. */
static void shrink_find_first(shrinker *self) {
    camber_world *world = camber_world_clone(self->best->opening);
    if (world)
        trial_play(self->best, world, self->wanted, self->best->sighting.tick, 1);
    self->failed |= !world;
    camber_world_destroy(world);
}

bool shrink_trial(trial *best, const goal *wanted, const shrink_options *options,
                  camber_error *error) {
    goal same = *wanted;
    goal_read_note(&same, best->sighting.note);
    shrinker self = {.best = best,
                     .wanted = &same,
                     .options = options,
                     .first_tick = camber_world_tick(best->opening),
                     .last_tick = best->sighting.tick};
    if (best->sighting.kind == GOAL_INVARIANT) {
        shrink_until_stuck(&self, ROUGH_STRIDE);
        shrink_find_first(&self);
        self.last_tick = best->sighting.tick; /* Checking every tick is too slow for detours. */
    }
    shrink_until_stuck(&self, 1);
    camber_buffer_free(&self.edit.changes);
    return !self.failed || error_no_memory(error);
}
