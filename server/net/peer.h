/* The far end of a client, as rooms and batches see it: whole msgpack messages in and out, whatever
 * carries them. Sockets, framing and buffers stay behind this.
 *
 * A peer belongs to the thread of its loop. What is sent goes out once the present callback is
 * over, and no call here frees anything under its caller. */
#ifndef SERVER_NET_PEER_H
#define SERVER_NET_PEER_H

#include "server/net/reach.h"
#include "server/net/shared_bytes.h"
#include "server/report/refusal.h"
#include "server/thread/loop.h"

typedef struct net_peer net_peer;

typedef struct peer_message {
    const uint8_t *bytes;
    size_t size;
    uint64_t arrived_ns; /* on the clock of uv_hrtime */
} peer_message;

/* Each call gets the `owner` that the peer was opened with. */
typedef struct peer_handler {
    /* Returns false to be offered the message again, after peer_resume. */
    bool (*receive)(void *owner, peer_message message);
    /* Sends the last words, before a close for `why`, or for NULL as the server stops. */
    void (*dismiss)(void *owner, const refusal *why);
    /* The peer is closing or lost: free the owner. */
    void (*release)(void *owner);
} peer_handler;

/* Takes the connection over. Closes it and returns NULL if `owner` is NULL or memory runs out. */
struct connection;
net_peer *peer_open(struct connection *link, const peer_handler *handler, void *owner);

loop *peer_loop(const net_peer *self);
bool peer_is_open(const net_peer *self);

/* What it has come for, which decides how its bytes are best carried. */
typedef enum peer_use {
    PEER_ASKS,    /* it waits for each reply, and none goes stale */
    PEER_WATCHES, /* little is kept unsent, so that snapshots stay fresh */
} peer_use;

/* Lifts the deadline of a stranger, and sets the limit on a message. The second brings the
 * deadline back. */
void peer_admit(net_peer *self, peer_use use, size_t max_message);
void peer_expect(net_peer *self);

/* Writes `udp` into the open map of a welcome, if its transport and its loop can have datagrams.
 * They change nothing else here: messages still come and go once each, and in order. */
void peer_offer_datagrams(net_peer *self, camber_buffer *out);

/* ---- Sending ---- */

/* A message is what is appended to the buffer, with any shared parts, between the first call and
 * one of the last two. If the buffer fails, the peer is lost. */
camber_buffer *peer_begin(net_peer *self);
void peer_share(net_peer *self, shared_bytes *part);
void peer_send(net_peer *self);
void peer_abandon(net_peer *self);

/* Keeps a place for messages that a worker is making: later ones wait behind it. Returns false if
 * one is kept already. The peer then lasts, even past its owner, until the second call, in which
 * all that `send` sends goes into that place. */
bool peer_keep_place(net_peer *self);
void peer_fill_place(net_peer *self, void (*send)(void *context), void *context);

/* Whether it has yet to take what it was sent, so that a snapshot would go stale. */
bool peer_is_congested(const net_peer *self);

/* ---- Receiving ---- */

/* No message is offered until peer_resume. A pinned peer is not released until then either, even if
 * it is lost, so a job may point to its owner. */
void peer_hold(net_peer *self);
void peer_pin(net_peer *self);
void peer_resume(net_peer *self);

/* Counts messages against the rate limit. Past it, dismisses the peer and returns false. */
bool peer_meter(net_peer *self, double messages);

/* Offers the handler what has come while the loop was too busy to look. */
void peer_fetch(net_peer *self);

/* Call it about once a second. */
client_reach peer_probe(net_peer *self);

/* ---- Leaving ---- */

/* Moves it to another loop. `arrived` may be NULL, and is called there even if the peer is lost. */
void peer_move(net_peer *self, loop *destination, void (*arrived)(void *owner));

/* Closes once all is sent. The second first has the handler say why. */
void peer_close(net_peer *self);
void peer_dismiss(net_peer *self, const refusal *why);

#endif
