/* The side of recorder.h that runs on the writer's thread. */
#include "replays/record/recorder.h"

#include "replays/board/backlog.h"
#include "replays/board/feed.h"
#include "replays/prune/pruner.h"
#include "replays/record/queue.h"
#include "replays/store/catalog.h"
#include "replays/store/lease.h"
#include "replays/store/stored_scene.h"
#include "replays/store/tables.h"

#include <assert.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#define PASS_SECONDS 0.25
#define STALE_DRAFT_SECONDS 1.0 /* With two passes, this bounds what a kill can lose. */
#define ALERT_SECONDS 60.0      /* between two, however often trouble comes and goes */
#define SPELL_SECONDS 0.00025   /* of writing, between rests */
#define RESTFUL_SECONDS 0.1     /* of a pass, after which it rests no more */

enum { REST_NS = 750000 };

struct recorder {
    queue shared; /* first, since that is all that a recording knows of its recorder */
    recorder_options options;
    pthread_t thread;
    atomic_uint_fast64_t commits, failed_commits, written_bytes, newest_match;
    pruner *pruner; /* NULL if everything is kept */

    /* Under the queue's lock. */
    uint64_t flushes_asked, flushes_done;
    uint64_t last_pass, last_committed_pass;
    bool closing;
    camber_error failure; /* the last */

    /* The thread's own. */
    archive *store;
    lease lease;
    queue_run *runs, **runs_end; /* the oldest first */
    bool alerted, busy;
    uint64_t gaps_seen;
    double alert_due;
    double rest_due, rests_end;
    char path[];
};

PRINTF_LIKE(3) static void recorder_log(recorder *writer, bool alert, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (writer->options.log)
        writer->options.log(writer->options.context, alert, message);
}

static void recorder_welcome(recorder *writer, queue_run *arrivals) {
    queue_run **place = writer->runs_end;
    if (arrivals)
        writer->runs_end = &arrivals->next;
    else
        stored_scene_forget_all(writer->store);
    while (arrivals) {
        queue_run *run = arrivals;
        arrivals = run->next;
        run->next = *place;
        *place = run;
    }
}

/* Ages are judged from here, which spares every tick a look at the clock. */
static bool recorder_draft_is_stale(queue_run *run, double now) {
    chunk_span span = run->draft.span;
    if (span.from == span.to || span.from != run->draft_seen_from || run->draft_seen_at == 0) {
        run->draft_seen_from = span.from;
        run->draft_seen_at = span.from == span.to ? 0 : now;
        return false;
    }
    return now - run->draft_seen_at >= STALE_DRAFT_SECONDS;
}

/* Swaps the run's journal for an empty one, unless the last is still to be committed. Returns
 * whether it did. */
static bool recorder_take(queue_run *run, bool flush, double now) {
    bool spare = run->taken.size == 0;
    if (spare && run->taken.capacity > 4 * run->journal_bytes)
        camber_buffer_free(&run->taken);
    if (spare && !run->taken.data) { /* Failing that, the tick thread will try for itself. */
        camber_buffer_extend(&run->taken, run->journal_bytes);
        camber_buffer_clear(&run->taken);
    }
    pthread_mutex_lock(&run->lock);
    if (flush || recorder_draft_is_stale(run, now))
        queue_seal(run);
    if (spare && run->opened) {
        camber_buffer empty = run->taken;
        run->taken = run->journal;
        run->journal = empty;
    }
    run->taken_whole |= spare && run->ended;
    pthread_mutex_unlock(&run->lock);
    return spare;
}

static bool recorder_has_work(const queue_run *run) {
    return run->taken.size || (run->taken_whole && run->stored);
}

static bool recorder_is_behind(const recorder *writer) {
    return writer->shared.bytes >= writer->shared.limit / 4;
}

/* A core that it shares with rooms would be its own for milliseconds, and their ticks late. A lower
 * priority would cure that too, but would let other programs starve the recording. */
static void recorder_rest(recorder *writer) {
    double now = sql_steady_now();
    if (now < writer->rest_due || now >= writer->rests_end || recorder_is_behind(writer))
        return;
    nanosleep(&(struct timespec){.tv_nsec = REST_NS}, NULL);
    writer->rest_due = sql_steady_now() + SPELL_SECONDS;
}

static bool recorder_finish_transaction(recorder *writer, camber_error *error) {
    uint64_t newest_match = feed_newest(writer->store);
    if (!sql_commit(writer->store, error))
        return false;
    writer->newest_match = newest_match;
    return true;
}

static bool recorder_commit(recorder *writer, camber_error *error) {
    archive *store = writer->store;
    if (sql_has_moved(store))
        return error_set(error, CAMBER_ENVIRONMENT, "the file has been moved or deleted");
    sql_begin(store);
    int64_t used_bytes = tables_used_bytes(store);
    for (queue_run *run = writer->runs; run && !sql_failed(store); run = run->next) {
        if (!recorder_has_work(run))
            continue;
        recorder_rest(writer);
        if (!run->stored)
            run->key = journal_store_run(store, &run->info, &run->origin, run->scene,
                                         run->started_at, writer->lease.number);
        if (run->key)
            journal_store(store, run->key, &run->taken, run->tuned, run->taken_whole, &used_bytes);
        else if (!sql_failed(store))
            writer->shared.lost_any = true;
    }
    return recorder_finish_transaction(writer, error);
}

