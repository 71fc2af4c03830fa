#include "server/server.h"

#include "server/fleet/agones.h"
#include "server/net/datagram_port.h"
#include "server/report/log.h"
#include "server/route/fetch.h"
#include "server/route/listener.h"

#include <stdlib.h>
#include <sys/resource.h>

/* Descriptors for the database, scene files and the standard streams, and for each loop. */
enum { SERVER_OWN_DESCRIPTORS = 40, SERVER_LOOP_DESCRIPTORS = 6, SERVER_STOP_POLL_MS = 10 };

static const int server_signals[] = {SIGINT, SIGTERM};

struct server {
    service service;
    listener listener;
    uv_signal_t signals[COUNT_OF(server_signals)];
    uv_timer_t stop_timer;
    agones *agones;
    uv_thread_t threads[MAX_THREADS];
    uint32_t threads_running;
    loop loops[]; /* the front, and then those for rooms */
};

/* Keeps connections under the limit on descriptors, so that the recorder never lacks one. */
static void server_fit_descriptors(settings *chosen) {
    struct rlimit limit;
    rlim_t own = SERVER_OWN_DESCRIPTORS + LISTENER_SPARE_CONNECTIONS +
                 SERVER_LOOP_DESCRIPTORS * (rlim_t)(chosen->threads + 1);
    rlim_t wanted = chosen->max_connections + own;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= wanted)
        return;
    struct rlimit raised = {limit.rlim_max < wanted ? limit.rlim_max : wanted, limit.rlim_max};
    if (setrlimit(RLIMIT_NOFILE, &raised) == 0)
        limit = raised;
    if (limit.rlim_cur >= wanted)
        return;
    chosen->max_connections = limit.rlim_cur > own ? (uint32_t)(limit.rlim_cur - own) : 1;
    log_warning("--max-connections is lowered to %u, since the process may open only %ju files",
                chosen->max_connections, (uintmax_t)limit.rlim_cur);
}

static void server_log_recorder(void *context, bool alert, const char *message) {
    (void)context;
    log_write(alert ? LOG_ERROR : LOG_INFO, "%s", message);
}

static bool server_open_recorder(service *host, camber_error *error) {
    recorder_options options = {
        .path = host->settings.database, .keep = host->settings.keep, .log = server_log_recorder};
    return !options.path || (host->recorder = recorder_open(&options, error));
}

static void server_run_loop(void *own) {
    loop_run(own);
}

static bool server_start_threads(server *self, camber_error *error) {
    service *host = &self->service;
    for (; self->threads_running < host->settings.threads; self->threads_running++) {
        loop *next = &host->loops[self->threads_running];
        if (!loop_open(next, host->settings.max_load, error))
            return false;
        if (self->listener.datagrams.count)
            datagram_port_open(next, &self->listener.datagrams, self->threads_running);
        int failure =
            uv_thread_create(&self->threads[self->threads_running], server_run_loop, next);
        if (failure) {
            datagram_port_close(next);
            loop_quit(next);
            loop_run(next);
            return error_set(error, CAMBER_ENVIRONMENT, "no thread: %s", uv_strerror(failure));
        }
    }
    return true;
}

/* Connections and rooms see `stopping` in their chores, and close themselves. Only when the last
 * has gone can no task be on its way from one loop to another. */
static void server_on_stop_timer(uv_timer_t *timer) {
    server *self = OWNER_OF(timer, server, stop_timer);
    service *host = &self->service;
    if (host->pool.count || host->rooms.count || host->open_questions)
        return;
    for (uint32_t i = 0; i < self->threads_running; i++) {
        datagram_port_close(&host->loops[i]);
        loop_quit(&host->loops[i]);
    }
    for (size_t i = 0; i < COUNT_OF(self->signals); i++)
        uv_close((uv_handle_t *)&self->signals[i], NULL);
    uv_close((uv_handle_t *)timer, NULL);
    loop_quit(host->front);
}

void server_stop(server *self) {
    if (self->service.pool.stopping)
        return;
    self->service.draining = true;
    self->service.pool.stopping = true;
    fetch_end_waits(&self->service);
    listener_close(&self->listener);
    uv_timer_start(&self->stop_timer, server_on_stop_timer, 0, SERVER_STOP_POLL_MS);
}

