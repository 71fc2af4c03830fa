/* A peer on a connection, which is TCP or WebSocket. One on TCP may have a shortcut by UDP. */
#include "server/net/peer.h"

#include "proto/stream/compact.h"
#include "server/net/connection.h"
#include "server/net/datagram_port.h"

#include <stdlib.h>

enum { PEER_EAGER_REQUESTS = 8 }; /* by datagram between chores, without asking the loop for time */

struct net_peer {
    connection *link;
    const peer_handler *handler;
    void *owner;   /* NULL once it is released */
    bool scanning; /* a message has come in part */
    size_t start;  /* of the message that is being written */
    bool keeps_place, fills_place;
    bool shares; /* that message has a shared part */
    outbox place;
    void (*arrived)(void *owner);
    pack_scanner scanner;
    shortcut *shortcut;          /* from its first offer of datagrams on */
    datagram_session *datagrams; /* on the present loop, or NULL */
    uint32_t requests;           /* that they have brought since the last chore */
};

/* ---- The shortcut ---- */

/* Puts what the shortcut has turned over to the connection before the message at `start`. */
static void peer_lead(net_peer *self, size_t start, camber_buffer *lead) {
    outbox *out = &self->link->out;
    out->bytes.failed |= lead->failed;
    if (lead->size && connection_is_open(self->link)) {
        outbox_insert(out, start, lead->data, lead->size);
        connection_send(self->link, start);
    }
    self->start = start + lead->size;
}

static camber_buffer peer_scratch(const net_peer *self) {
    return (camber_buffer){
        .data = self->link->loop->bytes, .capacity = LOOP_READ_BYTES, .fixed = true};
}

static void peer_on_tend(void *owner) {
    net_peer *self = owner;
    camber_buffer lead = peer_scratch(self);
    self->requests = 0;
    shortcut_tend(self->shortcut, datagram_now(self->link->loop), &lead);
    peer_lead(self, self->link->out.bytes.size, &lead);
}

/* A request that is left is on its way over the connection too, where it can wait for its turn. */
static bool peer_has_time_for(net_peer *self, const uint8_t *message) {
    return shortcut_is_urgent(message) || self->requests++ < PEER_EAGER_REQUESTS ||
           loop_has_time(self->link->loop);
}

/* One that brings nothing is not metered, since it costs no more than a forged one. */
static void peer_on_datagram(void *owner, shortcut_load load, uint64_t arrived_ns) {
    net_peer *self = owner;
    peer_message message = {.arrived_ns = arrived_ns};
    while (connection_takes_requests(self->link) &&
           (message.bytes = shortcut_peek(self->shortcut, &load, &message.size)) &&
           peer_has_time_for(self, message.bytes)) {
        if (!self->handler->receive(self->owner, message)) {
            connection_hold(self->link);
            break;
        }
        shortcut_take_loaded(self->shortcut);
    }
}

void peer_offer_datagrams(net_peer *self, camber_buffer *out) {
    static const datagram_handler handler = {peer_on_datagram, peer_on_tend};
    datagram_port *port = self->link->loop->datagrams;
    if (!port || self->link->out.framed || !connection_is_open(self->link))
        return;
    if (!self->shortcut)
        self->shortcut = calloc(1, sizeof *self->shortcut);
    if (self->shortcut && !self->datagrams)
        self->datagrams = datagram_session_open(port, self->shortcut, &handler, self);
    if (self->datagrams)
        datagram_session_offer(self->datagrams, out);
}

static void peer_end_datagrams(net_peer *self) {
    if (!self->datagrams)
        return;
    camber_buffer lead = peer_scratch(self);
    shortcut_reset(self->shortcut, &lead);
    peer_lead(self, self->link->out.bytes.size, &lead);
    datagram_session_close(self->datagrams);
    self->datagrams = NULL;
}

/* Returns whether the message that is being written must go over the connection. While a place is
 * kept, messages are not written in the order of their numbers, so all of them must. */
static bool peer_post(net_peer *self, camber_buffer *message) {
    bool whole =
        !self->shares && !self->keeps_place && !message->failed && message->size > self->start;
    camber_buffer lead = peer_scratch(self);
    shortcut_tend(self->shortcut, datagram_now(self->link->loop), &lead);
    bool by_connection = shortcut_post(self->shortcut, whole ? message->data + self->start : NULL,
                                       message->size - self->start, &lead);
    if (!by_connection)
        message->size = self->start;
    if (lead.size)
        peer_lead(self, self->start, &lead);
    if (self->shortcut->has_news)
        datagram_session_wake(self->datagrams);
    return by_connection;
}

/* ---- The connection ---- */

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
    shortcut_verdict news =
        self->shortcut ? shortcut_judge(self->shortcut, bytes, size) : SHORTCUT_FRESH;
    if (news == SHORTCUT_BROKEN) {
        refuse(&why, REFUSAL_FRAMING, "a mark or a copy does not match what has come by datagram");
        connection_dismiss(link, &why);
        return false;
    }
    peer_message message = {bytes, size, link->arrived_ns};
    if (news == SHORTCUT_FRESH && !self->handler->receive(self->owner, message)) {
        connection_hold(link);
        return false;
    }
    if (news == SHORTCUT_FRESH && self->shortcut)
        shortcut_take(self->shortcut);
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
    peer_end_datagrams(self);
    free(self->shortcut);
    self->shortcut = NULL;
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
    self->shares = false;
    return out;
}

/* A place was kept before any last words, so it is filled even if those have been said. */
static bool peer_takes_messages(const net_peer *self) {
    return self->fills_place || peer_is_open(self);
}

void peer_share(net_peer *self, shared_bytes *part) {
    self->shares = true;
    if (peer_takes_messages(self))
        outbox_share(peer_outbox(self), part);
}

void peer_send(net_peer *self) {
    if (self->shortcut && peer_takes_messages(self) && !peer_post(self, &peer_outbox(self)->bytes))
        return;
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
    if (self->shortcut) {
        camber_buffer lead = peer_scratch(self);
        shortcut_drain(self->shortcut, &lead);
        peer_lead(self, self->link->out.bytes.size, &lead);
    }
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

void peer_fetch(net_peer *self) {
    connection_fetch(self->link);
}

client_reach peer_probe(net_peer *self) {
    client_reach route = connection_probe(self->link);
    route.unreachable &= !(self->shortcut && self->shortcut->works);
    return route;
}

/* ---- Leaving ---- */

static void peer_on_arrival(connection *link) {
    const net_peer *self = link->state;
    self->arrived(self->owner);
}

void peer_move(net_peer *self, loop *destination, void (*arrived)(void *owner)) {
    peer_end_datagrams(self);
    self->arrived = arrived;
    connection_move(self->link, destination, arrived ? peer_on_arrival : NULL);
}

void peer_close(net_peer *self) {
    connection_close(self->link);
}

void peer_dismiss(net_peer *self, const refusal *why) {
    connection_dismiss(self->link, why);
}
