/* Doing many independent pieces of work on all cores. */
#ifndef REPLAYS_PLAY_PARALLEL_H
#define REPLAYS_PLAY_PARALLEL_H

#include "core/camber.h"

enum { PARALLEL_MAX_THREADS = 256 };

/* How many cores the process may use. */
uint32_t parallel_cores(void);

/* So many calls of `work`, in any order. Jobs take turns, `grain` calls at a time, so a long one
 * holds up no other. A job must stay until `done` is called, on a thread of the pool. */
typedef struct parallel_job {
    void (*work)(void *context, uint32_t index);
    void (*done)(void *context); /* must not call the pool; may be NULL */
    void *context;
    uint32_t count, grain; /* above 0 */

    /* Private. */
    struct parallel_job *next;
    uint32_t begun, finished;
} parallel_job;

/* Threads that wait for jobs. Its calls are for one thread, which is none of those. */
typedef struct parallel_pool parallel_pool;

parallel_pool *parallel_open(uint32_t threads, camber_error *error);
void parallel_submit(parallel_pool *self, parallel_job *job);

/* A pool that gives way takes no core from a thread that is running, and so is slower on a busy
 * machine. It starts out not to. */
void parallel_give_way(parallel_pool *self, bool gives_way);

/* Waits for the calls that have begun, and drops the rest. Takes NULL. */
void parallel_close(parallel_pool *self);

/* Calls `work` on up to so many threads at once, and returns when all are done. The caller's own
 * thread is worker 0. It may be the only one, so each must take on work until none is left. */
void parallel_run(uint32_t threads, void (*work)(void *context, uint32_t worker), void *context);

#endif
