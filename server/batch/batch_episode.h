/* One world of a batch, from its opening to an ending. An episode belongs to one thread at a time,
 * and a recorded one blocks it while the recorder's queue is full. */
#ifndef SERVER_BATCH_BATCH_EPISODE_H
#define SERVER_BATCH_BATCH_EPISODE_H

#include "replays/record/recorder.h"
#include "server/batch/batch_plan.h"
#include "server/batch/batch_tracks.h"
#include "server/load/class_list.h"
#include "server/report/script_failure.h"

typedef struct episode_seat {
    camber_input input; /* a driver's, for the step in hand */
    batch_terms earned; /* in the last step */
    double progress;    /* as of the last tick; NAN while the car is not in the world */
    double worth;       /* of its variables, as of the last tick */
    double metres;      /* that it has been paid for in this episode */
    const char *ending; /* its own, if each seat has one; NULL while it goes on */
    uint64_t last_tick; /* 0 until the tick of that ending is over */
    bool truncated, finished, on_road;
    uint32_t delay;
    field_text id;
    camber_bot bot;
    camber_input delayed[BATCH_MAX_DELAY + 1]; /* by tick, round and round */
} episode_seat;

/* What all the episodes of a batch share. */
typedef struct episode_stage {
    batch_plan plan;
    batch_tracks tracks;
    class_list classes;
    camber_buffer first_vars;
    recorder *recorder; /* NULL unless the plan records */
} episode_stage;

/* Start from {.stage, .observations}. */
typedef struct episode {
    const episode_stage *stage;
    float *observations; /* a row for each driver */
    episode_seat *seats;
    camber_world *world;
    recording *recording;
    uint64_t first_tick; /* past the countdown and the set-up */
    const char *ending;  /* NULL while it goes on */
    uint32_t track;
    bool fresh; /* the world is as its seed made it */
    bool truncated, crashed, race_over;
    script_failure failure; /* since the caller last cleared it, perhaps in an earlier episode */
    uint64_t failure_seed;
} episode;

/* What is left of an episode. */
typedef struct episode_summary {
    const char *ending;
    uint64_t seed, tick, hash;
    uint32_t track;
    char run[RUN_ID_SIZE]; /* "" unless its recording was kept */
} episode_summary;

/* ---- For batch_opening.h ---- */

/* Steps a world that has yet to begin, with the commands of `frame`, which it clears. Fails if
 * one of them is refused. */
bool episode_prepare(episode *self, camber_frame *frame, camber_error *error);

/* Counts from here on. */
void episode_begin(episode *self);

/* ---- Playing ---- */

/* Holds the drivers' inputs for so many ticks, or until the episode ends. With `autopilot`,
 * built-in drivers give them. Returns how many it ran. */
uint32_t episode_play(episode *self, uint32_t ticks, bool autopilot);

/* Fills in `observations`. A seat that has ended keeps its last. */
void episode_observe(episode *self);

/* Ends the recording of an episode that has ended. Its world stays. */
episode_summary episode_conclude(episode *self);

void episode_close(episode *self);

#endif
