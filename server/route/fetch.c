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
    self->produced = self->produce(self, self->host) && !self->outlasted && !self->abandoned &&
                     (!self->body.failed || error_no_memory(&self->why.error));
}

static void fetch_answer(fetch *self) {
    if (!self->produced && self->abandoned)
        refuse(&self->why, REFUSAL_OVERLOADED,
               "the request was given up, since its connection was closed");
    task_cancel(&self->chore);
    list_remove(&self->parking);
    self->asker->answer(self, self->produced);
}

void fetch_free(fetch *self) {
    camber_buffer_free(&self->body);
    free(self);
}

static void fetch_again(fetch *self, job_lane *lane) {
    list_remove(&self->parking);
    self->produced = self->outlasted = false;
    self->why = (refusal){0};
    camber_buffer_free(&self->body);
    job_submit(lane, &self->job);
}

static bool fetch_may_wait(const fetch *self) {
    return loop_now_ms(self->host->front) < self->wait_end_ms && !self->host->pool.stopping &&
           !self->asker->has_left(self, true);
}

static void fetch_on_done(job *work) {
    fetch *self = OWNER_OF(work, fetch, job);
    self->slow |= self->outlasted;
    if (self->asker->has_left(self, self->slow))
        self->abandoned = true;
    if (self->outlasted && !self->abandoned)
        fetch_again(self, self->slow_lane);
    else if (self->produced && self->lacks_news && self->lacks_news(self, self->host) &&
             fetch_may_wait(self))
        list_append(&self->host->waiting_fetches, &self->parking);
    else
        fetch_answer(self);
}

static void fetch_on_chore(task *chore) {
    fetch *self = OWNER_OF(chore, fetch, chore);
    if (!list_empty(&self->parking)) {
        if (!fetch_may_wait(self))
            fetch_answer(self);
        else if (self->may_have_news(self, self->host))
            fetch_again(self, self->job.lane);
    } else if (self->asker->has_left(self, self->slow)) {
        self->abandoned = true;
        if (job_withdraw(&self->job))
            fetch_answer(self);
    }
}

void fetch_end_waits(service *host) {
    while (!list_empty(&host->waiting_fetches))
        fetch_answer(OWNER_OF(host->waiting_fetches.next, fetch, parking));
}

void fetch_submit(fetch *self, service *host, job_lane *lane, const fetch_asker *asker) {
    self->job = (job){.work = fetch_work, .done = fetch_on_done};
    self->host = host;
    self->asker = asker;
    self->wait_end_ms = loop_after_seconds(host->front, self->wait_seconds);
    list_init(&self->parking);
    task_init(&self->chore, fetch_on_chore);
    loop_add_chore(lane->loop, &self->chore);
    job_submit(lane, &self->job);
}

/* ---- For a request of HTTP ---- */

/* A client that has left cannot be told from one that has only closed its sending side, and waits.
 * So that one still gets whatever is quick. */
static bool fetch_has_lost_request(const fetch *self, bool patient) {
    const connection *link = self->request->link;
    return !connection_is_open(link) || (patient && connection_peer_is_done(link));
}

static void fetch_respond(fetch *self, bool produced) {
    if (!produced)
        http_refuse(self->request, &self->why);
    else if (self->type)
        http_respond(self->request, HTTP_STATUS_OK, self->type, self->body.data, self->body.size);
    else
        http_respond_json(self->request, HTTP_STATUS_OK, camber_value_in(&self->body));
    fetch_free(self);
}

bool fetch_begin(http_request *request, job_lane *lane, const fetch *plan, size_t size,
                 refusal *why) {
    static const fetch_asker asker = {fetch_has_lost_request, fetch_respond};
    fetch *self = malloc(size);
    if (!self)
        return error_no_memory(&why->error);
    memcpy(self, plan, size);
    self->request = request;
    connection_pin(request->link);
    fetch_submit(self, service_of(request->link), lane, &asker);
    return true;
}
