/* A client's socket and its two buffers. A protocol takes what has come in, and writes replies.
 *
 * A connection belongs to the thread of its loop, and can move to another. Calls here only change
 * its buffers and state. It is written to, and freed if it has ended, once the present callback is
 * over, so all that a tick sends is one write, and no call frees anything under its caller.
 *
 * The socket is polled and not a uv_tcp_t, which could not leave its loop and queues without limit.
 */
#ifndef SERVER_NET_CONNECTION_H
#define SERVER_NET_CONNECTION_H

#include "server/net/outbox.h"
#include "server/net/reach.h"
#include "server/net/socket.h"
#include "server/net/websocket.h"
#include "server/settings.h"
#include "server/thread/loop.h"
#include "server/thread/meter.h"

enum {
    CONNECTION_FREE_BYTES = 4 << 10,          /* of input, that count against no budget */
    CONNECTION_READ_AHEAD_BYTES = 64 << 10,   /* past what its protocol will take for now */
    CONNECTION_BACKLOG_BYTES = 256 << 10,     /* unsent, past which its requests wait */
    CONNECTION_MAX_BACKLOG_BYTES = 128 << 20, /* unsent, past which it is closed */
    CONNECTION_DEAD_ROUTE_MS = 1000, /* of resending, after which its peer is unreachable */
    CONNECTION_PONG_MS = 1500,       /* the same, of waiting for a pong */
    CONNECTION_UNREAD_MS = 2500,     /* and of the socket taking nothing */
    CONNECTION_STALL_SECONDS = 20,   /* for which its peer may take nothing */
    CONNECTION_LINGER_SECONDS = 10   /* for its peer to read the last words */
};

/* What all the connections of a server share, across threads. */
typedef struct connection_pool {
    const settings *settings;
    _Atomic uint32_t count;
    _Atomic size_t stranger_bytes, member_bytes, download_bytes;
    _Atomic bool stopping; /* every connection is to be dismissed */
} connection_pool;

typedef struct connection connection;

typedef struct connection_protocol {
    /* Handles the first request in connection_unread, if that is whole. Returns whether it did. */
    bool (*receive)(connection *link);
    /* Writes the last words, before a close for `why`, or for NULL as the server stops. */
    void (*dismiss)(connection *link, const refusal *why);
    /* Optional. The connection is closing or lost: free `state`. */
    void (*release)(connection *link);
} connection_protocol;

struct connection {
    connection_pool *pool;
    loop *loop;
    const connection_protocol *protocol;
    void *state;         /* the protocol's */
    size_t max_message;  /* bytes */
    bool spare;          /* it was accepted past --max-connections */
    bool proxied;        /* its peer has said that it speaks for another */
    uint64_t arrived_ns; /* when the last bytes reached this machine, on the clock of uv_hrtime */
    outbox out;          /* append to it, then call connection_send */

    /* Private. */
    int socket;
    uv_poll_t poll;
    int polled_events;
    enum { CONNECTION_OPEN, CONNECTION_CLOSING, CONNECTION_SHUT, CONNECTION_LOST } phase;
    uint64_t pinged_ns; /* 0 unless a pong is awaited */
    uint64_t echo_ns;   /* how long the last one took; 0 if none has come */
    bool member, held, pinned, yielded, lent, at_end, polled;
    websocket *websocket;
    camber_buffer in;
    size_t taken; /* of `in` */
    size_t charged, download, discarded;
    meter meter;
    uint64_t progress_ms, deadline_ms, trim_ms;
    task attention, continuation, chore;
    loop *destination;
    void (*arrived)(connection *link);
};

/* Takes the socket, and closes it on failure. The peer is expected, as by connection_expect. */
connection *connection_open(connection_pool *pool, loop *owner, int socket,
                            const connection_protocol *protocol);

/* Changes the protocol. If `state` is NULL for lack of memory, closes instead and returns false. */
bool connection_adopt(connection *link, const connection_protocol *protocol, void *state);

/* Gives the peer `join_seconds` from now to be admitted, or until this is next called. */
void connection_expect(connection *link);

/* The peer is a stranger no more: lifts the deadline. */
void connection_admit(connection *link, size_t max_message);

/* All that is unread, and all that follows, is WebSocket frames. False: no memory. */
bool connection_upgrade(connection *link);

/* ---- Reading ---- */

uint8_t *connection_unread(connection *link, size_t *size);
void connection_take(connection *link, size_t size);

/* Offers the protocol what has come, without waiting for the loop's next poll. */
void connection_fetch(connection *link);

/* Counts messages against the rate limit. Past it, dismisses the connection and returns false. */
bool connection_meter(connection *link, double messages);

/* Whether the protocol would be offered a request now, for one that has come by another way. */
bool connection_takes_requests(const connection *link);

/* The protocol is offered nothing until connection_resume. A pinned connection is not released or
 * freed until then either, even if it is lost, so a job may point to it. */
void connection_hold(connection *link);
void connection_pin(connection *link);
void connection_resume(connection *link);

/* ---- Writing ---- */

/* Sends what has been appended to `out` from `start` on, as one message. */
void connection_send(connection *link, size_t start);

/* Lends `out` to one who has a message to append once a worker has made it. Until it is repaid the
 * connection is congested, writes nothing and is not freed, and what it is sent meanwhile follows
 * that message. It must not be lent already. */
void connection_lend(connection *link, outbox *loan);
void connection_repay(connection *link, outbox *loan);

/* Counts `size` bytes against DOWNLOAD_BUDGET_BYTES until all of `out` is sent, if they fit. */
bool connection_reserve_download(connection *link, size_t size);

/* Whether the peer has yet to take what it was sent before, so that a snapshot would go stale. */
bool connection_congested(const connection *link);

/* What is known of the way to the peer. Call it about once a second: it pings a WebSocket. */
client_reach connection_probe(connection *link);

/* ---- Leaving ---- */

/* Whether the peer has closed its sending side. It may have gone, or may still be reading. */
static inline bool connection_peer_is_done(const connection *link) {
    return link->at_end;
}

static inline bool connection_is_open(const connection *link) {
    return link->phase == CONNECTION_OPEN;
}

/* Moves it to another loop with its unread bytes. `arrived` is called there, even if it is lost. */
void connection_move(connection *link, loop *destination, void (*arrived)(connection *link));

/* Closes once `out` is sent. The second first has the protocol say why. */
void connection_close(connection *link);
void connection_dismiss(connection *link, const refusal *why);

#endif
