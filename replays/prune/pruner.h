/* A thread that keeps an archive within its bounds, through a connection of its own. */
#ifndef REPLAYS_PRUNE_PRUNER_H
#define REPLAYS_PRUNE_PRUNER_H

#include "replays/prune/retention.h"

typedef struct pruner pruner;

typedef struct pruner_options {
    const char *path; /* of an archive; it must outlast the pruner */
    retention keep;
    /* Optional, and called on the pruner's thread: one alert when pruning starts to fail. */
    void (*log)(void *context, bool alert, const char *message);
    void *context;
} pruner_options;

/* Fails as archive.h says. The thread inherits the caller's signal mask. */
pruner *pruner_open(const pruner_options *options, camber_error *error);

/* Stops within one step. Takes NULL. */
void pruner_close(pruner *self);

typedef struct pruner_totals {
    uint64_t runs, failures;
} pruner_totals;

/* From any thread. All zero for NULL. */
pruner_totals pruner_totals_of(const pruner *self);

#endif
