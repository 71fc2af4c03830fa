#include "server/route/fetch.h"

#include <stdlib.h>
#include <time.h>

static double fetch_processor_ms(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
}

bool fetch_is_wanted(void *context) {
    fetch *self = context;
    self->outlasted = self->slow_lane && !self->slow && fetch_processor_ms() > self->trial_end_ms;
    return !self->outlasted && !self->abandoned;
}

static void fetch_work(job *work) {
    fetch *self = OWNER_OF(work, fetch, job);
    self->trial_end_ms = fetch_processor_ms() + FETCH_TRIAL_MS;
    self->produced = self->produce(self, service_of(self->request->link)) && !self->outlasted &&
                     !self->abandoned && (!self->body.failed || error_no_memory(&self->why.error));
}

static void fetch_answer(fetch *self) {
    if (!self->produced && self->abandoned)
        refuse(&self->why, REFUSAL_OVERLOADED,
               "the request was given up, since its connection was closed");
    if (!self->produced)
        http_refuse(self->request, &self->why);
    else if (self->type)
        http_respond(self->request, HTTP_STATUS_OK, self->type, self->body.data, self->body.size);
    else
        http_respond_json(self->request, HTTP_STATUS_OK, camber_value_in(&self->body));
    task_cancel(&self->chore);
    camber_buffer_free(&self->body);
    free(self);
}

/* A client that has left cannot be told from one that has only closed its sending side, and waits.
 * So that one still gets whatever is quick. */
static bool fetch_has_lost_client(const fetch *self) {
    const connection *link = self->request->link;
    return !connection_is_open(link) || (self->slow && connection_peer_is_done(link));
}

static void fetch_on_done(job *work) {
    fetch *self = OWNER_OF(work, fetch, job);
    self->slow |= self->outlasted;
    if (fetch_has_lost_client(self))
        self->abandoned = true;
    if (self->abandoned || !self->outlasted) {
        fetch_answer(self);
        return;
    }
    self->outlasted = false;
    self->why = (refusal){0};
    camber_buffer_free(&self->body);
    job_submit(self->slow_lane, &self->job);
}

static void fetch_on_chore(task *chore) {
    fetch *self = OWNER_OF(chore, fetch, chore);
    if (!fetch_has_lost_client(self))
        return;
    self->abandoned = true;
    if (job_withdraw(&self->job))
        fetch_answer(self);
}

bool fetch_begin(http_request *request, job_lane *lane, const fetch *plan, size_t size,
                 refusal *why) {
    fetch *self = malloc(size);
    if (!self)
        return error_no_memory(&why->error);
    memcpy(self, plan, size);
    self->job = (job){.work = fetch_work, .done = fetch_on_done};
    self->request = request;
    task_init(&self->chore, fetch_on_chore);
    loop_add_chore(lane->loop, &self->chore);
    connection_pin(request->link);
    job_submit(lane, &self->job);
    return true;
}
