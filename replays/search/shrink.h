/* Cutting a trial down while its goal still shows. An edit is kept if it leaves fewer seats, else
 * fewer drivers, else fewer changes, else fewer ticks, else plainer inputs, and it may never take
 * longer than the original did. The result is a local minimum, and the same every time. */
#ifndef REPLAYS_SEARCH_SHRINK_H
#define REPLAYS_SEARCH_SHRINK_H

#include "replays/search/trial.h"

typedef struct shrink_options {
    /* Optional, and asked before each attempt. Returning false settles for the best so far. */
    bool (*progress)(void *context, uint64_t attempts);
    void *context;
} shrink_options;

/* Fails only for lack of memory, which leaves the best so far. */
bool shrink_trial(trial *best, const goal *wanted, const shrink_options *options,
                  camber_error *error);

#endif
