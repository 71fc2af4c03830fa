#include "server/room/scene_send.h"

#include "server/room/welcome.h"

#include <stdlib.h>

enum { SCENE_SEND_LARGE_BYTES = 32 << 10 };

/* A client's messages, less the scene and the state. */
typedef struct scene_messages {
    camber_buffer welcome; /* empty if it needs none */
    camber_buffer snapshot;
    size_t state_at; /* in `snapshot`, or 0 */

    /* While they wait for those. */
    world_waiter waiter;
    connection *link;
    outbox loan;
} scene_messages;

size_t scene_send_size(const room *host) {
    return camber_value_size(camber_scene_document(camber_world_scene(host->world)));
}

bool scene_send_is_busy(const client *member) {
    bool wants_state = member->stream.kind == STREAM_MIRROR &&
                       (!member->subscriber || stream_is_starting(member->subscriber));
    return (member->needs_welcome || wants_state) &&
           world_cache_is_busy(&member->room->cache, member->room->world, wants_state);
}

/* Takes the parts from `world`, or without one from `scene` and `state`. Frees the rest. */
static void scene_send_write(scene_messages *self, const camber_world *world, shared_bytes *scene,
                             shared_bytes *state, outbox *out) {
    size_t start = out->bytes.size;
    out->bytes.failed |= self->welcome.failed || self->snapshot.failed;
    if (self->welcome.size && !out->bytes.failed) {
        camber_buffer_append(&out->bytes, self->welcome.data, self->welcome.size);
        if (world)
            world_cache_pack_scene(world, &out->bytes);
        else
            outbox_share(out, scene);
        outbox_end_message(out, start);
        start = out->bytes.size;
    }
    if (!out->bytes.failed) {
        camber_buffer_append(&out->bytes, self->snapshot.data, self->state_at);
        if (self->state_at && world)
            world_cache_pack_state(world, &out->bytes);
        else if (self->state_at)
            outbox_share(out, state);
        camber_buffer_append(&out->bytes, self->snapshot.data + self->state_at,
                             self->snapshot.size - self->state_at);
        outbox_end_message(out, start);
    }
    camber_buffer_free(&self->welcome);
    camber_buffer_free(&self->snapshot);
}

static void scene_send_on_ready(world_waiter *waiter, shared_bytes *scene, shared_bytes *state) {
    scene_messages *self = OWNER_OF(waiter, scene_messages, waiter);
    scene_send_write(self, NULL, scene, state, &self->loan);
    connection_repay(self->link, &self->loan);
    free(self);
}

static bool scene_send_from_cache(const scene_messages *messages, const client *member) {
    room *host = member->room;
    scene_messages *self = malloc(sizeof *self);
    if (!self)
        return false;
    *self = *messages;
    self->waiter = (world_waiter){.wants_state = self->state_at, .ready = scene_send_on_ready};
    self->link = member->connection;
    if (!connection_lend(self->link, &self->loan)) {
        free(self);
        return false;
    }
    world_cache_request(&host->cache, host->world, service_lane_of(host->service, host->loop),
                        &self->waiter);
    return true;
}

void scene_send(client *member, size_t start, size_t state_at) {
    outbox *out = &member->connection->out;
    scene_messages messages = {.state_at = state_at ? state_at - start : 0};
    camber_buffer_append(&messages.snapshot, out->bytes.data + start, out->bytes.size - start);
    out->bytes.size = start;
    if (member->needs_welcome)
        welcome_pack(member, &messages.welcome);
    if (scene_send_size(member->room) <= SCENE_SEND_LARGE_BYTES ||
        !scene_send_from_cache(&messages, member))
        scene_send_write(&messages, member->room->world, NULL, NULL, out);
    connection_wake(member->connection);
}
