#include "server/room/send/world_cache.h"

#include "core/run/save.h"

#include <stdlib.h>

enum { WORLD_CACHE_KEPT_MS = 2000 };

typedef struct world_encoding {
    job job;
    bool done, cached; /* it is freed once it is done and no cache has it */
    bool with_state;
    uint64_t tick;
    list waiters;
    /* The worker's, until it is done. */
    camber_world *clone;
    shared_bytes *scene, *state;
} world_encoding;

void world_cache_pack_scene(const camber_world *world, camber_buffer *out) {
    camber_buffer scene = {0};
    camber_world_describe(world, &scene);
    pack_write_under("scene", camber_value_in(&scene), out);
    out->failed |= scene.failed;
    camber_buffer_free(&scene);
}

void world_cache_pack_state(const camber_world *world, camber_buffer *out) {
    camber_buffer state = {0};
    msgpack_packer packer = pack_into(out);
    save_for_mirror(world, &state);
    msgpack_pack_bin_with_body(&packer, state.data, state.size);
    out->failed |= state.failed;
    camber_buffer_free(&state);
}

static void world_encoding_work(job *work) {
    world_encoding *self = OWNER_OF(work, world_encoding, job);
    camber_buffer bytes = {0};
    if (!self->scene) {
        world_cache_pack_scene(self->clone, &bytes);
        self->scene = shared_bytes_create(&bytes);
    }
    if (self->with_state) {
        world_cache_pack_state(self->clone, &bytes);
        self->state = shared_bytes_create(&bytes);
    }
    camber_world_destroy(self->clone);
}

static void world_encoding_free_if_unused(world_encoding *self) {
    if (!self->done || self->cached)
        return;
    shared_bytes_release(self->scene);
    shared_bytes_release(self->state);
    free(self);
}

static void world_encoding_finish(job *work) {
    world_encoding *self = OWNER_OF(work, world_encoding, job);
    while (!list_empty(&self->waiters)) {
        world_waiter *first = OWNER_OF(self->waiters.next, world_waiter, link);
        list_remove(&first->link);
        first->ready(first, self->scene, self->state);
    }
    self->done = true;
    world_encoding_free_if_unused(self);
}

static bool world_cache_serves(const world_cache *self, const camber_world *world,
                               bool wants_state) {
    const world_encoding *latest = self->latest;
    return latest && !self->stale &&
           (!wants_state || (latest->with_state && latest->tick == camber_world_tick(world))) &&
           (!latest->done || (latest->scene && (!wants_state || latest->state)));
}

bool world_cache_is_busy(const world_cache *self, const camber_world *world, bool wants_state) {
    return self->latest && !self->latest->done && !world_cache_serves(self, world, wants_state);
}

static bool world_cache_encode(world_cache *self, const camber_world *world, job_lane *lane,
                               bool with_state) {
    world_encoding *fresh = malloc(sizeof *fresh);
    camber_world *clone = fresh ? camber_world_clone(world) : NULL;
    if (!clone) {
        free(fresh);
        return false;
    }
    *fresh = (world_encoding){.job = {.work = world_encoding_work, .done = world_encoding_finish},
                              .cached = true,
                              .with_state = with_state,
                              .tick = camber_world_tick(world),
                              .clone = clone};
    list_init(&fresh->waiters);
    if (world_cache_serves(self, world, false) && self->latest->done)
        fresh->scene = shared_bytes_retain(self->latest->scene);
    world_cache_free(self);
    *self = (world_cache){.latest = fresh};
    job_submit(lane, &fresh->job);
    return true;
}

void world_cache_request(world_cache *self, const camber_world *world, job_lane *lane,
                         world_waiter *waiter) {
    list_init(&waiter->link);
    if (!world_cache_serves(self, world, waiter->wants_state) &&
        !world_cache_encode(self, world, lane, waiter->wants_state)) {
        waiter->ready(waiter, NULL, NULL);
        return;
    }
    self->used_ms = loop_now_ms(lane->loop);
    if (self->latest->done)
        waiter->ready(waiter, self->latest->scene, self->latest->state);
    else
        list_append(&self->latest->waiters, &waiter->link);
}

void world_cache_outdate(world_cache *self) {
    self->stale = true;
}

void world_cache_trim(world_cache *self, uint64_t now_ms) {
    if (self->latest && self->latest->done && now_ms >= self->used_ms + WORLD_CACHE_KEPT_MS)
        world_cache_free(self);
}

void world_cache_free(world_cache *self) {
    if (!self->latest)
        return;
    self->latest->cached = false;
    world_encoding_free_if_unused(self->latest);
    self->latest = NULL;
}
