/* Doing many independent jobs on all cores. */
#ifndef REPLAYS_PLAY_PARALLEL_H
#define REPLAYS_PLAY_PARALLEL_H

#include <stdint.h>

enum { CREW_MAX_THREADS = 256 };

/* How many cores the process may use. */
uint32_t crew_cores(void);

/* Calls `work` on so many threads at once, and returns when all are done. The caller's own thread
 * is worker 0. If threads cannot be had there are fewer, so each must take jobs until none is left.
 */
void crew_run(uint32_t threads, void (*work)(void *context, uint32_t worker), void *context);

#endif
