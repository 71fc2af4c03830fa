#include "server/net/connection.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    CONNECTION_EAGER_REQUESTS = 8, /* handled in a row without asking the loop for time */
    CONNECTION_MAX_DISCARD_BYTES = 64 << 20,
    CONNECTION_TRIM_SECONDS = 2
};

static void connection_attend(connection *link);
static void connection_on_arrival(task *attention);

static void connection_wake(connection *link) {
    loop_soon(link->loop, &link->attention);
}

/* ---- Reading ---- */

static _Atomic size_t *connection_budget(const connection *link) {
    return link->member ? &link->pool->member_bytes : &link->pool->stranger_bytes;
}

static void connection_refund(connection *link) {
    *connection_budget(link) -= link->charged;
    link->charged = 0;
}

/* Drops what has been taken, and counts the rest against the budget that it shares. */
static void connection_settle_input(connection *link) {
    camber_buffer *in = &link->in;
    if (link->taken && link->taken >= in->size - link->taken) {
        memmove(in->data, in->data + link->taken, in->size - link->taken);
        in->size -= link->taken;
        link->taken = 0;
    }
    size_t before = link->charged, charge = in->size > CONNECTION_FREE_BYTES ? in->size : 0;
    if (charge == before)
        return;
    size_t total = atomic_fetch_add(connection_budget(link), charge - before) + charge - before;
    size_t limit = link->member ? MEMBER_BUDGET_BYTES : STRANGER_BUDGET_BYTES;
    link->charged = charge;
    if (charge > before && total > limit) {
        refusal why;
        refuse(&why, REFUSAL_CAPACITY, "unfinished messages may hold %zu bytes in all; try again",
               limit);
        connection_dismiss(link, &why);
    }
}

static void connection_ingest(connection *link, const uint8_t *bytes, size_t size) {
    if (link->websocket) {
        const refusal *fault;
        uint32_t idle_frames = websocket_decode(link->websocket, bytes, size, link->max_message);
        link->at_end |= websocket_ended(link->websocket, &fault);
        if (link->pinged_ns && websocket_ponged(link->websocket)) {
            link->echo_ns = uv_hrtime() - link->pinged_ns;
            link->pinged_ns = 0;
        }
        if (idle_frames)
            connection_meter(link, idle_frames);
    } else {
        camber_buffer_append(&link->in, bytes, size);
    }
    if (link->in.failed)
        link->phase = CONNECTION_LOST;
}

static void connection_read(connection *link) {
    uint64_t age_ns;
    ssize_t got = socket_read(link->socket, link->loop->bytes, sizeof link->loop->bytes, &age_ns);
    if (got > 0) {
        link->arrived_ns = uv_hrtime() - age_ns;
        metrics_add(&link->loop->metrics, METRIC_RECEIVED_BYTES, got);
        if (connection_is_open(link))
            connection_ingest(link, link->loop->bytes, (size_t)got);
        else
            link->discarded += (size_t)got;
    } else if (got == 0) {
        link->at_end = true;
        link->progress_ms = loop_now_ms(link->loop);
    } else if (errno != EAGAIN && errno != EINTR) {
        link->phase = CONNECTION_LOST;
    }
}

static bool connection_paused(const connection *link) {
    return link->held || link->yielded || link->destination ||
           outbox_backlog(&link->out) > CONNECTION_BACKLOG_BYTES;
}

bool connection_takes_requests(const connection *link) {
    return connection_is_open(link) && !connection_paused(link);
}

/* Offers the protocol its requests, for as long as it takes them and the loop has time. */
static void connection_offer(connection *link) {
    for (uint32_t handled = 0; connection_takes_requests(link); handled++) {
        const refusal *fault = NULL;
        if (handled >= CONNECTION_EAGER_REQUESTS && !loop_has_time(link->loop)) {
            link->yielded = true;
            loop_later(link->loop, &link->continuation);
        } else if (link->taken == link->in.size || !link->protocol->receive(link)) {
            if (!link->at_end || connection_paused(link))
                break;
            if (link->websocket && websocket_ended(link->websocket, &fault) && fault)
                connection_dismiss(link, fault);
            connection_close(link);
        }
    }
    connection_settle_input(link);
}

/* A client that closes with messages unread resets the connection, and its `leave` may lie in the
 * socket still. */