/* Until the recorder has stored its last run, there may be a match that no follower has had. */
static uint32_t server_count_readers_behind(const service *host) {
    recorder_health health = recorder_health_of(host->recorder);
    bool more_to_come = (health.open_runs || health.queued_bytes) && !health.failing;
    uint64_t newest = more_to_come ? UINT64_MAX : recorder_health_of(host->recorder).newest_match;
    return followers_behind(&host->followers, newest, loop_now_ms(host->front));
}

static void server_on_drain_timer(uv_timer_t *timer) {
    server *self = OWNER_OF(timer, server, stop_timer);
    uint32_t races = directory_count_racing(&self->service.rooms);
    uint32_t readers = server_count_readers_behind(&self->service);
    if ((races || readers) && loop_now_ms(self->service.front) < self->service.drained_ms)
        return;
    if (races)
        log_warning("--drain-seconds is over; races cut short: %u", races);
    else if (readers)
        log_warning("--drain-seconds is over; readers of the feed that are behind: %u", readers);
    server_stop(self);
}

static void server_on_signal(uv_signal_t *watcher, int number) {
    server *self = watcher->data;
    service *host = &self->service;
    bool drains = number == SIGTERM && !host->draining;
    host->draining = true;
    uint32_t races = directory_count_racing(&host->rooms);
    uint32_t readers = server_count_readers_behind(host);
    if (!drains || (!races && !readers)) {
        log_info("stopping on %s", number == SIGINT ? "SIGINT" : "SIGTERM");
        server_stop(self);
        return;
    }
    log_info("draining on SIGTERM for up to %g s; races under way: %u; readers of the feed: %u",
             host->settings.drain_seconds, races, readers);
    host->drained_ms = loop_after_seconds(host->front, host->settings.drain_seconds);
    uv_timer_start(&self->stop_timer, server_on_drain_timer, 0, LOOP_CHORE_MS);
}

server *server_open(const settings *chosen, camber_error *error) {
    settings fitted = *chosen;
    server_fit_descriptors(&fitted);
    server *self = calloc(1, sizeof *self + (chosen->threads + 1) * sizeof(loop));
    if (!self)
        error_no_memory(error);
    if (!self || !service_open(&self->service, &fitted, self->loops, error)) {
        free(self);
        return NULL;
    }
    service *host = &self->service;
    uv_timer_init(&host->front->uv, &self->stop_timer);
    for (size_t i = 0; i < COUNT_OF(self->signals); i++) {
        uv_signal_init(&host->front->uv, &self->signals[i]);
        self->signals[i].data = self;
        uv_signal_start(&self->signals[i], server_on_signal, server_signals[i]);
    }
    if (listener_open(&self->listener, host, error) && server_open_recorder(host, error) &&
        server_start_threads(self, error))
        return self;
    server_stop(self);
    server_run(self, NULL);
    return NULL;
}

const char *server_address(const server *self) {
    return self->listener.address;
}

bool server_host(server *self, const room_plan *plan, camber_world *world, camber_error *error) {
    refusal why = {0};
    room *made = room_create(&self->service, plan, world, &why);
    if (!made)
        return error_set(error, why.error.status, "%s", why.error.message);
    room_launch(made, 0);
    return true;
}

void server_watch(server *self, reload *files, const room_plan *plan) {
    reload_start(files, &self->service, plan);
}

bool server_join_fleet(server *self, camber_error *error) {
    return !self->service.settings.agones_port ||
           (self->agones = agones_open(&self->service, error));
}

bool server_run(server *self, camber_error *error) {
    loop_run(self->service.front);
    for (uint32_t i = 0; i < self->threads_running; i++)
        uv_thread_join(&self->threads[i]);
    datagram_sockets_close(&self->listener.datagrams);
    parallel_close(self->service.batch_pool);
    bool whole = recorder_close(self->service.recorder, error);
    agones_close(self->agones);
    service_close(&self->service);
    free(self);
    return whole;
}
