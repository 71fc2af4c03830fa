#include "server/route/mesh_cache.h"

#include "proto/export/gltf.h"

#include <string.h>

static void mesh_cache_drop_oldest(mesh_cache *cache) {
    struct mesh_cache_entry *oldest = &cache->entries[--cache->count];
    cache->bytes -= oldest->glb.size;
    camber_scene_release(oldest->scene);
    camber_buffer_free(&oldest->glb);
}

bool mesh_cache_write(mesh_cache *cache, camber_scene *scene, uint64_t now_ms, camber_buffer *out,
                      camber_error *error) {
    size_t at = 0;
    while (at < cache->count && cache->entries[at].scene != scene)
        at++;
    if (at == cache->count) {
        camber_buffer glb = {0};
        if (!gltf_write(scene, &glb, error)) {
            camber_buffer_free(&glb);
            return false;
        }
        if (cache->count == MESH_CACHE_ENTRIES)
            mesh_cache_drop_oldest(cache);
        at = cache->count++;
        cache->entries[at] = (struct mesh_cache_entry){camber_scene_retain(scene), glb, now_ms};
        cache->bytes += glb.size;
    }
    struct mesh_cache_entry wanted = cache->entries[at];
    wanted.used_ms = now_ms;
    memmove(cache->entries + 1, cache->entries, at * sizeof wanted);
    cache->entries[0] = wanted;
    camber_buffer_append(out, wanted.glb.data, wanted.glb.size);
    while (cache->bytes > MESH_CACHE_BYTES)
        mesh_cache_drop_oldest(cache);
    return true;
}

void mesh_cache_expire(mesh_cache *cache, uint64_t now_ms) {
    while (cache->count &&
           cache->entries[cache->count - 1].used_ms + MESH_CACHE_SECONDS * 1000 < now_ms)
        mesh_cache_drop_oldest(cache);
}
