#include "server/thread/heap_trim.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { SWEEPER_SECONDS = 5 };

static void sweeper_work(job *sweep) {
    (void)sweep;
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

static void sweeper_on_done(job *sweep) {
    OWNER_OF(sweep, sweeper, sweep)->sweeping = false;
}

void sweeper_tend(sweeper *self, job_lane *lane) {
    if (self->sweeping || loop_now_ms(lane->loop) < self->due_ms)
        return;
    *self = (sweeper){.sweep = {.work = sweeper_work, .done = sweeper_on_done},
                      .sweeping = true,
                      .due_ms = loop_after_seconds(lane->loop, SWEEPER_SECONDS)};
    job_submit(lane, &self->sweep);
}
