#include "tools/client/datagrams.h"

#include "core/data/error.h"
#include "core/math/real.h"
#include "tools/client/session/session.h"

#define ACK_S 0.04 /* longer than a driver goes between inputs, which carry one anyway */
#define PROBE_S 0.15
#define SLOW_PROBE_S 1.0
#define HOPE_S 10.0 /* without an answer, after which it probes slowly */

static bool client_datagrams_post(void *transport, const uint8_t *bytes, size_t size) {
    client_datagrams *self = transport;
    if (shortcut_post(&self->shortcut, bytes, size, &self->unsent))
        camber_buffer_append(&self->unsent, bytes, size);
    return !self->unsent.failed;
}

static bool client_datagrams_sift(void *transport, const uint8_t *bytes, size_t size) {
    client_datagrams *self = transport;
    shortcut_verdict verdict = shortcut_judge(&self->shortcut, bytes, size);
    if (verdict == SHORTCUT_BROKEN)
        session_fail(self->session, &(camber_error){CAMBER_DAMAGED,
                                                    "the server has skipped some of its messages"});
    if (verdict == SHORTCUT_FRESH)
        shortcut_take(&self->shortcut);
    return verdict == SHORTCUT_FRESH;
}

bool client_datagrams_create(client_datagrams *self, const camber_client_options *options,
                             camber_error *error) {
    camber_client_options asked = options ? *options : (camber_client_options){0};
    camber_buffer keys = {0};
    size_t map = camber_open_map(&keys, NULL);
    CAMBER_EACH (item, asked.other_keys)
        if (item.key && strcmp(item.key, "udp") != 0)
            camber_put(&keys, item.key, item.value);
    if (!asked.no_udp && asked.stream && strcmp(asked.stream, "plain") != 0)
        camber_put_bool(&keys, "udp", true);
    camber_close(&keys, map);
    asked.other_keys = camber_value_in(&keys);
    if (keys.failed)
        error_no_memory(error);
    else if ((self->session = camber_session_create(&asked, client_datagrams_post, self, error)))
        self->session->sift = client_datagrams_sift;
    camber_buffer_free(&keys);
    return self->session != NULL;
}

void client_datagrams_free(client_datagrams *self) {
    camber_session_destroy(self->session);
    camber_buffer_free(&self->unsent);
    seal_close(&self->seal);
}

/* The key stays, so that the last connection's offer is not taken for a new one. */
void client_datagrams_join(client_datagrams *self, double now) {
    camber_buffer_clear(&self->unsent);
    self->shortcut = (shortcut){0};
    self->is_open = false;
    camber_session_join(self->session, now);
}

camber_value client_datagrams_follow_welcome(client_datagrams *self, double now) {
    camber_value offer = camber_get(camber_session_welcome(self->session), "udp");
    size_t id_size, key_size;
    const uint8_t *id = camber_bytes(camber_get(offer, "session"), &id_size);
    const uint8_t *key = camber_bytes(camber_get(offer, "key"), &key_size);
    if (id_size != sizeof self->id || key_size != sizeof self->key ||
        memcmp(key, self->key, key_size) == 0)
        return (camber_value){0};
    memcpy(self->id, id, id_size);
    memcpy(self->key, key, key_size);
    shortcut_reset(&self->shortcut, &self->unsent);
    seal_close(&self->seal);
    self->is_open = seal_open(&self->seal, key, false);
    self->owes_answer = false;
    self->heard_at = now;
    return offer;
}

void client_datagrams_receive(client_datagrams *self, uint8_t *bytes, size_t size, double now) {
    const uint8_t *body = self->is_open ? seal_unwrap(&self->seal, bytes, &size) : NULL;
    if (!body)
        return;
    self->heard_at = now;
    if (body[0] == SHORTCUT_CHALLENGE && size == 1 + sizeof self->token) {
        memcpy(self->token, body + 1, sizeof self->token);
        self->owes_answer = true;
    }
    shortcut_load load = shortcut_read(&self->shortcut, body, size, self->seal.heard, now);
    for (const uint8_t *message; camber_session_lives(self->session, NULL) &&
                                 (message = shortcut_peek(&self->shortcut, &load, &size));) {
        shortcut_take_loaded(&self->shortcut);
        session_receive_whole(self->session, message, size, now);
    }
}

double client_datagrams_wait(const client_datagrams *self, double now) {
    const shortcut *way = &self->shortcut;
    if (!self->is_open || !camber_session_lives(self->session, NULL))
        return INFINITY;
    if (way->has_news || self->owes_answer)
        return 0;
    double interval = way->owes_ack                   ? ACK_S
                      : now - self->heard_at < HOPE_S ? PROBE_S
                                                      : SLOW_PROBE_S;
    return real_max(way->written_at + interval - now, 0);
}

size_t client_datagrams_write(client_datagrams *self, double now, uint8_t bytes[DATAGRAM_BYTES]) {
    uint8_t *sealed = bytes + sizeof self->id, *body = sealed + SEAL_COUNTER_BYTES;
    size_t size = 1 + sizeof self->token;
    shortcut_tend(&self->shortcut, now, &self->unsent);
    if (client_datagrams_wait(self, now) > 0)
        return 0;
    if (self->owes_answer) {
        body[0] = SHORTCUT_ANSWER;
        memcpy(body + 1, self->token, sizeof self->token);
        self->owes_answer = false;
    } else {
        size = shortcut_write(&self->shortcut, now, body);
    }
    memcpy(bytes, self->id, sizeof self->id);
    size = seal_wrap(&self->seal, sealed, size);
    return size ? sizeof self->id + size : 0;
}
