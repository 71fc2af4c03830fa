/* Reads a run ahead of the room that plays it, a reel at a time, on a worker.
 *
 * Once it has a lane, a projector belongs to that lane's thread, where no call waits for the disk.
 * Its `reel` is the worker's for as long as it is `busy`. */
#ifndef SERVER_PLAYBACK_READ_AHEAD_H
#define SERVER_PLAYBACK_READ_AHEAD_H

#include "proto/snapshot/event_log.h"
#include "replays/play/playback.h"
#include "server/playback/library.h"
#include "server/thread/job.h"

/* A stretch of a run in which nothing happens but frames. */
typedef struct reel {
    /* What happens before them. */
    camber_world *opening; /* to jump to, or NULL to go on from the reel before */
    event_log events;      /* of the step that led to `opening` */
    bool restaged;         /* its scene may differ from the one that clients were welcomed with */
    camber_buffer cast;    /* a catalog_seat for each seat, or empty if they are as they were */
    camber_error trouble;  /* a gap, damage or a divergence; CAMBER_OK for none */

    camber_frame frame;   /* holds the inputs that the first frame is a change from */
    camber_buffer frames; /* as camber_frame_encode writes them */
    size_t played;        /* of those bytes */
    bool last;            /* it has no frames, and no reel follows */
} reel;

void reel_free(reel *self); /* and zeroes it */

typedef struct projector {
    run_info run;
    camber_buffer about; /* as catalog_describe writes it */
    reel reel;
    bool busy;

    job_lane *lane;
    void (*ready)(void *context); /* called when it is no longer busy */
    void *context;

    /* Private. */
    job job;
    archive *store;
    playback *cursor;
    bool abandoned, seeking, jumped, diverged, ended;
    uint64_t target, cast_until;
    camber_world *shown;
    camber_error trouble; /* for the next reel */
} projector;

/* These two block. The first takes `store` even on failure, and reads a reel with an opening. */
projector *projector_open(archive *store, const run_info *run, camber_error *error);
void projector_close(projector *self); /* takes NULL */

/* Each replaces `reel`, and needs a projector that is not busy. A seek lands on `tick`, or else on
 * the first after it that can be played, or else on the last that can. */
void projector_read_on(projector *self);
void projector_seek(projector *self, uint64_t tick, const camber_world *shown);

/* Has a worker close it, busy or not. `ready` is not called again. */
void projector_abandon(projector *self);

#endif
