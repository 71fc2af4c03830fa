/* Work that would hold a loop up, done on libuv's worker threads.
 *
 * Jobs queue in lanes. A lane runs few at once, which bounds their memory and keeps one kind of
 * work from taking every worker. A lane belongs to its loop's thread. */
#ifndef SERVER_THREAD_JOB_H
#define SERVER_THREAD_JOB_H

#include "server/thread/loop.h"

typedef struct job_lane {
    loop *loop;
    list waiting;
    uint32_t width, running; /* how many may run at once, and how many do */
} job_lane;

/* Lies inside what it works on, which must stay until `done`. */
typedef struct job {
    void (*work)(struct job *job); /* on a worker */
    void (*done)(struct job *job); /* back on the loop; it may free the job */
    /* Private. */
    job_lane *lane;
    list link;
    uv_work_t request;
} job;

void job_lane_init(job_lane *lane, loop *owner, uint32_t width);
void job_submit(job_lane *lane, job *self);

/* Takes back a job that still waits its turn, and says whether it did. `done` is then not called.
 */
bool job_withdraw(job *self);

#endif
