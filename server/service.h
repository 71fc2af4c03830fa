/* What all the threads of a server share.
 *
 * The front loop accepts connections, speaks HTTP, and keeps each client until it names a room, so
 * no stranger's bytes ever cost a tick anything. Each of the other loops runs rooms, and the
 * connections of their clients. */
#ifndef SERVER_SERVICE_H
#define SERVER_SERVICE_H

#include "replays/play/parallel.h"
#include "replays/record/recorder.h"
#include "server/access/bars.h"
#include "server/match/queues.h"
#include "server/match/seat_tally.h"
#include "server/net/connection.h"
#include "server/results/followers.h"
#include "server/room/directory.h"
#include "server/route/mesh_cache.h"
#include "server/thread/heap_trim.h"
#include "server/thread/job.h"

typedef struct service {
    settings settings;
    connection_pool pool;
    directory rooms;
    bars bars;
    seat_tally queued_seats;
    recorder *recorder; /* NULL if nothing is recorded */
    _Atomic uint64_t batch_bytes;
    _Atomic uint32_t open_questions; /* of clients, which may be between two threads */
    _Atomic bool draining;       /* only races that are under way go on; also set while stopping */
    _Atomic uint64_t drained_ms; /* when a drain gives up waiting; 0 until one begins */

    loop *front;
    loop *loops;                 /* settings.threads of them */
    job_lane lanes[MAX_THREADS]; /* one for each of those, and its thread's */

    /* The front thread's. */
    queues queues;
    job_lane loading, meshing;
    /* Reads that are known to be short, those that may be long, and those that have proved so. */
    job_lane reading, trial_reading, slow_reading;
    mesh_cache meshes; /* lent to whichever job runs in `meshing` */
    list waiting_fetches;
    followers followers;
    heap_trim heap_trim;
    task chore;
    /* NULL until the first batch. Its threads run no room, so no batch makes a tick wait. */
    parallel_pool *batch_pool;
} service;

static inline service *service_of(const connection *link) {
    return OWNER_OF(link->pool, service, pool);
}

static inline job_lane *service_lane_of(service *self, const loop *owner) {
    return &self->lanes[owner - self->loops];
}

/* Fails once the server is stopping, so that queued work need not be done. Any thread may ask. */
bool service_check_running(const service *self, refusal *why);

/* The same for what is new, which is refused from the start of a drain. */
bool service_check_open(const service *self, refusal *why);

/* The rest are for the front thread. */

/* Fills in a zeroed service, and opens its front loop, which is the first of `loops`. The rest, one
 * for each thread, are the caller's to open and run. Close it once all have stopped. */
bool service_open(service *self, const settings *chosen, loop *loops, camber_error *error);
void service_close(service *self);

/* Whether it is neither draining nor overloaded on every thread. */
bool service_takes_rooms(const service *self);

/* The loop that a new room should go to, or NULL if the server takes no more. */
loop *service_choose_loop(service *self, refusal *why);

/* Fails for a connection past --max-connections, which was accepted only to be told so. */
bool service_check_connection(const connection *link, refusal *why);

/* Whether every loop turns and no room is overdue. */
bool service_check_health(const service *self, refusal *why);

void service_write_metrics(service *self, camber_buffer *out);

#endif
