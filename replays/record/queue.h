/* What a recorder's thread shares with the threads that record.
 *
 * Each recording has a journal under a lock of its own, which only the writer ever contends for, a
 * few times a second and never across a call to the disk. The queue is the sum of those journals.
 */
#ifndef REPLAYS_RECORD_QUEUE_H
#define REPLAYS_RECORD_QUEUE_H

#include "replays/record/journal.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct queue {
    size_t limit;
    atomic_size_t bytes;
    atomic_bool failing, lost_any;
    atomic_uint_fast64_t open_runs, gaps, lost_ticks;

    pthread_mutex_t lock; /* for what follows; a recording's lock may be held while taking it */
    pthread_cond_t work_came, work_done;
    struct queue_run *arrivals; /* the newest first */
    bool urgent;
    uint64_t passes_begun;
} queue;

typedef struct queue_run {
    queue *queue;
    camber_scene *scene;
    double started_at;
    journal_origin origin;
    atomic_bool tuned;
    size_t journal_bytes; /* that each of its two journals starts with */

    pthread_mutex_t lock; /* for what follows */
    run_info info;        /* whose last tick is the last that was played, kept or not */
    camber_buffer journal;
    chunk_draft draft;
    chunk_links links;
    bool waits;
    bool held;   /* the writer has not been told of it */
    bool opened; /* it has a keyframe */
    bool in_gap; /* from the draft's first tick */
    bool ended;

    /* The writer's own. */
    struct queue_run *next;
    camber_buffer taken; /* from the journal, until it is committed */
    bool taken_whole, stored;
    int64_t key;
    uint64_t draft_seen_from;
    double draft_seen_at;
} queue_run;

/* ---- The queue ---- */

bool queue_init(queue *shared, size_t limit);
void queue_destroy(queue *shared);

/* Has the writer make a pass now. Returns its number. */
uint64_t queue_hurry(queue *shared);

bool queue_has_room(queue *shared);
void queue_wait_for_room(queue *shared);

/* ---- A run in it, whose lock the caller holds ---- */

/* Hands a held run over to the writer, which will free it once it has ended. */
void queue_admit(queue_run *run);

/* Of a run that has been admitted. The writer may free it as soon as its lock is let go. */
void queue_end(queue_run *run);

/* Whether the journal may grow. Facts are few and small, so they have room when ticks have none. */
bool queue_accepts(const queue_run *run, journal_kind kind);

/* Closes an entry of the journal and counts it. Returns false if memory ran out. */
bool queue_close_entry(queue_run *run, size_t entry);

/* Moves the draft into the journal as a chunk, or for want of room starts a gap. */
void queue_seal(queue_run *run);

/* Drops the draft. Ticks are lost from its first until the run has a keyframe again. */
void queue_start_gap(queue_run *run);

/* Needs no lock, as nobody else may know of the run any more. */
void queue_free_run(queue_run *run);

#endif
