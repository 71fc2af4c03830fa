/* One world of a batch, from a seed to an ending. An episode belongs to one thread at a time, and
 * a recorded one blocks it while the recorder's queue is full. */
#ifndef SERVER_BATCH_BATCH_EPISODE_H
#define SERVER_BATCH_BATCH_EPISODE_H

#include "replays/record/recorder.h"
#include "server/batch/batch_plan.h"
#include "server/load/class_list.h"
#include "server/report/script_failure.h"

typedef struct episode_seat {
    field_text id;
    camber_input input; /* a driver's, for the step in hand */
    batch_terms earned; /* in the last step */
    double progress;    /* as of the last tick; NAN while the car is not in the world */
    double worth;       /* of its variables, as of the last tick */
    camber_bot bot;
} episode_seat;

/* What all the episodes of a batch share. */
typedef struct episode_stage {
    batch_plan plan;
    camber_scene *scene;
    class_list classes;
    camber_buffer first_vars;
    recorder *recorder; /* NULL unless the plan records */
} episode_stage;

/* Start from {.stage, .seats}. */
typedef struct episode {
    const episode_stage *stage;
    episode_seat *seats;
    camber_world *world;
    recording *recording;
    uint64_t first_tick; /* past the countdown, if that is skipped */
    const char *ending;  /* NULL while it goes on */
    bool truncated, crashed;
    script_failure failure; /* since the caller last cleared it, perhaps in an earlier episode */
    uint64_t failure_seed;
} episode;

/* What is left of an episode. */
typedef struct episode_summary {
    const char *ending;
    uint64_t seed, tick, hash;
    char run[RUN_ID_SIZE]; /* "" unless its recording was kept */
} episode_summary;

/* Gives up the episode in hand for a new one. On failure nothing has changed. */
bool episode_open(episode *self, uint64_t seed, camber_error *error);

/* Holds the seats' inputs for so many ticks, or until the episode ends. Returns how many it ran. */
uint32_t episode_play(episode *self, uint32_t ticks);

/* Ends the recording of an episode that has ended. Its world stays. */
episode_summary episode_conclude(episode *self);

void episode_close(episode *self);

#endif
