#define _DEFAULT_SOURCE /* syscall */
#include "tests/support/staged.h"

#include "server/net/datagram_port.h"
#include "server/report/log.h"
#include "server/room/realtime/realtime.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    READING_NS = 20000, /* for each look at the clock, so that slices of work come to an end */
    QUIET_TURNS = 3,
    MAX_TURNS = 100,
    WORKER_WAIT_MS = 20,
    STOP_ROUNDS = 1000
};

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "staged: expected %s\n", #condition), abort()))

/* 0 on a thread that has no stage open, which then gets the true time. */
static _Thread_local uint64_t wound_ns;
static _Thread_local bool clock_stands;

/* This stands in for the C library's, and so is what libuv calls. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *now) {
    if (!wound_ns || clock == CLOCK_REALTIME || clock == CLOCK_PROCESS_CPUTIME_ID)
        return (int)syscall(SYS_clock_gettime, clock, now);
    wound_ns += clock_stands ? 0 : READING_NS;
    uint64_t ns = clock == CLOCK_THREAD_CPUTIME_ID ? 0 : wound_ns; /* so it is never overloaded */
    *now = (struct timespec){(time_t)(ns / 1000000000), (long)(ns % 1000000000)};
    return 0;
}

staged *staged_open(recorder *writer, const char *database) {
    settings chosen = {.database = database,
                       .threads = 1,
                       .max_rooms = 4,
                       .max_connections = STAGED_PEERS / 2,
                       .max_rate = 1000,
                       .max_load = 1,
                       .join_seconds = 10,
                       .grace_seconds = 2,
                       .lobby_seconds = 1,
                       .stall_seconds = 1};
    wound_ns = UINT64_C(1000000000);
    signal(SIGPIPE, SIG_IGN);
    log_configure(LOG_ERROR, LOG_BRIEF);
    staged *self = calloc(1, sizeof *self);
    REQUIRE(self && service_open(&self->service, &chosen, self->loops, NULL));
    REQUIRE(loop_open(self->service.loops, chosen.max_load, NULL));
    self->service.recorder = writer;
    staged_pass(self, LOOP_CHORE_MS); /* a loop lets nobody in before its first chores */
    return self;
}

room *staged_launch(staged *self, camber_scene *scene, uint32_t seats, uint32_t bots) {
    room_plan plan = {.name = ROOM_MAIN,
                      .clock = &realtime_clock,
                      .seats = seats,
                      .terms = {.min_drivers = 1, .bots = bots, .rematch = true},
                      .record = true,
                      .permanent = true};
    camber_world *world = room_plan_world(&plan, scene, NULL);
    room *made = world ? room_create(&self->service, &plan, world, &(refusal){0}) : NULL;
    REQUIRE(made);
    room_launch(made, 0);
    return made;
}

void staged_host(staged *self, camber_scene *scene) {
    staged_launch(self, scene, 4, 1);
}

void staged_reconnect(staged *self, staged_peer *peer, void (*adopt)(connection *link)) {
    int ends[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) == 0);
    connection *link = connection_open(&self->service.pool, self->service.front, ends[0], NULL);
    if (link)
        adopt(link);
    peer->socket = ends[1];
}

staged_peer *staged_connect(staged *self, void (*adopt)(connection *link)) {
    if (self->peer_count == STAGED_PEERS)
        return NULL;
    staged_reconnect(self, &self->peers[self->peer_count], adopt);
    return &self->peers[self->peer_count++];
}

int staged_open_datagrams(staged *self) {
    int ends[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK, 0, ends) == 0);
    self->datagrams = (datagram_sockets){.count = 1, .sockets = {ends[0]}, .port = 1};
    datagram_port_open(self->service.loops, &self->datagrams, 0);
    return ends[1];
}

void staged_hang_up(staged_peer *peer) {
    if (peer->socket >= 0)
        close(peer->socket);
    peer->socket = -1;
}

/* Returns whether anything came. */
static bool staged_hear(staged_peer *peer) {
    uint8_t bytes[64 << 10];
    if (peer->socket < 0)
        return false;
    ssize_t got = read(peer->socket, bytes, sizeof bytes);
    if (got > 0)
        camber_buffer_append(&peer->heard, bytes, (size_t)got);
    else if (got == 0 || errno != EAGAIN)
        staged_hang_up(peer);
    return got >= 0;
}

