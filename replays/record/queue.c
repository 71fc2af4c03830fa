#include "replays/record/queue.h"

#include <stdlib.h>

/* What a run costs beside its entries. It counts too, since a batch may end very many. */
static size_t queue_overhead(const queue_run *run) {
    return sizeof *run + 2 * run->journal_bytes;
}

bool queue_init(queue *shared, size_t limit) {
    *shared = (queue){
        .limit = limit, .lock = PTHREAD_MUTEX_INITIALIZER, .work_done = PTHREAD_COND_INITIALIZER};
    pthread_condattr_t steady;
    if (pthread_condattr_init(&steady) != 0)
        return false;
    bool made = pthread_condattr_setclock(&steady, CLOCK_MONOTONIC) == 0 &&
                pthread_cond_init(&shared->work_came, &steady) == 0;
    pthread_condattr_destroy(&steady);
    return made;
}

void queue_destroy(queue *shared) {
    pthread_cond_destroy(&shared->work_came);
    pthread_cond_destroy(&shared->work_done);
    pthread_mutex_destroy(&shared->lock);
}

uint64_t queue_hurry(queue *shared) {
    pthread_mutex_lock(&shared->lock);
    uint64_t pass = shared->passes_begun + 1;
    shared->urgent = true;
    pthread_cond_signal(&shared->work_came);
    pthread_mutex_unlock(&shared->lock);
    return pass;
}

bool queue_has_room(queue *shared) {
    return shared->bytes < shared->limit / 2 || shared->failing;
}

void queue_wait_for_room(queue *shared) {
    if (queue_has_room(shared))
        return;
    pthread_mutex_lock(&shared->lock);
    while (!queue_has_room(shared))
        pthread_cond_wait(&shared->work_done, &shared->lock);
    pthread_mutex_unlock(&shared->lock);
}

/* The writer starts early, so that it works while the rest of the waiting runs' half fills. */
static void queue_count(queue *shared, size_t bytes) {
    size_t before = atomic_fetch_add(&shared->bytes, bytes), mark = shared->limit / 4;
    if (before < mark && before + bytes >= mark)
        queue_hurry(shared);
}

void queue_admit(queue_run *run) {
    queue *shared = run->queue;
    if (!run->held)
        return;
    run->held = false;
    shared->open_runs++;
    queue_count(shared, run->journal.size);
    pthread_mutex_lock(&shared->lock);
    run->next = shared->arrivals;
    shared->arrivals = run;
    pthread_mutex_unlock(&shared->lock);
}

void queue_end(queue_run *run) {
    run->ended = true;
    run->queue->open_runs--;
    queue_count(run->queue, queue_overhead(run));
}

bool queue_accepts(const queue_run *run, journal_kind kind) {
    const queue *shared = run->queue;
    if (run->held || (run->waits && !shared->failing))
        return true;
    if (kind > JOURNAL_KEYFRAME)
        return shared->bytes < 2 * shared->limit;
    /* A gap lasts until there is real room, or a slow disk would get nothing but keyframes. */
    return shared->bytes < (run->in_gap ? shared->limit / 2 : shared->limit);
}

bool queue_close_entry(queue_run *run, size_t entry) {
    if (!journal_close(&run->journal, entry))
        return false;
    if (!run->held)
        queue_count(run->queue, run->journal.size - entry);
    return true;
}

static bool queue_put_draft(queue_run *run) {
    size_t entry = journal_open(&run->journal, JOURNAL_CHUNK, run->draft.span);
    chunk_finish(&run->draft, &run->links, &run->journal);
    return queue_close_entry(run, entry);
}

void queue_start_gap(queue_run *run) {
    chunk_span lost = run->draft.span;
    run->in_gap = true;
    run->queue->lost_any = true;
    run->queue->gaps++;
    run->queue->lost_ticks += lost.to - lost.from;
    chunk_start(&run->draft, lost.from);
}

void queue_seal(queue_run *run) {
    if (run->draft.span.to == run->draft.span.from)
        return;
    if (queue_accepts(run, JOURNAL_CHUNK) && queue_put_draft(run))
        chunk_start(&run->draft, run->draft.span.to);
    else
        queue_start_gap(run);
}

void queue_free_run(queue_run *run) {
    if (!run->held)
        run->queue->bytes -= queue_overhead(run) + run->journal.size + run->taken.size;
    pthread_mutex_destroy(&run->lock);
    camber_scene_release(run->scene);
    camber_buffer_free(&run->journal);
    camber_buffer_free(&run->taken);
    chunk_free_draft(&run->draft);
    free(run);
}
