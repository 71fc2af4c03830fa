/* A peer on a connection, which is TCP or WebSocket. */
#include "server/net/peer.h"

#include "proto/stream/compact.h"
#include "server/net/connection.h"

#include <stdlib.h>

struct net_peer {
    connection *link;
    const peer_handler *handler;
    void *owner;   /* NULL once it is released */
    bool scanning; /* a message has come in part */
    size_t start;  /* of the message that is being written */
    bool keeps_place, fills_place;
    outbox place;
    void (*arrived)(void *owner);
    pack_scanner scanner;
};

static bool peer_on_readable(connection *link) {
    net_peer *self = link->state;
    refusal why;
    size_t unread;
    const uint8_t *bytes = connection_unread(link, &unread);
    /* Nearly all that comes is compact inputs, whose ends are quicker to find. */
    size_t size =
        self->scanning ? 0 : compact_input_scan(bytes, unread, CAMBER_RULES, &(compact_input){0});
    pack_verdict verdict =
        size ? PACK_COMPLETE
             : pack_scan(&self->scanner, bytes, unread, link->max_message, &size, &why.error);
    self->scanning = verdict == PACK_INCOMPLETE;
    if (verdict == PACK_BAD || verdict == PACK_TOO_BIG) {
        refuse_as(&why, verdict == PACK_BAD ? REFUSAL_FRAMING : REFUSAL_LIMIT);
        connection_dismiss(link, &why);
    }
    if (verdict != PACK_COMPLETE)
        return false;
    peer_message message = {bytes, size, connection_arrival_ns(link, size)};
    if (!self->handler->receive(self->owner, message)) {
        connection_hold(link);
        return false;
    }
    connection_take(link, size);
    return true;
}

static void peer_on_dismissal(connection *link, const refusal *why) {
    const net_peer *self = link->state;
    self->handler->dismiss(self->owner, why);
}

static void peer_on_release(connection *link) {
    net_peer *self = link->state;
    self->handler->release(self->owner);
    self->owner = NULL;
    if (!self->keeps_place)
        free(self);
}

net_peer *peer_open(connection *link, const peer_handler *handler, void *owner) {
    static const connection_protocol protocol = {peer_on_readable, peer_on_dismissal,
                                                 peer_on_release};
    net_peer *self = owner ? malloc(sizeof *self) : NULL;
    if (self)
        *self = (net_peer){.link = link, .handler = handler, .owner = owner};
    connection_adopt(link, &protocol, self);
    return self;
}

loop *peer_loop(const net_peer *self) {
    return self->link->loop;
}

bool peer_is_open(const net_peer *self) {
    return connection_is_open(self->link);
}

void peer_admit(net_peer *self, peer_use use, size_t max_message) {
    connection_admit(self->link, max_message);
    socket_set_shallow(self->link->socket, use == PEER_WATCHES);
}

void peer_expect(net_peer *self) {
    connection_expect(self->link);
}

/* ---- Sending ---- */

static outbox *peer_outbox(net_peer *self) {
    return self->fills_place ? &self->place : &self->link->out;
}

camber_buffer *peer_begin(net_peer *self) {
    camber_buffer *out = &peer_outbox(self)->bytes;
    self->start = out->size;
    return out;
}

/* A place was kept before any last words, so it is filled even if those have been said. */
static bool peer_takes_messages(const net_peer *self) {
    return self->fills_place || peer_is_open(self);
}

void peer_share(net_peer *self, shared_bytes *part) {
    if (peer_takes_messages(self))
        outbox_share(peer_outbox(self), part);
}

void peer_send(net_peer *self) {
    if (self->fills_place)
        outbox_end_message(&self->place, self->start);
    else
        connection_send(self->link, self->start);
}

void peer_abandon(net_peer *self) {
    peer_outbox(self)->bytes.size = self->start;
}

bool peer_keep_place(net_peer *self) {
    if (self->keeps_place)
        return false;
    connection_lend(self->link, &self->place);
    return self->keeps_place = true;
}

void peer_fill_place(net_peer *self, void (*send)(void *context), void *context) {
    self->fills_place = true;
    send(context);
    self->keeps_place = self->fills_place = false;
    connection_repay(self->link, &self->place);
    if (!self->owner)
        free(self);
}

bool peer_is_congested(const net_peer *self) {
    return connection_congested(self->link);
}

/* ---- Receiving ---- */

void peer_hold(net_peer *self) {
    connection_hold(self->link);
}

void peer_pin(net_peer *self) {
    connection_pin(self->link);
}

void peer_resume(net_peer *self) {
    connection_resume(self->link);
}

bool peer_meter(net_peer *self, double messages) {
    return connection_meter(self->link, messages);
}

void peer_expect_inputs(net_peer *self) {
    connection_expect_inputs(self->link);
}

void peer_fetch_inputs(net_peer *self, bool delayed) {
    connection_fetch(self->link, delayed);
}

client_reach peer_probe(net_peer *self) {
    return connection_probe(self->link);
}

/* ---- Leaving ---- */

static void peer_on_arrival(connection *link) {
    const net_peer *self = link->state;
    self->arrived(self->owner);
}

void peer_move(net_peer *self, loop *destination, void (*arrived)(void *owner)) {
    self->arrived = arrived;
    connection_move(self->link, destination, arrived ? peer_on_arrival : NULL);
}

void peer_close(net_peer *self) {
    connection_close(self->link);
}

void peer_dismiss(net_peer *self, const refusal *why) {
    connection_dismiss(self->link, why);
}
