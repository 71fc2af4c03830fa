#include "server/room/send/scene_send.h"

#include "server/room/send/welcome.h"

#include <stdlib.h>

enum { SCENE_SEND_LARGE_BYTES = 32 << 10 };

typedef struct scene_messages {
    net_peer *to;
    camber_buffer welcome; /* less its scene; empty if the client needs none */
    camber_buffer snapshot;
    size_t state_at; /* in `snapshot`, or 0 */

    /* What they lack comes from the world, or else from the cache. */
    const camber_world *world;
    world_waiter waiter;
    shared_bytes *scene, *state;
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

static void scene_send_welcome(const scene_messages *self) {
    camber_buffer *out = peer_begin(self->to);
    camber_buffer_append(out, self->welcome.data, self->welcome.size);
    if (self->world)
        world_cache_pack_scene(self->world, out);
    else
        peer_share(self->to, self->scene);
    peer_send(self->to);
}

static void scene_send_snapshot(const scene_messages *self) {
    camber_buffer *out = peer_begin(self->to);
    camber_buffer_append(out, self->snapshot.data, self->state_at);
    if (self->state_at && self->world)
        world_cache_pack_state(self->world, out);
    else if (self->state_at)
        peer_share(self->to, self->state);
    camber_buffer_append(out, self->snapshot.data + self->state_at,
                         self->snapshot.size - self->state_at);
    peer_send(self->to);
}

/* Frees their buffers too. */
static void scene_send_both(void *messages) {
    scene_messages *self = messages;
    if (self->welcome.failed || self->snapshot.failed) {
        peer_begin(self->to)->failed = true;
        peer_send(self->to);
    } else {
        if (self->welcome.size)
            scene_send_welcome(self);
        scene_send_snapshot(self);
    }
    camber_buffer_free(&self->welcome);
    camber_buffer_free(&self->snapshot);
}

static void scene_send_on_ready(world_waiter *waiter, shared_bytes *scene, shared_bytes *state) {
    scene_messages *self = OWNER_OF(waiter, scene_messages, waiter);
    self->scene = scene;
    self->state = state;
    peer_fill_place(self->to, scene_send_both, self);
    free(self);
}

static bool scene_send_from_cache(const scene_messages *messages, room *host) {
    scene_messages *self = malloc(sizeof *self);
    if (!self || !peer_keep_place(messages->to)) {
        free(self);
        return false;
    }
    *self = *messages;
    self->world = NULL;
    self->waiter = (world_waiter){.wants_state = self->state_at, .ready = scene_send_on_ready};
    world_cache_request(&host->cache, host->world, service_lane_of(host->service, host->loop),
                        &self->waiter);
    return true;
}

void scene_send(client *member, const uint8_t *snapshot, size_t size, size_t state_at) {
    room *host = member->room;
    scene_messages messages = {.to = member->peer, .state_at = state_at, .world = host->world};
    camber_buffer_append(&messages.snapshot, snapshot, size);
    peer_abandon(member->peer);
    if (member->needs_welcome)
        welcome_pack(member, &messages.welcome);
    if (scene_send_size(host) <= SCENE_SEND_LARGE_BYTES || !scene_send_from_cache(&messages, host))
        scene_send_both(&messages);
}