static void staged_note_pin(uv_handle_t *handle, void *pinned) {
    if (handle->type == UV_POLL && !handle->data && !uv_is_closing(handle))
        *(bool *)pinned |= OWNER_OF(handle, connection, poll)->pinned;
}

/* Turns a loop once, and returns whether it has more to do. Waits a little for a worker. */
static bool staged_turn(loop *own) {
    bool pinned = false;
    uv_run(&own->uv, UV_RUN_NOWAIT);
    uv_walk(&own->uv, staged_note_pin, &pinned);
    if (!list_empty(&own->soon) || !list_empty(&own->later))
        return true;
    if (!pinned && !own->uv.active_reqs.count)
        return false;
    poll(&(struct pollfd){.fd = uv_backend_fd(&own->uv), .events = POLLIN}, 1, WORKER_WAIT_MS);
    return true;
}

static void staged_settle(staged *self) {
    for (int turns = 0, quiet = 0; quiet < QUIET_TURNS && turns < MAX_TURNS; turns++) {
        bool busy = staged_turn(&self->loops[0]);
        busy |= staged_turn(&self->loops[1]);
        for (uint32_t i = 0; i < self->peer_count; i++)
            busy |= staged_hear(&self->peers[i]);
        quiet = busy ? 0 : quiet + 1;
    }
}

void staged_send(staged *self, staged_peer *peer, const void *bytes, size_t size) {
    for (ssize_t put = 1; size && put > 0 && peer->socket >= 0;) {
        put = write(peer->socket, bytes, size);
        bytes = (const char *)bytes + (put > 0 ? put : 0);
        size -= put > 0 ? (size_t)put : 0;
        staged_settle(self);
    }
}

void staged_pass(staged *self, uint32_t milliseconds) {
    wound_ns += milliseconds * UINT64_C(1000000);
    staged_settle(self);
}

void staged_turn_at(staged *self, uint64_t ns) {
    wound_ns = ns > wound_ns ? ns : wound_ns;
    clock_stands = true;
    for (size_t i = COUNT_OF(self->loops); i--;)
        while (staged_turn(&self->loops[i]))
            continue;
    clock_stands = false;
    for (uint32_t i = 0; i < self->peer_count; i++)
        while (staged_hear(&self->peers[i]))
            continue;
}

camber_value staged_next(staged_peer *peer, camber_buffer *message) {
    const uint8_t *at = peer->heard.data;
    size_t left = peer->heard.size - peer->read, length;
    camber_buffer_clear(message);
    pack_verdict verdict =
        left ? pack_scan(&(pack_scanner){0}, at + peer->read, left, SIZE_MAX, &length, NULL)
             : PACK_INCOMPLETE;
    if (verdict != PACK_INCOMPLETE) {
        REQUIRE(verdict == PACK_COMPLETE &&
                pack_read(NULL, at + peer->read, length, message, NULL));
        peer->read += length;
    }
    return camber_value_in(message);
}

void staged_close(staged *self) {
    service *host = &self->service;
    host->draining = true;
    host->pool.stopping = true;
    for (int round = 0; host->pool.count || host->rooms.count || host->open_questions; round++) {
        REQUIRE(round < STOP_ROUNDS);
        staged_pass(self, LOOP_CHORE_MS);
    }
    REQUIRE(!host->pool.stranger_bytes && !host->pool.member_bytes);
    REQUIRE(!host->pool.download_bytes && !host->batch_bytes && !host->loops->seats);
    parallel_close(host->batch_pool);
    for (size_t i = 0; i < COUNT_OF(self->loops); i++) {
        datagram_port_close(&self->loops[i]);
        loop_quit(&self->loops[i]);
        loop_run(&self->loops[i]);
    }
    service_close(host);
    datagram_sockets_close(&self->datagrams);
    for (uint32_t i = 0; i < self->peer_count; i++)
        staged_hang_up(&self->peers[i]);
    for (uint32_t i = 0; i < STAGED_PEERS; i++)
        camber_buffer_free(&self->peers[i].heard);
    free(self);
    wound_ns = 0;
}
