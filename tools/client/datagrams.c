#include "tools/client/datagrams.h"

#include "core/data/error.h"
#include "tools/client/session/session.h"

static bool client_datagrams_post(void *transport, const uint8_t *bytes, size_t size) {
    client_datagrams *self = transport;
    if (shortcut_post(&self->caller.shortcut, bytes, size, &self->unsent))
        camber_buffer_append(&self->unsent, bytes, size);
    return !self->unsent.failed;
}

static bool client_datagrams_sift(void *transport, const uint8_t *bytes, size_t size) {
    client_datagrams *self = transport;
    shortcut_verdict verdict = shortcut_judge(&self->caller.shortcut, bytes, size);
    if (verdict == SHORTCUT_BROKEN)
        session_fail(self->session, &(camber_error){CAMBER_DAMAGED,
                                                    "the server has skipped some of its messages"});
    if (verdict == SHORTCUT_FRESH)
        shortcut_take(&self->caller.shortcut);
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
    caller_free(&self->caller);
}

void client_datagrams_join(client_datagrams *self, double now) {
    camber_buffer_clear(&self->unsent);
    caller_restart(&self->caller);
    camber_session_join(self->session, now);
}

camber_value client_datagrams_follow_welcome(client_datagrams *self, double now) {
    camber_value offer = camber_get(camber_session_welcome(self->session), "udp");
    return caller_accept(&self->caller, offer, now, &self->unsent) ? offer : (camber_value){0};
}

void client_datagrams_receive(client_datagrams *self, uint8_t *bytes, size_t size, double now) {
    shortcut *way = &self->caller.shortcut;
    shortcut_load load = caller_read(&self->caller, bytes, size, now);
    for (const uint8_t *message; camber_session_lives(self->session, NULL) &&
                                 (message = shortcut_peek(way, &load, &size));) {
        shortcut_take_loaded(way);
        session_receive_whole(self->session, message, size, now);
    }
}

double client_datagrams_wait(const client_datagrams *self, double now) {
    return camber_session_lives(self->session, NULL) ? caller_wait(&self->caller, now) : INFINITY;
}

size_t client_datagrams_write(client_datagrams *self, double now, uint8_t bytes[DATAGRAM_BYTES]) {
    return camber_session_lives(self->session, NULL)
               ? caller_write(&self->caller, now, bytes, &self->unsent)
               : 0;
}
