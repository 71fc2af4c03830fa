#include "replays/play/verify.h"

#include "replays/play/parallel.h"
#include "replays/play/playback.h"
#include "replays/store/keyframe.h"

#include <pthread.h>

enum { MIN_TICKS_A_THREAD = 10000 };

typedef struct verification {
    archive *store;
    const run_info *run;
    const verify_options *options;

    pthread_mutex_t lock; /* for what follows */
    uint64_t next_tick;   /* at which the next stretch starts */
    bool dealt_all;
    uint64_t obstacle_tick;
    verify_verdict *verdict;
} verification;

/* Takes the next stretch, from one keyframe to the next or to the end. */
static bool verify_deal(verification *shared, archive *store, uint64_t *from, uint64_t *to) {
    pthread_mutex_lock(&shared->lock);
    bool dealt = !shared->dealt_all;
    if (dealt) {
        *from = shared->next_tick;
        shared->dealt_all =
            !keyframe_from(store, shared->run->key, *from + 1, to) || *to > shared->run->last_tick;
        if (shared->dealt_all)
            *to = shared->run->last_tick;
        shared->next_tick = *to;
    }
    pthread_mutex_unlock(&shared->lock);
    return dealt;
}

static void verify_stretch(playback *cursor, uint64_t from, uint64_t to, verify_verdict *found) {
    const run_info *run = playback_run(cursor);
    if (!playback_restart(cursor, from, &found->obstacle))
        return;
    playback_move move = PLAYBACK_STEPPED;
    do
        found->diverged = found->diverged || playback_diverged(cursor, &found->diverged_at);
    while (from + found->ticks < to &&
           (move = playback_step(cursor, NULL, &found->obstacle)) == PLAYBACK_STEPPED &&
           ++found->ticks);
    if (move == PLAYBACK_JUMPED) /* a gap is no fault of the file's */
        found->obstacle = (camber_error){0};

    found->reached_end = from + found->ticks == run->last_tick;
    if (!found->reached_end)
        return;
    found->hash = camber_world_hash(playback_world(cursor));
    if (!found->diverged && found->hash != run->hash)
        error_set(&found->obstacle, CAMBER_DAMAGED,
                  "run %s: its row is damaged: its last tick and hash are not those recorded",
                  run->id);
}

/* Returns how many ticks are done in all. */
static uint64_t verify_merge(verification *shared, uint64_t from, const verify_verdict *found) {
    verify_verdict *all = shared->verdict;
    pthread_mutex_lock(&shared->lock);
    uint64_t ticks = all->ticks += found->ticks;
    /* What was simulated up to the end counts for more than a keyframe that stands there. */
    if (found->reached_end && (!all->reached_end || found->ticks)) {
        all->reached_end = true;
        all->hash = found->hash;
    }
    if (found->diverged && (!all->diverged || found->diverged_at < all->diverged_at)) {
        all->diverged = true;
        all->diverged_at = found->diverged_at;
    }
    if (found->obstacle.status && from < shared->obstacle_tick) {
        all->obstacle = found->obstacle;
        shared->obstacle_tick = from;
    }
    pthread_mutex_unlock(&shared->lock);
    return ticks;
}

static void verify_work(void *context, uint32_t worker) {
    verification *shared = context;
    verify_verdict found = {0};
    archive *store = worker ? archive_open_again(shared->store, NULL) : shared->store;
    playback *cursor = store ? playback_open(store, shared->run, &found.obstacle) : NULL;
    if (!cursor && !worker) /* The others only help, so it is no loss if they cannot. */
        verify_merge(shared, 0, &found);

    for (uint64_t from, to; cursor && verify_deal(shared, store, &from, &to);) {
        found = (verify_verdict){0};
        if (!sql_check(store, &found.obstacle))
            error_prefix(&found.obstacle, "run %s", shared->run->id);
        verify_stretch(cursor, from, to, &found);
        uint64_t ticks = verify_merge(shared, from, &found);
        if (!worker && shared->options->progress)
            shared->options->progress(shared->options->context, ticks);
    }
    playback_close(cursor);
    if (worker)
        archive_close(store);
}

bool verify_run(archive *store, const run_info *run, const verify_options *options,
                verify_verdict *verdict, camber_error *error) {
    *verdict = (verify_verdict){0};
    verification shared = {.store = store,
                           .run = run,
                           .options = options,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .next_tick = run->first_tick,
                           .obstacle_tick = UINT64_MAX,
                           .verdict = verdict};
    uint64_t useful = (run->last_tick - run->first_tick) / MIN_TICKS_A_THREAD;
    parallel_run(useful < options->threads ? (uint32_t)useful : options->threads, verify_work,
                 &shared);
    pthread_mutex_destroy(&shared.lock);

    camber_status status = verdict->obstacle.status;
    return status == CAMBER_OK || status == CAMBER_DAMAGED || status == CAMBER_TOO_NEW ||
           error_set(error, status, "%s", verdict->obstacle.message);
}
