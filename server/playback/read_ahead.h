/* Reads a run ahead of the room that plays it, a block of frames at a time, on a worker.
 *
 * Once it has a lane, a read_ahead belongs to that lane's thread, where no call waits for the disk.
 * Its `block` is the worker's for as long as it is `busy`. */
#ifndef SERVER_PLAYBACK_READ_AHEAD_H
#define SERVER_PLAYBACK_READ_AHEAD_H

#include "proto/snapshot/event_log.h"
#include "replays/play/playback.h"
#include "server/playback/library.h"
#include "server/thread/job.h"

/* A stretch of a run in which nothing happens but frames. */
typedef struct frame_block {
    /* What happens before them. */
    camber_world *opening; /* to jump to, or NULL to go on from the block before */
    event_log events;      /* of the step that led to `opening` */
    bool new_scene;        /* its scene may differ from the one that clients were welcomed with */
    camber_buffer seating; /* a catalog_seat for each seat, or empty if they are as they were */
    camber_error trouble;  /* a gap, damage or a divergence; CAMBER_OK for none */

    camber_frame frame;   /* holds the inputs that the first frame is a change from */
    camber_buffer frames; /* as camber_frame_encode writes them */
    size_t played;        /* of those bytes */
    bool last;            /* it has no frames, and no block follows */
} frame_block;

void frame_block_free(frame_block *self); /* and zeroes it */

typedef struct read_ahead {
    run_info run;
    camber_buffer about; /* as catalog_describe writes it */
    frame_block block;
    bool busy;

    job_lane *lane;
    void (*ready)(void *context); /* called when it is no longer busy */
    void *context;

    /* Private. */
    job job;
    archive *store;
    playback *player;
    bool abandoned, seeking, jumped, diverged, ended;
    uint64_t target, seating_until;
    camber_world *shown;
    camber_error trouble; /* for the next block */
} read_ahead;

/* These two block. The first takes `store` even on failure, and reads a block with an opening. */
read_ahead *read_ahead_open(archive *store, const run_info *run, camber_error *error);
void read_ahead_close(read_ahead *self); /* takes NULL */

/* Each replaces `block`, and needs a read_ahead that is not busy. A seek lands on `tick`, or else
 * on the first after it that can be played, or else on the last that can. */
void read_ahead_read_on(read_ahead *self);
void read_ahead_seek(read_ahead *self, uint64_t tick, const camber_world *shown);

/* Has a worker close it, busy or not. `ready` is not called again. */
void read_ahead_abandon(read_ahead *self);

#endif
