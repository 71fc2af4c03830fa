#include "proto/datagram/caller.h"

#include "core/math/real.h"

#include <string.h>

#define ACK_S 0.04 /* longer than a driver goes between inputs, which carry one anyway */
#define PROBE_S 0.15
#define SLOW_PROBE_S 1.0
#define HOPE_S 10.0 /* without an answer, after which it probes slowly */

void caller_free(datagram_caller *self) {
    seal_close(&self->seal);
}

/* The key stays, so that the last connection's offer is not taken for a new one. */
void caller_restart(datagram_caller *self) {
    self->shortcut = (shortcut){0};
    self->is_open = false;
}

bool caller_accept(datagram_caller *self, camber_value offer, double now, camber_buffer *lead) {
    size_t id_size, key_size;
    const uint8_t *id = camber_bytes(camber_get(offer, "session"), &id_size);
    const uint8_t *key = camber_bytes(camber_get(offer, "key"), &key_size);
    if (id_size != sizeof self->id || key_size != sizeof self->key ||
        memcmp(key, self->key, key_size) == 0)
        return false;
    memcpy(self->id, id, id_size);
    memcpy(self->key, key, key_size);
    shortcut_reset(&self->shortcut, lead);
    seal_close(&self->seal);
    self->is_open = seal_open(&self->seal, key, false);
    self->owes_answer = false;
    self->heard_at = now;
    return true;
}

shortcut_load caller_read(datagram_caller *self, uint8_t *bytes, size_t size, double now) {
    const uint8_t *body = self->is_open ? seal_unwrap(&self->seal, bytes, &size) : NULL;
    if (!body)
        return (shortcut_load){0};
    self->heard_at = now;
    if (body[0] == SHORTCUT_CHALLENGE && size == 1 + sizeof self->token) {
        memcpy(self->token, body + 1, sizeof self->token);
        self->owes_answer = true;
    }
    return shortcut_read(&self->shortcut, body, size, self->seal.heard, now);
}

double caller_wait(const datagram_caller *self, double now) {
    const shortcut *way = &self->shortcut;
    if (!self->is_open)
        return INFINITY;
    if (way->has_news || self->owes_answer)
        return 0;
    double interval = way->owes_ack                   ? ACK_S
                      : now - self->heard_at < HOPE_S ? PROBE_S
                                                      : SLOW_PROBE_S;
    return real_max(way->written_at + interval - now, 0);
}

size_t caller_write(datagram_caller *self, double now, uint8_t bytes[DATAGRAM_BYTES],
                    camber_buffer *lead) {
    uint8_t *sealed = bytes + sizeof self->id, *body = sealed + SEAL_COUNTER_BYTES;
    size_t size = 1 + sizeof self->token;
    shortcut_tend(&self->shortcut, now, lead);
    if (caller_wait(self, now) > 0)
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