/* Lets go of what has been committed, and of the runs that have nothing more to come. */
static void recorder_settle(recorder *writer, bool committed) {
    queue_run **place = &writer->runs;
    while (*place) {
        queue_run *run = *place;
        if (committed && run->taken.size) {
            writer->written_bytes += run->taken.size;
            writer->shared.bytes -= run->taken.size;
            camber_buffer_clear(&run->taken);
            run->stored = true;
        }
        if (run->taken_whole && (committed || !recorder_has_work(run))) {
            *place = run->next;
            queue_free_run(run);
        } else {
            place = &run->next;
        }
    }
    writer->runs_end = place;
}

/* One alert covers a spell of trouble, however many runs and commits it touches. */
static void recorder_report(recorder *writer, const camber_error *failure) {
    uint64_t gaps = writer->shared.gaps;
    bool troubled = failure || gaps != writer->gaps_seen;
    if (troubled && !writer->alerted && sql_steady_now() >= writer->alert_due) {
        recorder_log(writer, true, "%s: recording is failing: %s", writer->path,
                     failure ? failure->message : "the disk is too slow, so runs have gaps");
        writer->alerted = true;
        writer->alert_due = sql_steady_now() + ALERT_SECONDS;
    } else if (!troubled && writer->alerted) {
        recorder_log(writer, false, "%s: recording works again; %" PRIu64 " ticks lost in all",
                     writer->path, (uint64_t)writer->shared.lost_ticks);
        writer->alerted = false;
    }
    writer->gaps_seen = gaps;
}

/* Takes what every run has gathered, and commits it. */
static bool recorder_pass(recorder *writer, bool flush, camber_error *error) {
    bool committed = true;
    writer->rest_due = sql_steady_now() + SPELL_SECONDS;
    writer->rests_end = flush ? 0 : writer->rest_due + RESTFUL_SECONDS;
    /* What an earlier pass failed to commit goes first, and the rest in a second round. */
    for (bool complete = false; committed && !complete;) {
        bool work = false;
        double now = sql_steady_now();
        complete = true;
        for (queue_run *run = writer->runs; run; run = run->next) {
            complete &= recorder_take(run, flush, now);
            work |= recorder_has_work(run);
        }
        committed = !work || recorder_commit(writer, error);
        writer->busy = work && committed;
        writer->commits += writer->busy;
        writer->failed_commits += !committed;
        recorder_settle(writer, committed);
    }
    recorder_report(writer, committed ? NULL : error);
    return committed;
}

/* With the queue's lock held. */
static void recorder_sleep(recorder *writer) {
    queue *shared = &writer->shared;
    double end = sql_steady_now() + PASS_SECONDS;
    struct timespec deadline = {(time_t)end, (long)((end - floor(end)) * 1e9)};
    bool behind = writer->busy && recorder_is_behind(writer);
    for (int timed_out = behind; !shared->urgent && !timed_out;)
        timed_out = pthread_cond_timedwait(&shared->work_came, &shared->lock, &deadline);
    shared->urgent = false;
}

static void *recorder_work(void *context) {
    recorder *writer = context;
    queue *shared = &writer->shared;
    for (bool closing = false; !closing;) {
        pthread_mutex_lock(&shared->lock);
        recorder_sleep(writer);
        queue_run *arrivals = shared->arrivals;
        shared->arrivals = NULL;
        uint64_t pass = ++shared->passes_begun, flushes = writer->flushes_asked;
        closing = writer->closing;
        pthread_mutex_unlock(&shared->lock);

        camber_error error;
        recorder_welcome(writer, arrivals);
        bool committed = recorder_pass(writer, flushes != writer->flushes_done, &error);

        pthread_mutex_lock(&shared->lock);
        shared->failing = !committed;
        if (committed)
            writer->last_committed_pass = pass;
        else
            writer->failure = error;
        writer->last_pass = pass;
        writer->flushes_done = flushes;
        pthread_cond_broadcast(&shared->work_done);
        pthread_mutex_unlock(&shared->lock);
    }
    return NULL;
}

static bool recorder_attach(recorder *writer, camber_error *error) {
    archive *store = writer->store = archive_open_to_write(writer->path, ARCHIVE_RECORD, error);
    if (!store)
        return false;
    if (tables_have(store, "backlog"))
        recorder_log(writer, false, "%s: entering release 1's races on the leaderboards",
                     writer->path);
    if (!backlog_clear(store, error))
        return false;
    sql_begin(store);
    catalog_close_orphans(store, feed_offer);
    if (!recorder_finish_transaction(writer, error))
        return false;
    writer->lease = lease_take(store);
    return true;
}