static void connection_lose_socket(connection *link) {
    if (link->member && connection_is_open(link) && !connection_paused(link)) {
        connection_read(link);
        connection_offer(link);
    }
    link->phase = CONNECTION_LOST;
}

uint8_t *connection_unread(connection *link, size_t *size) {
    size_t unfinished = link->websocket ? websocket_unfinished(link->websocket) : 0;
    *size = link->in.size - link->taken - unfinished;
    return link->taken ? link->in.data + link->taken : link->in.data; /* which may be NULL */
}

void connection_take(connection *link, size_t size) {
    link->taken += size;
}

void connection_fetch(connection *link) {
    if (!connection_takes_requests(link))
        return;
    connection_read(link);
    connection_offer(link);
    connection_wake(link);
}

bool connection_meter(connection *link, double messages) {
    double rate = link->pool->settings->max_rate;
    if (meter_count(&link->meter, messages, rate, loop_now_ms(link->loop)))
        return true;
    refusal why;
    refuse(&why, REFUSAL_LIMIT, "--max-rate: a client may send %g messages or KiB a second", rate);
    connection_dismiss(link, &why);
    return false;
}

void connection_hold(connection *link) {
    link->held = true;
}

void connection_pin(connection *link) {
    link->held = link->pinned = true;
}

void connection_resume(connection *link) {
    if (link->held)
        connection_wake(link);
    link->held = link->pinned = false;
}

bool connection_upgrade(connection *link) {
    camber_buffer early = link->in;
    if (!(link->websocket = websocket_create(&link->in, &link->out.bytes)))
        return false;
    size_t taken = link->taken;
    link->out.framed = true;
    link->in = (camber_buffer){0};
    link->taken = 0;
    connection_ingest(link, early.data + taken, early.size - taken);
    camber_buffer_free(&early);
    return true;
}

/* ---- Writing ---- */

void connection_send(connection *link, size_t start) {
    if (!connection_is_open(link))
        link->out.bytes.size = start;
    else
        outbox_end_message(&link->out, start);
    connection_wake(link);
}

void connection_lend(connection *link, outbox *loan) {
    *loan = link->out;
    link->out = (outbox){.framed = loan->framed};
    link->lent = true;
    connection_wake(link);
}

void connection_repay(connection *link, outbox *loan) {
    outbox_prepend(&link->out, loan);
    link->lent = false;
    connection_wake(link);
}

bool connection_reserve_download(connection *link, size_t size) {
    size_t others = link->pool->download_bytes;
    if (size > CONNECTION_BACKLOG_BYTES && others && others + size > DOWNLOAD_BUDGET_BYTES)
        return false;
    link->pool->download_bytes += size;
    link->download += size;
    return true;
}

static void connection_end_download(connection *link) {
    if (link->download)
        link->pool->download_bytes -= link->download;
    link->download = 0;
}

static void connection_write(connection *link) {
    bool was_blocked = link->out.blocked;
    ssize_t put = outbox_write(&link->out, link->socket);
    if (put < 0) {
        connection_lose_socket(link);
        return;
    }
    metrics_add(&link->loop->metrics, METRIC_SENT_BYTES, put);
    if (put || !was_blocked)
        link->progress_ms = loop_now_ms(link->loop);
    if (!link->out.blocked)
        connection_end_download(link);
}

bool connection_congested(const connection *link) {
    return link->out.blocked || link->lent || outbox_backlog(&link->out) > CONNECTION_BACKLOG_BYTES;
}

static double connection_ms_since(uint64_t then_ns) {
    return (double)(uv_hrtime() - then_ns) / 1e6;
}

/* The kernel's figures end at a proxy, and its peer's kernel answers for a program that is frozen.
 * A pong, and room in the socket, take the client itself. */
client_reach connection_probe(connection *link) {
    socket_route kernel = socket_route_of(link->socket);
    double quiet_ms = connection_ms_since(link->arrived_ns);
    double unanswered_ms =
        link->echo_ns && link->pinged_ns ? connection_ms_since(link->pinged_ns) : 0;
    uint64_t unread_ms = link->out.blocked ? loop_now_ms(link->loop) - link->progress_ms : 0;
    client_reach route = {.round_trip_ms = (double)link->echo_ns / 1e6,
                          .echoes = link->echo_ns != 0};
    route.unreachable = kernel.silent_ms >= CONNECTION_DEAD_ROUTE_MS ||
                        (quiet_ms >= CONNECTION_PONG_MS && (unanswered_ms >= CONNECTION_PONG_MS ||
                                                            unread_ms >= CONNECTION_UNREAD_MS));
    if (!route.echoes && !link->proxied && !kernel.local)
        route.round_trip_ms = kernel.round_trip_ms;
    if (link->websocket && !link->pinged_ns && connection_is_open(link)) {
        websocket_ping(link->websocket);
        link->pinged_ns = uv_hrtime();
        connection_wake(link);
    }
    return route;
}

