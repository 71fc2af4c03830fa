/* What is known of a run without playing it. A run is an opening state and the frames after it. */
#ifndef REPLAYS_STORE_RUN_H
#define REPLAYS_STORE_RUN_H

#include "core/camber.h"

enum {
    RUN_ID_SIZE = 48,   /* holds any run's id, with its NUL */
    RUN_NAME_SIZE = 256 /* the same for rooms, scenes, drivers and accounts; longer ones are cut */
};

enum { RUN_MAX_LABEL_BYTES = 127, RUN_MAX_DATA_BYTES = 1024 };

/* What a backend attaches to a match. Each is "" for none. */
typedef struct run_tag {
    char label[RUN_MAX_LABEL_BYTES + 1];
    char data[RUN_MAX_DATA_BYTES + 1]; /* a map, as JSON */
} run_tag;

typedef enum run_state {
    RUN_RECORDING,
    RUN_FINISHED,
    RUN_INTERRUPTED /* its writer died, or it was exported before its end */
} run_state;

typedef struct run_info {
    int64_t key; /* its row in the archive that it was read from */
    char id[RUN_ID_SIZE];
    char room[RUN_NAME_SIZE], scene[RUN_NAME_SIZE], build[RUN_NAME_SIZE];
    char parent[RUN_ID_SIZE]; /* the run that it branched from, or "" */
    uint64_t parent_tick;
    uint64_t seed;
    uint32_t rules, seats, tick_rate;
    uint64_t first_tick, last_tick; /* of its opening state and of its last frame */
    uint64_t hash;                  /* at the last tick */
    run_state state;
    bool pruned; /* only its drivers, laps and results are left */
} run_info;

/* Makes up a short random id. Any thread may call it. */
void run_mint_id(char id[RUN_ID_SIZE]);

/* Bits that no other call, thread or process gets. */
uint64_t run_entropy(void);

/* Copies as much of `name` as is valid and fits. NULL gives "". */
void run_copy_name(char *to, size_t size, const char *name);

/* Fails with CAMBER_INVALID for a run that has been pruned. */
bool run_check_frames(const run_info *run, camber_error *error);

const char *run_state_name(run_state state);

#endif
