/* Gives freed memory back to the system every few seconds. A world touches few of its pages, but
 * each touches others, so a heap that is only reused ends up resident from end to end. */
#ifndef SERVER_THREAD_HEAP_TRIM_H
#define SERVER_THREAD_HEAP_TRIM_H

#include "server/thread/job.h"

/* Start from {0}. It must stay until its lane's loop has ended. */
typedef struct heap_trim {
    job trim;
    bool busy;
    uint64_t due_ms;
} heap_trim;

/* Call it now and then, on the lane's thread. */
void heap_trim_tend(heap_trim *self, job_lane *lane);

#endif
