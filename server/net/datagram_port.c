#include "server/net/datagram_port.h"

#include "core/data/bytes.h"

#include <openssl/crypto.h>
#include <stdlib.h>

enum { DATAGRAM_BATCHES_IN_A_TURN = 8, SLOT_AT = 1 + DATAGRAM_TAG_BYTES, SLOT_BYTES = 4 };

/* A client that has been sent nothing for so long gets a reply to its next datagram. */
#define DATAGRAM_REPLY_S 0.1

struct datagram_session {
    shortcut *shortcut;
    const datagram_handler *handler;
    void *owner;
    datagram_port *port;
    list link; /* among those that have a datagram to send */
    datagram_seal seal;
    bool has_way;
    datagram_way way, claimed; /* that has answered a challenge, and that was last sent one */
    double challenged_at;
    uint8_t token[SHORTCUT_TOKEN_BYTES], id[SEAL_SESSION_BYTES], key[SEAL_KEY_BYTES];
};

struct datagram_port {
    loop *loop;
    const datagram_sockets *all;
    uint32_t number;
    uv_poll_t poll;
    task fetch, flush, chore, closing;
    datagram_session **slots;
    uint32_t slot_count, free_from; /* no slot before the second is free */
    uint32_t sessions;
    list awake;
    datagram_batch in, out;
};

static int datagram_port_socket(const datagram_port *self) {
    return self->all->sockets[self->number];
}

/* ---- Sending ---- */

/* Fill in its body, which starts SEAL_COUNTER_BYTES into it, and then seal it. */
static datagram *datagram_port_begin(datagram_port *self, const datagram_way *way) {
    if (self->out.count == DATAGRAM_BATCH)
        datagram_batch_write(&self->out, datagram_port_socket(self));
    datagram *item = &self->out.items[self->out.count];
    item->way = *way;
    return item;
}

static void datagram_session_seal(datagram_session *self, datagram *item, size_t size) {
    metrics *counts = &self->port->loop->metrics;
    item->size = seal_wrap(&self->seal, item->bytes, size);
    self->port->out.count += item->size > 0;
    metrics_add(counts, METRIC_SENT_BYTES, (int64_t)item->size);
    metrics_add(counts, METRIC_SENT_DATAGRAMS, 1);
}

static void datagram_port_on_flush(task *flush) {
    datagram_port *self = OWNER_OF(flush, datagram_port, flush);
    while (!list_empty(&self->awake)) {
        datagram_session *session = OWNER_OF(self->awake.next, datagram_session, link);
        list_remove(&session->link);
        datagram *item = datagram_port_begin(self, &session->way);
        datagram_session_seal(session, item,
                              shortcut_write(session->shortcut, datagram_now(self->loop),
                                             item->bytes + SEAL_COUNTER_BYTES));
    }
    datagram_batch_write(&self->out, datagram_port_socket(self));
}

void datagram_session_wake(datagram_session *self) {
    if (!self->has_way)
        return;
    list_append(&self->port->awake, &self->link);
    loop_soon(self->port->loop, &self->port->flush);
}

/* ---- Addresses ---- */

/* Only a holder of the key gets this far, but it could still name another's address. */
static void datagram_session_challenge(datagram_session *self, const datagram_way *way,
                                       double now) {
    if (now - self->challenged_at < DATAGRAM_REPLY_S)
        return;
    self->challenged_at = now;
    if (!datagram_way_equals(way, &self->claimed) &&
        uv_random(NULL, NULL, self->token, sizeof self->token, 0, NULL) != 0)
        return;
    self->claimed = *way;
    datagram *item = datagram_port_begin(self->port, way);
    uint8_t *body = item->bytes + SEAL_COUNTER_BYTES;
    body[0] = SHORTCUT_CHALLENGE;
    memcpy(body + 1, self->token, sizeof self->token);
    datagram_session_seal(self, item, 1 + sizeof self->token);
    loop_soon(self->port->loop, &self->port->flush);
}

static void datagram_session_hear_answer(datagram_session *self, const datagram_way *way,
                                         const uint8_t *body, size_t size) {
    if (size != 1 + sizeof self->token || !datagram_way_equals(way, &self->claimed) ||
        CRYPTO_memcmp(body + 1, self->token, sizeof self->token) != 0)
        return;
    self->way = *way;
    self->has_way = true;
    datagram_session_wake(self);
}

/* ---- Receiving ---- */

static datagram_session *datagram_port_find(const datagram_port *self, const datagram *item) {
    if (item->size < SEAL_SESSION_BYTES)
        return NULL;
    uint64_t slot = bytes_load(item->bytes + SLOT_AT, SLOT_BYTES);
    return slot < self->slot_count ? self->slots[slot] : NULL;
}

static void datagram_port_hear(datagram_port *self, datagram *item) {
    datagram_session *session = datagram_port_find(self, item);
    size_t size = item->size - SEAL_SESSION_BYTES;
    const uint8_t *body =
        session ? seal_unwrap(&session->seal, item->bytes + SEAL_SESSION_BYTES, &size) : NULL;
    double now = datagram_now(self->loop);
    metrics_add(&self->loop->metrics, METRIC_RECEIVED_BYTES, (int64_t)item->size);
    metrics_add(&self->loop->metrics, body ? METRIC_RECEIVED_DATAGRAMS : METRIC_DROPPED_DATAGRAMS,
                1);
    if (!body)
        return;
    shortcut_load load = shortcut_read(session->shortcut, body, size, session->seal.heard, now);
    bool is_known = session->has_way && datagram_way_equals(&item->way, &session->way);
    if (body[0] == SHORTCUT_ANSWER)
        datagram_session_hear_answer(session, &item->way, body, size);
    else if (!is_known && size >= SHORTCUT_HEAD_BYTES)
        datagram_session_challenge(session, &item->way, now);
    if (is_known &&
        (session->shortcut->has_news || now - session->shortcut->written_at >= DATAGRAM_REPLY_S))
        datagram_session_wake(session);
    session->handler->receive(session->owner, load, item->arrived_ns);
}

