#include "server/message/client.h"

#include "server/report/log.h"

camber_buffer *client_message(client *self, const char *type, const request_id *answering) {
    loop *owner = peer_loop(self->peer);
    camber_buffer_clear(&owner->reply);
    owner->reply_map = camber_open_map(&owner->reply, NULL);
    camber_put_text(&owner->reply, "type", type);
    if (answering)
        request_write_id(answering, &owner->reply);
    return &owner->reply;
}

void client_send(client *self) {
    loop *owner = peer_loop(self->peer);
    camber_buffer *out = peer_begin(self->peer);
    camber_close(&owner->reply, owner->reply_map);
    out->failed |= owner->reply.failed;
    pack_write(camber_value_in(&owner->reply), out);
    peer_send(self->peer);
}

void client_send_packed(client *self, const camber_buffer *message) {
    camber_buffer *out = peer_begin(self->peer);
    out->failed |= message->failed;
    camber_buffer_append(out, message->data, message->size);
    peer_send(self->peer);
}

void client_owe(client *self) {
    self->owed = self->asked;
    self->owes = true;
}

bool client_send_ok(client *self, uint64_t tick) {
    camber_put_number(client_message(self, "ok", &self->asked), "tick", (double)tick);
    client_send(self);
    return true;
}

void client_answer(client *self, const request_id *answering, const char *type, camber_value body,
                   const refusal *why) {
    if (why) {
        client_refuse(self, answering, why);
        return;
    }
    camber_buffer *out = client_message(self, type, answering);
    CAMBER_EACH (item, body)
        camber_put(out, item.key, item.value);
    client_send(self);
}

void client_bye(client *self, const request_id *answering, const char *reason) {
    camber_put_text(client_message(self, "bye", answering), "reason", reason);
    client_send(self);
    peer_close(self->peer);
}

static void client_send_error(client *self, const request_id *answering, const refusal *why) {
    metrics_add(&peer_loop(self->peer)->metrics, METRIC_ERRORS, 1);
    refusal_write(why, client_message(self, "error", answering));
    client_send(self);
}

void client_refuse(client *self, const request_id *answering, const refusal *why) {
    if (refusal_kind_of(why)->closes)
        client_expel(self, answering, why);
    else
        client_send_error(self, answering, why);
}

void client_expel(client *self, const request_id *answering, const refusal *why) {
    if (!peer_is_open(self->peer))
        return;
    log_debug("closed a client: %s", why->error.message);
    metrics_add(&peer_loop(self->peer)->metrics, METRIC_EXPULSIONS, 1);
    client_send_error(self, answering, why);
    client_bye(self, NULL, refusal_kind_of(why)->name);
}
