/* A snapshot's Vars. */
#ifndef PROTO_STREAM_SNAPSHOT_VARS_H
#define PROTO_STREAM_SNAPSHOT_VARS_H

#include "core/camber.h"

/* Start from {0}. */
typedef struct snapshot_vars {
    camber_buffer map;   /* {ENTITY: {KEY: VALUE}}; empty if no entity has any */
    camber_buffer slots; /* a uint32_t `place` for each entity that snapshot_vars_add has added */
    size_t mark;         /* private */
} snapshot_vars;

void snapshot_vars_free(snapshot_vars *self);
void snapshot_vars_clear(snapshot_vars *self);

/* False if memory has run out since it was cleared. */
static inline bool snapshot_vars_whole(const snapshot_vars *self) {
    return !self->map.failed && !self->slots.failed;
}

/* `place` is its slot in the world, and must rise. */
void snapshot_vars_add(snapshot_vars *self, uint32_t place, const char *id, camber_value own);

/* Each replaces what it held: with a world's, and with a copy of a map, which may be absent. */
void snapshot_vars_take(snapshot_vars *self, const camber_world *world);
void snapshot_vars_set(snapshot_vars *self, camber_value map);

#endif