/* ---- Its life on a loop ---- */

static void connection_on_poll(uv_poll_t *poll, int failure, int events) {
    connection *link = OWNER_OF(poll, connection, poll);
    if (failure)
        connection_lose_socket(link);
    else if (events & UV_READABLE)
        connection_read(link);
    connection_attend(link);
}

static void connection_watch(connection *link) {
    bool full = connection_is_open(link)
                    ? connection_paused(link) && link->in.size >= CONNECTION_READ_AHEAD_BYTES
                    : link->discarded >= CONNECTION_MAX_DISCARD_BYTES;
    int events = (full || link->at_end ? 0 : UV_READABLE) | (link->out.blocked ? UV_WRITABLE : 0);
    if (link->phase == CONNECTION_LOST)
        events = 0;
    if (events != link->polled_events && link->polled)
        uv_poll_start(&link->poll, events, connection_on_poll);
    link->polled_events = events;
}

static void connection_enter_loop(connection *link) {
    link->polled = uv_poll_init(&link->loop->uv, &link->poll, link->socket) == 0;
    link->polled_events = 0;
    if (!link->polled)
        link->phase = CONNECTION_LOST;
    loop_add_chore(link->loop, &link->chore);
    connection_wake(link);
}

static void connection_on_left_loop(uv_handle_t *poll) {
    connection *link = OWNER_OF(poll, connection, poll);
    if (link->destination) {
        link->attention.run = connection_on_arrival;
        loop_post(link->destination, &link->attention);
        return;
    }
    connection_pool *pool = link->pool;
    connection_refund(link);
    connection_end_download(link);
    close(link->socket);
    websocket_destroy(link->websocket);
    camber_buffer_free(&link->in);
    outbox_free(&link->out);
    free(link);
    pool->count--;
}

static void connection_leave_loop(connection *link) {
    task_cancel(&link->attention);
    task_cancel(&link->continuation);
    task_cancel(&link->chore);
    link->yielded = false;
    if (link->polled)
        uv_close((uv_handle_t *)&link->poll, connection_on_left_loop);
    else
        connection_on_left_loop((uv_handle_t *)&link->poll);
}

/* Closing a socket with unread input would reset it, and the peer could lose the last words. So it
 * is only shut for writing, and read until the peer closes too. Returns whether it is finished. */
static bool connection_wind_down(connection *link) {
    if (link->protocol && !link->pinned) {
        if (link->protocol->release)
            link->protocol->release(link);
        link->protocol = NULL;
        link->taken = 0;
        camber_buffer_free(&link->in);
        connection_refund(link);
    }
    if (link->lent)
        return false;
    if (link->phase == CONNECTION_CLOSING && !link->out.blocked) {
        shutdown(link->socket, SHUT_WR);
        link->phase = CONNECTION_SHUT;
    }
    return !link->protocol &&
           (link->phase == CONNECTION_LOST || (link->phase == CONNECTION_SHUT && link->at_end));
}

static void connection_attend(connection *link) {
    connection_offer(link);
    task_cancel(&link->attention);
    if (link->out.bytes.failed)
        link->phase = CONNECTION_LOST;
    if (outbox_backlog(&link->out) && !link->lent && link->phase != CONNECTION_LOST) {
        bool paused = connection_paused(link);
        connection_write(link);
        if (paused && !connection_paused(link))
            connection_wake(link);
    }
    if (link->destination ? !link->lent : !connection_is_open(link) && connection_wind_down(link))
        connection_leave_loop(link);
    else
        connection_watch(link);
}

static void connection_on_attention(task *attention) {
    connection_attend(OWNER_OF(attention, connection, attention));
}

static void connection_on_continuation(task *continuation) {
    connection *link = OWNER_OF(continuation, connection, continuation);
    link->yielded = false;
    connection_attend(link);
}

