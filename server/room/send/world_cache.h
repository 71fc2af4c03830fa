/* The large parts of a welcome, as msgpack: a world's scene, and the state that a mirror stream
 * opens with. A worker encodes them from a clone, once for all who wait, and the scene is kept for
 * those who come next. A cache belongs to its room's thread. */
#ifndef SERVER_ROOM_SEND_WORLD_CACHE_H
#define SERVER_ROOM_SEND_WORLD_CACHE_H

#include "server/net/shared_bytes.h"
#include "server/thread/job.h"

/* Start from {0}. */
typedef struct world_cache {
    struct world_encoding *latest;
    bool stale; /* the scene has changed since that */
    uint64_t used_ms;
} world_cache;

/* Lies inside whatever waits, which must stay until `ready`. That is called even if the cache has
 * been freed meanwhile. A part is NULL if memory ran out, or it was not asked for. */
typedef struct world_waiter {
    list link;
    bool wants_state;
    void (*ready)(struct world_waiter *self, shared_bytes *scene, shared_bytes *state);
} world_waiter;

/* Whether a request would need a second worker. A crowd is paced by waiting until it would not. */
bool world_cache_is_busy(const world_cache *self, const camber_world *world, bool wants_state);

/* Calls the waiter's `ready` with the parts of `world` as it is now: at once, or from the lane. */
void world_cache_request(world_cache *self, const camber_world *world, job_lane *lane,
                         world_waiter *waiter);

/* Call this when a step has had commands, or the room has another world. */
void world_cache_outdate(world_cache *self);

/* Gives back what nobody has asked for of late. */
void world_cache_trim(world_cache *self, uint64_t now_ms);
void world_cache_free(world_cache *self);

/* Each appends the same part on the spot. */
void world_cache_pack_scene(const camber_world *world, camber_buffer *out);
void world_cache_pack_state(const camber_world *world, camber_buffer *out);

#endif
