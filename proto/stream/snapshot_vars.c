#include "proto/stream/snapshot_vars.h"

#include "core/world/world.h"

void snapshot_vars_free(snapshot_vars *self) {
    camber_buffer_free(&self->map);
    camber_buffer_free(&self->slots);
}

void snapshot_vars_clear(snapshot_vars *self) {
    camber_buffer_clear(&self->map);
    camber_buffer_clear(&self->slots);
}

void snapshot_vars_add(snapshot_vars *self, uint32_t place, const char *id, camber_value own) {
    if (!self->map.size)
        self->mark = camber_open_map(&self->map, NULL);
    camber_put(&self->map, id, own);
    camber_close(&self->map, self->mark);
    camber_buffer_append(&self->slots, &place, sizeof place);
}

void snapshot_vars_take(snapshot_vars *self, const camber_world *world) {
    const char *id;
    camber_value own;
    snapshot_vars_clear(self);
    for (uint32_t at = 0; camber_world_next_vars(world, &at, &id, &own);)
        snapshot_vars_add(self, world->rosters[PART_VARS][at - 1]->slot, id, own);
}

void snapshot_vars_set(snapshot_vars *self, camber_value map) {
    snapshot_vars_clear(self);
    if (camber_kind_of(map) == CAMBER_MAP)
        camber_put(&self->map, NULL, map);
}
