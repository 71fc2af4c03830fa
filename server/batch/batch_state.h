/* The inside of a batch, for the files that take its orders, work on it and report on it. */
#ifndef SERVER_BATCH_BATCH_STATE_H
#define SERVER_BATCH_BATCH_STATE_H

#include "server/batch/batch_opening.h"

/* Numbers are packed as they lie in memory. */
#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the arrays of a batch are little-endian"
#endif

enum { BATCH_AXES = 3, BATCH_TERMS = 3 };

typedef struct batch_lane {
    episode episode;
    bool reopens;       /* with `asked_seed`, in the reset in hand */
    bool changed;       /* by the order in hand */
    bool unreported;    /* it changed in an order that failed, and has not been reset since */
    bool went_backward; /* in the last step that began with this world */
    uint64_t asked_seed, next_seed;
    uint32_t played;
    episode_summary ended; /* its `ending` is NULL unless the last step ended an episode */
} batch_lane;

/* Its `reason` is NULL unless the last step ended the seat. */
struct seat_ending {
    const char *reason;
    uint64_t tick;
};

struct batch {
    episode_stage stage;
    camber_buffer request; /* the keys of `batch.create` that `usual` points into */
    opening usual;
    size_t drivers, reading;              /* in a world; the floats that each of them sees */
    size_t button_count;                  /* that follow the axes of an action */
    uint16_t buttons[CAMBER_MAX_BUTTONS]; /* the mask of each */
    size_t world_bytes;
    bool draws_tracks;
    int32_t unreported; /* how many lanes are */
    _Atomic uint64_t *budget;
    uint64_t charged;

    /* The order in hand. */
    uint32_t ticks;        /* 0 for a reset */
    uint32_t first, count; /* of the worlds that it is for */
    bool backward;         /* so it begins with the worlds that the last step left in the cache */
    bool wants_hashes, autopilot;
    camber_buffer reset_request;
    opening reset;
    _Atomic bool failed;
    camber_error error; /* of whichever world failed first */

    batch_lane *lanes;
    camber_input *inputs; /* by world and then by driver */

    /* What a reply carries, by world and then by driver. */
    float *observations, *final_observations, *rewards, *terms;
    uint8_t *terminated, *truncated;
    uint32_t *tracks;
    struct seat_ending *seat_endings; /* these three only if each seat has its own */
    uint8_t *seat_terminated, *seat_truncated;
    uint64_t *seeds, *world_ticks, *hashes;
};

#endif
