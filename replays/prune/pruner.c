#include "replays/prune/pruner.h"

#include "replays/store/sql.h"

#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define PAUSE_SECONDS 2.0
#define MAX_PAUSE_SECONDS 60.0
#define IDLE_SHARE 0.05 /* of its time, at most, goes into finding that nothing can be removed */

struct pruner {
    pruner_options options;
    pthread_t thread;
    int bell; /* an eventfd, which ends a pause */
    atomic_bool closing;
    atomic_uint_fast64_t runs, failures;

    /* The thread's own. */
    archive *store;
    bool failing, overfull;
};

PRINTF_LIKE(3) static void pruner_log(const pruner *self, bool alert, const char *format, ...) {
    char words[768], message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    snprintf(message, sizeof message, "%s: %s", self->options.path, words);
    if (self->options.log)
        self->options.log(self->options.context, alert, message);
}

static bool pruner_is_wanted(void *context) {
    return !((const pruner *)context)->closing;
}

/* Returns the seconds that it spent on removing nothing. */
static double pruner_pass(pruner *self) {
    double began = sql_steady_now();
    retention_pass pass = {.keep = self->options.keep, .cuts = true};
    camber_error error;
    bool failed = !retention_prune(self->store, &pass, &error);
    if (pass.runs)
        pruner_log(self, false, "pruned %" PRIu64 " old run%s", pass.runs,
                   pass.runs == 1 ? "" : "s");
    self->runs += pass.runs;
    if (self->closing)
        return 0;
    if (failed && !self->failing)
        pruner_log(self, true, "pruning is failing: %s", error.message);
    if (!failed && self->failing)
        pruner_log(self, false, "pruning works again");
    if (pass.excess_bytes && !self->overfull)
        pruner_log(self, false, RETENTION_EXCESS_WORDS, pass.excess_bytes);
    self->failures += failed;
    self->failing = failed;
    self->overfull = failed ? self->overfull : pass.excess_bytes > 0;
    return pass.runs || failed ? pass.ranking_seconds : sql_steady_now() - began;
}

static void *pruner_work(void *context) {
    pruner *self = context;
    while (!self->closing) {
        double idle = pruner_pass(self);
        double pause = real_clamp(idle / IDLE_SHARE, PAUSE_SECONDS, MAX_PAUSE_SECONDS);
        poll(&(struct pollfd){.fd = self->bell, .events = POLLIN}, 1, (int)(pause * 1000));
    }
    return NULL;
}

static void pruner_free(pruner *self) {
    archive_close(self->store);
    if (self->bell >= 0)
        close(self->bell);
    free(self);
}

pruner *pruner_open(const pruner_options *options, camber_error *error) {
    pruner *self = calloc(1, sizeof *self);
    if (!self) {
        error_no_memory(error);
        return NULL;
    }
    self->options = *options;
    self->bell = eventfd(0, EFD_CLOEXEC);
    self->store = archive_open_to_write(options->path, ARCHIVE_EDIT, error);
    if (self->store) {
        archive_heed(self->store, (demand){pruner_is_wanted, self});
        if (self->bell >= 0 && pthread_create(&self->thread, NULL, pruner_work, self) == 0)
            return self;
        error_set(error, CAMBER_ENVIRONMENT, "cannot start a thread to prune it");
    }
    pruner_free(self);
    return NULL;
}

void pruner_close(pruner *self) {
    if (!self)
        return;
    self->closing = true;
    eventfd_write(self->bell, 1);
    pthread_join(self->thread, NULL);
    pruner_free(self);
}

pruner_totals pruner_totals_of(const pruner *self) {
    return self ? (pruner_totals){self->runs, self->failures} : (pruner_totals){0};
}
