#include "server/thread/job.h"

static void job_start_next(job_lane *lane);

static void job_on_worker(uv_work_t *request) {
    job *self = OWNER_OF(request, job, request);
    self->work(self);
}

static void job_on_loop(uv_work_t *request, int status) {
    (void)status; /* a job that has begun is never cancelled */
    job *self = OWNER_OF(request, job, request);
    self->lane->running--;
    job_start_next(self->lane);
    self->done(self);
}

static void job_start_next(job_lane *lane) {
    if (lane->running == lane->width || list_empty(&lane->waiting))
        return;
    job *next = OWNER_OF(lane->waiting.next, job, link);
    list_remove(&next->link);
    lane->running++;
    uv_queue_work(&lane->loop->uv, &next->request, job_on_worker, job_on_loop);
}

void job_lane_init(job_lane *lane, loop *owner, uint32_t width) {
    *lane = (job_lane){.loop = owner, .width = width};
    list_init(&lane->waiting);
}

void job_submit(job_lane *lane, job *self) {
    self->lane = lane;
    list_init(&self->link);
    list_append(&lane->waiting, &self->link);
    job_start_next(lane);
}

bool job_withdraw(job *self) {
    bool waits = !list_empty(&self->link);
    list_remove(&self->link);
    return waits;
}
