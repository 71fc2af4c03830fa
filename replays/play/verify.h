/* Simulating a run again and comparing every tick with what was recorded. Each stretch between two
 * keyframes is played from its own, so stretches share the cores and keyframes are checked too. */
#ifndef REPLAYS_PLAY_VERIFY_H
#define REPLAYS_PLAY_VERIFY_H

#include "replays/store/archive.h"
#include "replays/store/run.h"

typedef struct verify_options {
    uint32_t threads;
    /* Optional, and called on the caller's thread. */
    void (*progress)(void *context, uint64_t ticks);
    void *context;
} verify_options;

typedef struct verify_verdict {
    uint64_t ticks; /* that were simulated */
    bool reached_end;
    uint64_t hash; /* that this build computes there */
    bool diverged;
    uint64_t diverged_at; /* the first tick that differs */
    /* CAMBER_OK, or the first thing that could not be played: CAMBER_DAMAGED or CAMBER_TOO_NEW. */
    camber_error obstacle;
} verify_verdict;

static inline bool verify_passed(const verify_verdict *verdict) {
    return !verdict->diverged && verdict->obstacle.status == CAMBER_OK;
}

/* Returns false only when the disk or memory fails, so that there is no verdict. */
bool verify_run(archive *store, const run_info *run, const verify_options *options,
                verify_verdict *verdict, camber_error *error);

#endif
