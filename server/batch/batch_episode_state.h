/* The inside of an episode, for the files that open, play and referee it. */
#ifndef SERVER_BATCH_BATCH_EPISODE_STATE_H
#define SERVER_BATCH_BATCH_EPISODE_STATE_H

#include "replays/record/recorder.h"
#include "server/batch/batch_plan.h"
#include "server/batch/batch_tracks.h"
#include "server/load/class_list.h"
#include "server/report/script_failure.h"

typedef struct episode_seat {
    batch_terms earned; /* in the last step */
    double progress;    /* as of the last tick; NAN while the car is not in the world */
    double worth;       /* of its variables, as of the last tick */
    double metres;      /* that it has been paid for in this episode */
    const char *ending; /* its own, if each seat has one; NULL while it goes on */
    uint64_t last_tick; /* 0 until the tick of that ending is over */
    bool truncated, finished, on_road;
    bool gone; /* it had been eliminated, and so had ended, in the state that was restored */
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

/* Start from {.stage, .inputs, .observations}. */
typedef struct episode {
    const episode_stage *stage;
    const camber_input *inputs; /* for the step in hand */
    float *observations;        /* these two have an item or a row for each driver */
    episode_seat *seats;
    camber_world *world;
    recording *recording;
    uint64_t first_tick;   /* past the countdown and the set-up */
    double raced_before_s; /* by the state that it was restored from */
    const char *ending;    /* NULL while it goes on */
    uint32_t track;
    bool fresh; /* the world is as its seed made it */
    bool truncated, crashed, race_over;
    bool grace_over;        /* the race has ended for those who were still on their way */
    script_failure failure; /* since the caller last cleared it, perhaps in an earlier episode */
    uint64_t failure_seed;
} episode;

static inline uint32_t episode_number_of(const episode *self, const episode_seat *seat) {
    return (uint32_t)(seat - self->seats);
}

#endif
