/* How long work finds out that nobody waits for it any more. */
#ifndef REPLAYS_STORE_DEMAND_H
#define REPLAYS_STORE_DEMAND_H

#include <stdbool.h>

typedef struct demand {
    bool (*is_wanted)(void *context); /* called on the worker's thread; NULL for always */
    void *context;
} demand;

#endif