static bool recorder_start_pruner(recorder *writer, camber_error *error) {
    const recorder_options *given = &writer->options;
    pruner_options options = {writer->path, given->keep, given->log, given->context};
    return (given->keep.max_seconds == 0 && !given->keep.max_bytes) ||
           (writer->pruner = pruner_open(&options, error));
}

static bool recorder_start_writer(recorder *writer, camber_error *error) {
    int failure = pthread_create(&writer->thread, NULL, recorder_work, writer);
    return !failure ||
           error_set(error, CAMBER_ENVIRONMENT, "cannot start a thread: %s", strerror(failure));
}

/* The threads take no signals: those are for whoever runs the show. */
static bool recorder_start(recorder *writer, camber_error *error) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = recorder_start_pruner(writer, error) && recorder_start_writer(writer, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void recorder_free(recorder *writer) {
    while (writer->runs) {
        queue_run *run = writer->runs;
        writer->runs = run->next;
        queue_free_run(run);
    }
    pruner_close(writer->pruner);
    lease_release(&writer->lease);
    archive_close(writer->store);
    queue_destroy(&writer->shared);
    free(writer);
}

recorder *recorder_open(const recorder_options *options, camber_error *error) {
    size_t path_size = strlen(options->path) + 1;
    recorder *writer = calloc(1, sizeof *writer + path_size);
    if (!writer || !queue_init(&writer->shared, options->queue_bytes ? options->queue_bytes
                                                                     : RECORDER_QUEUE_BYTES)) {
        free(writer);
        error_no_memory(error);
        return NULL;
    }
    memcpy(writer->path, options->path, path_size);
    writer->options = *options;
    writer->runs_end = &writer->runs;
    writer->lease.file = -1;
    if (recorder_attach(writer, error) && recorder_start(writer, error))
        return writer;
    error_prefix(error, "%s", options->path);
    recorder_free(writer);
    return NULL;
}

bool recorder_close(recorder *writer, camber_error *error) {
    if (!writer)
        return true;
    queue *shared = &writer->shared;
    assert(shared->open_runs == 0);
    pthread_mutex_lock(&shared->lock);
    writer->closing = true;
    pthread_mutex_unlock(&shared->lock);
    queue_hurry(shared);
    pthread_join(writer->thread, NULL);

    bool whole = !writer->runs && !shared->lost_any;
    if (!whole)
        error_set(error, CAMBER_ENVIRONMENT, "%s: part of the recording is lost: %s", writer->path,
                  writer->failure.status ? writer->failure.message : "there was no room for it");
    recorder_free(writer);
    return whole;
}

bool recorder_flush(recorder *writer, camber_error *error) {
    if (!writer)
        return true;
    queue *shared = &writer->shared;
    pthread_mutex_lock(&shared->lock);
    uint64_t turn = ++writer->flushes_asked;
    shared->urgent = true;
    pthread_cond_signal(&shared->work_came);
    while (writer->flushes_done < turn)
        pthread_cond_wait(&shared->work_done, &shared->lock);
    bool flushed = !shared->failing;
    if (!flushed && error)
        *error = writer->failure;
    pthread_mutex_unlock(&shared->lock);
    return flushed;
}

recorder_verdict recorder_redeem(recorder *writer, recorder_ticket ticket, camber_error *trouble) {
    if (!ticket.pass) {
        error_set(trouble, CAMBER_ENVIRONMENT, "the recorder had no room for it");
        return RECORDER_NOT_STORED;
    }
    pthread_mutex_lock(&writer->shared.lock);
    bool stored = writer->last_committed_pass >= ticket.pass;
    bool failed = !stored && writer->last_pass >= ticket.pass;
    if (failed)
        *trouble = writer->failure;
    pthread_mutex_unlock(&writer->shared.lock);
    if (stored || failed)
        return stored ? RECORDER_STORED : RECORDER_NOT_STORED;
    if (sql_steady_now() < ticket.issued + RECORDER_PATIENCE_SECONDS)
        return RECORDER_PENDING;
    error_set(trouble, CAMBER_ENVIRONMENT, "the disk has not answered for %d s",
              RECORDER_PATIENCE_SECONDS);
    return RECORDER_NOT_STORED;
}

bool recorder_has_room(recorder *writer) {
    return !writer || queue_has_room(&writer->shared);
}

recorder_health recorder_health_of(recorder *writer) {
    if (!writer)
        return (recorder_health){0};
    const queue *shared = &writer->shared;
    pruner_totals pruned = pruner_totals_of(writer->pruner);
    return (recorder_health){.failing = shared->failing,
                             .open_runs = shared->open_runs,
                             .queued_bytes = shared->bytes,
                             .newest_match = writer->newest_match,
                             .commits = writer->commits,
                             .failed_commits = writer->failed_commits,
                             .written_bytes = writer->written_bytes,
                             .gaps = shared->gaps,
                             .lost_ticks = shared->lost_ticks,
                             .pruned_runs = pruned.runs,
                             .failed_prunes = pruned.failures};
}