static void datagram_port_read(datagram_port *self) {
    size_t batches = 0;
    do {
        datagram_batch_read(&self->in, datagram_port_socket(self));
        for (size_t i = 0; i < self->in.count; i++)
            datagram_port_hear(self, &self->in.items[i]);
    } while (self->in.count == DATAGRAM_BATCH && ++batches < DATAGRAM_BATCHES_IN_A_TURN);
}

static void datagram_port_on_poll(uv_poll_t *poll, int failure, int events) {
    (void)failure, (void)events;
    datagram_port_read(poll->data);
}

static void datagram_port_on_fetch(task *fetch) {
    datagram_port *self = OWNER_OF(fetch, datagram_port, fetch);
    if (self->sessions)
        datagram_port_read(self);
}

static void datagram_port_on_chore(task *chore) {
    datagram_port *self = OWNER_OF(chore, datagram_port, chore);
    for (uint32_t i = 0; i < self->slot_count; i++)
        if (self->slots[i])
            self->slots[i]->handler->tend(self->slots[i]->owner);
}

/* ---- Sessions ---- */

static bool datagram_port_find_slot(datagram_port *self) {
    while (self->free_from < self->slot_count && self->slots[self->free_from])
        self->free_from++;
    if (self->free_from < self->slot_count)
        return true;
    uint32_t count = 2 * self->slot_count + DATAGRAM_BATCH;
    datagram_session **slots = realloc((void *)self->slots, count * sizeof(datagram_session *));
    if (!slots)
        return false;
    for (self->slots = slots; self->slot_count < count;)
        slots[self->slot_count++] = NULL;
    return true;
}

datagram_session *datagram_session_open(datagram_port *port, shortcut *way,
                                        const datagram_handler *handler, void *owner) {
    datagram_session *self = datagram_port_find_slot(port) ? malloc(sizeof *self) : NULL;
    if (!self)
        return NULL;
    *self = (datagram_session){.shortcut = way,
                               .handler = handler,
                               .owner = owner,
                               .port = port,
                               .id = {(uint8_t)port->number}};
    list_init(&self->link);
    memcpy(self->id + 1, port->all->tag, DATAGRAM_TAG_BYTES);
    bytes_store(self->id + SLOT_AT, port->free_from, SLOT_BYTES);
    port->slots[port->free_from] = self;
    port->sessions++;
    if (uv_random(NULL, NULL, self->key, sizeof self->key, 0, NULL) == 0 &&
        uv_random(NULL, NULL, self->token, sizeof self->token, 0, NULL) == 0 &&
        seal_open(&self->seal, self->key, true))
        return self;
    datagram_session_close(self);
    return NULL;
}

void datagram_session_close(datagram_session *self) {
    if (!self)
        return;
    datagram_port *port = self->port;
    uint32_t slot = (uint32_t)bytes_load(self->id + SLOT_AT, SLOT_BYTES);
    port->slots[slot] = NULL;
    port->free_from = slot < port->free_from ? slot : port->free_from;
    port->sessions--;
    list_remove(&self->link);
    seal_close(&self->seal);
    free(self);
}

void datagram_session_offer(const datagram_session *self, camber_buffer *out) {
    const datagram_sockets *all = self->port->all;
    size_t map = camber_open_map(out, "udp");
    if (all->host[0])
        camber_put_text(out, "host", all->host);
    camber_put_number(out, "port", all->port);
    camber_put_bytes(out, "session", self->id, sizeof self->id);
    camber_put_bytes(out, "key", self->key, sizeof self->key);
    camber_close(out, map);
}

/* ---- The port's life ---- */

static void datagram_port_on_closed(uv_handle_t *poll) {
    datagram_port *self = poll->data;
    free((void *)self->slots);
    free(self);
}

static void datagram_port_on_closing(task *closing) {
    datagram_port *self = OWNER_OF(closing, datagram_port, closing);
    self->loop->datagrams = NULL;
    self->loop->before_ticks = NULL;
    task_cancel(&self->flush);
    task_cancel(&self->chore);
    uv_close((uv_handle_t *)&self->poll, datagram_port_on_closed);
}

void datagram_port_open(loop *owner, const datagram_sockets *all, uint32_t number) {
    datagram_port *self = calloc(1, sizeof *self);
    if (!self || uv_poll_init(&owner->uv, &self->poll, all->sockets[number]) != 0) {
        free(self);
        return;
    }
    self->poll.data = self;
    self->loop = owner;
    self->all = all;
    self->number = number;
    list_init(&self->awake);
    task_init(&self->fetch, datagram_port_on_fetch);
    task_init(&self->flush, datagram_port_on_flush);
    task_init(&self->chore, datagram_port_on_chore);
    task_init(&self->closing, datagram_port_on_closing);
    uv_poll_start(&self->poll, UV_READABLE, datagram_port_on_poll);
    loop_add_chore(owner, &self->chore);
    owner->datagrams = self;
    owner->before_ticks = &self->fetch;
    /* The library's first use takes milliseconds, which no tick should wait for. */
    datagram_seal first;
    seal_open(&first, (uint8_t[SEAL_KEY_BYTES]){0}, true);
    seal_close(&first);
}

void datagram_port_close(loop *owner) {
    if (owner->datagrams)
        loop_post(owner, &owner->datagrams->closing);
}
