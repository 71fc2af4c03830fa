/* Gives freed memory back to the system every few seconds. A world touches few of its pages, but
 * each touches others, so a heap that is only reused ends up resident from end to end. */
#ifndef SERVER_THREAD_HEAP_TRIM_H
#define SERVER_THREAD_HEAP_TRIM_H

#include "server/thread/job.h"

/* Start from {0}. It must stay until its lane's loop has ended. */
typedef struct sweeper {
    job sweep;
    bool sweeping;
    uint64_t due_ms;
} sweeper;

/* Call it now and then, on the lane's thread. */
void sweeper_tend(sweeper *self, job_lane *lane);

#endif
