/* A run in a form that can be edited: an opening world, and a list of input changes and commands.
 */
#ifndef REPLAYS_SEARCH_TRIAL_H
#define REPLAYS_SEARCH_TRIAL_H

#include "replays/play/playback.h"
#include "replays/search/goal.h"

enum { TRIAL_MAX_CHANGES = 4 << 20, TRIAL_COMMAND = -1 };

typedef struct trial_change {
    uint64_t tick;
    int seat; /* or TRIAL_COMMAND */
    camber_input input;
    size_t command; /* where it starts in the trial's `commands` */
} trial_change;

typedef struct trial {
    camber_world *opening;
    bool fresh;             /* camber_world_create makes it */
    camber_buffer changes;  /* an array, in tick order */
    camber_buffer commands; /* values, end to end */

    /* Where the goal shows, which is the end of the run. */
    goal_sighting sighting;
    uint32_t drivers; /* seats taken there */
} trial;

static inline trial_change *trial_changes(const trial *self) {
    return (trial_change *)(void *)self->changes.data;
}

static inline size_t trial_count(const trial *self) {
    return self->changes.size / sizeof(trial_change);
}

size_t trial_command_count(const trial *self);

/* Whether `camber run` can open it: fresh, with every seat taken. */
bool trial_is_scriptable(const trial *self);

/* Reads a run up to where the goal first shows; CAMBER_INVALID if it never does. Free the trial
 * even after a failure. */
bool trial_load(trial *self, playback *cursor, const goal *wanted, camber_error *error);

/* Plays the changes on `world`, which stands at the opening, up to `last_tick` at most. Returns
 * whether the goal shows, and if so ends the trial there. Invariants are checked at every
 * `stride`th tick and the last. */
bool trial_play(trial *self, camber_world *world, const goal *wanted, uint64_t last_tick,
                uint64_t stride);

/* Writes an export with a mark on the sighting. `parent` is the run that it was cut from. */
bool trial_write_report(const trial *self, const run_info *parent, const char *path,
                        camber_error *error);

/* Appends the changes as a script's lines. Check `out->failed`. */
void trial_write_script(const trial *self, camber_buffer *out);

void trial_free(trial *self);

#endif
