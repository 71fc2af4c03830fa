#define _GNU_SOURCE /* for SCHED_BATCH, and the cores that a container is given */
#include "replays/play/parallel.h"

#include "core/data/error.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

struct parallel_pool {
    pthread_mutex_t lock;
    pthread_cond_t called;
    parallel_job *first, *last; /* of the jobs that have calls yet to begin */
    bool closing, gives_way;
    uint32_t count;
    pthread_t threads[];
};

uint32_t parallel_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

static void parallel_enqueue(parallel_pool *self, parallel_job *job) {
    job->next = NULL;
    *(self->first ? &self->last->next : &self->first) = job;
    self->last = job;
}

/* Does one turn of the first job. The lock is held before and after. */
static void parallel_take_turn(parallel_pool *self) {
    parallel_job *job = self->first;
    uint32_t start = job->begun, left = job->count - start;
    uint32_t end = job->begun += left < job->grain ? left : job->grain;
    self->first = job->next;
    if (end < job->count)
        parallel_enqueue(self, job);
    pthread_mutex_unlock(&self->lock);
    for (uint32_t index = start; index < end; index++)
        job->work(job->context, index);
    pthread_mutex_lock(&self->lock);
    job->finished += end - start;
    if (job->finished == job->count && job->done)
        job->done(job->context);
}

static void *parallel_serve(void *context) {
    parallel_pool *self = context;
    pthread_mutex_lock(&self->lock);
    while (!self->closing) {
        if (self->first)
            parallel_take_turn(self);
        else
            pthread_cond_wait(&self->called, &self->lock);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

parallel_pool *parallel_open(uint32_t threads, camber_error *error) {
    parallel_pool *self = malloc(sizeof *self + threads * sizeof *self->threads);
    if (!self) {
        error_no_memory(error);
        return NULL;
    }
    *self = (parallel_pool){.lock = PTHREAD_MUTEX_INITIALIZER, .called = PTHREAD_COND_INITIALIZER};
    for (; self->count < threads; self->count++)
        if (pthread_create(&self->threads[self->count], NULL, parallel_serve, self) != 0) {
            parallel_close(self);
            error_set(error, CAMBER_ENVIRONMENT, "no more threads can be had");
            return NULL;
        }
    return self;
}

void parallel_submit(parallel_pool *self, parallel_job *job) {
    bool shared = job->count > job->grain;
    job->begun = job->finished = 0;
    pthread_mutex_lock(&self->lock);
    parallel_enqueue(self, job);
    pthread_mutex_unlock(&self->lock);
    if (shared)
        pthread_cond_broadcast(&self->called);
    else
        pthread_cond_signal(&self->called);
}

/* Where the policy is refused, the work is the same and only less polite. */
void parallel_give_way(parallel_pool *self, bool gives_way) {
    for (uint32_t i = 0; i < self->count && gives_way != self->gives_way; i++)
        pthread_setschedparam(self->threads[i], gives_way ? SCHED_BATCH : SCHED_OTHER,
                              &(struct sched_param){0});
    self->gives_way = gives_way;
}

void parallel_close(parallel_pool *self) {
    if (!self)
        return;
    pthread_mutex_lock(&self->lock);
    self->closing = true;
    pthread_cond_broadcast(&self->called);
    pthread_mutex_unlock(&self->lock);
    for (uint32_t i = 0; i < self->count; i++)
        pthread_join(self->threads[i], NULL);
    pthread_cond_destroy(&self->called);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

static void parallel_help(void *context, uint32_t index) {
    const parallel_job *callers = context;
    callers->work(callers->context, index + 1);
}

void parallel_run(uint32_t threads, void (*work)(void *context, uint32_t worker), void *context) {
    parallel_job callers = {.work = work, .context = context};
    parallel_job help = {
        .work = parallel_help, .context = &callers, .count = threads - 1, .grain = 1};
    parallel_pool *helpers = threads > 1 ? parallel_open(help.count, NULL) : NULL;
    if (helpers)
        parallel_submit(helpers, &help);
    work(context, 0);
    parallel_close(helpers);
}
