#include "server/thread/heap_trim.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { HEAP_TRIM_SECONDS = 5 };

static void heap_trim_work(job *trim) {
    (void)trim;
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

static void heap_trim_on_done(job *trim) {
    OWNER_OF(trim, heap_trim, trim)->busy = false;
}

void heap_trim_tend(heap_trim *self, job_lane *lane) {
    if (self->busy || loop_now_ms(lane->loop) < self->due_ms)
        return;
    *self = (heap_trim){.trim = {.work = heap_trim_work, .done = heap_trim_on_done},
                        .busy = true,
                        .due_ms = loop_after_seconds(lane->loop, HEAP_TRIM_SECONDS)};
    job_submit(lane, &self->trim);
}