static void connection_trim(connection *link) {
    if (!link->in.size && link->in.capacity > CONNECTION_FREE_BYTES)
        camber_buffer_free(&link->in);
    outbox_trim(&link->out);
    link->trim_ms = loop_after_seconds(link->loop, CONNECTION_TRIM_SECONDS);
}

static void connection_on_chore(task *chore) {
    connection *link = OWNER_OF(chore, connection, chore);
    uint64_t now_ms = loop_now_ms(link->loop), idle_ms = now_ms - link->progress_ms;
    refusal why;
    if (!connection_is_open(link)) {
        /* One that was closed in this very turn has yet to send its last words. */
        if ((link->pool->stopping && idle_ms) || idle_ms >= CONNECTION_LINGER_SECONDS * 1000) {
            link->phase = CONNECTION_LOST;
            connection_wake(link);
        }
    } else if (link->pool->stopping) {
        connection_dismiss(link, NULL);
    } else if (link->out.blocked &&
               (idle_ms >= CONNECTION_STALL_SECONDS * 1000 ||
                outbox_backlog(&link->out) > CONNECTION_MAX_BACKLOG_BYTES + link->download)) {
        refuse(&why, REFUSAL_SLOW,
               "a client may leave its messages unread for %d s, up to %d bytes",
               CONNECTION_STALL_SECONDS, CONNECTION_MAX_BACKLOG_BYTES);
        connection_dismiss(link, &why);
    } else if (link->at_end && !link->pinned && idle_ms >= CONNECTION_LINGER_SECONDS * 1000) {
        connection_close(link);
    } else if (now_ms >= link->deadline_ms && !link->pinned && !link->download) {
        refuse(&why, REFUSAL_LIMIT, "--join-seconds: a join or request must come within %g s",
               link->pool->settings->join_seconds);
        connection_dismiss(link, &why);
    } else if (now_ms >= link->trim_ms) {
        connection_trim(link);
    }
}

connection *connection_open(connection_pool *pool, loop *owner, int socket,
                            const connection_protocol *protocol) {
    connection *link = malloc(sizeof *link);
    if (!link) {
        close(socket);
        return NULL;
    }
    *link = (connection){.pool = pool,
                         .loop = owner,
                         .protocol = protocol,
                         .max_message = MAX_STRANGER_MESSAGE_BYTES,
                         .socket = socket,
                         .progress_ms = loop_now_ms(owner)};
    link->spare = ++pool->count > pool->settings->max_connections;
    socket_prepare(socket);
    task_init(&link->attention, connection_on_attention);
    task_init(&link->continuation, connection_on_continuation);
    task_init(&link->chore, connection_on_chore);
    connection_expect(link);
    connection_enter_loop(link);
    return link;
}

bool connection_adopt(connection *link, const connection_protocol *protocol, void *state) {
    link->protocol = state ? protocol : NULL;
    link->state = state;
    if (!state)
        connection_close(link);
    return state != NULL;
}

void connection_expect(connection *link) {
    link->deadline_ms = loop_after_seconds(link->loop, link->pool->settings->join_seconds);
}

void connection_admit(connection *link, size_t max_message) {
    connection_refund(link);
    link->member = true;
    link->max_message = max_message;
    link->deadline_ms = UINT64_MAX;
}

static void connection_on_arrival(task *attention) {
    connection *link = OWNER_OF(attention, connection, attention);
    attention->run = connection_on_attention;
    link->loop = link->destination;
    link->destination = NULL;
    link->progress_ms = loop_now_ms(link->loop);
    connection_enter_loop(link);
    if (link->arrived)
        link->arrived(link);
}

void connection_move(connection *link, loop *destination, void (*arrived)(connection *link)) {
    link->destination = destination;
    link->arrived = arrived;
    connection_wake(link);
}

void connection_close(connection *link) {
    if (!connection_is_open(link))
        return;
    if (link->websocket)
        websocket_close(link->websocket);
    socket_set_shallow(link->socket, false); /* so that the kernel takes the last words */
    link->phase = CONNECTION_CLOSING;
    link->progress_ms = loop_now_ms(link->loop);
    connection_wake(link);
}

void connection_dismiss(connection *link, const refusal *why) {
    if (connection_is_open(link))
        link->protocol->dismiss(link, why);
    connection_close(link);
}
