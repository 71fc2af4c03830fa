/* What commands have given an entity that its parts have no room for: its `data`, components and
 * props that only renderers know, and which props were set on it and not on what it is a copy of.
 *
 * An entity's extras are a map, shaped like its document. They are saved, and never hashed. */
#ifndef CORE_WORLD_EXTRAS_H
#define CORE_WORLD_EXTRAS_H

#include "core/world/world.h"

enum { EXTRAS_ENTITY_BYTES = 2 * CAMBER_MAX_COMMAND_BYTES };

/* The room that a world has for all of them. */
static inline size_t extras_room(uint32_t seats, int64_t reserve) {
    return EXTRAS_ENTITY_BYTES + 512 * (seats + (size_t)reserve);
}

/* Absent if it has none. They last until any entity's extras change. */
camber_value extras_of(const camber_world *world, const entity *e);

/* Those props of one part. */
camber_value extras_of_part(const camber_world *world, const entity *e, component_id part);

/* Lays `more` over the entity's extras. The entity has its slot, and need not be in it yet. Without
 * room it changes nothing, and fails unless the world's rules refuse no command for that. */
bool extras_add(camber_world *world, entity *e, camber_value more, camber_error *refusal);

/* Whether a saved state that a client is sent must have them, since refusals depend on them. */
bool extras_affect_commands(const camber_world *world);

bool extras_any(const camber_world *world);
void extras_save(const camber_world *world, camber_buffer *out);
bool extras_restore(camber_world *world, bytes_reader *in);
void extras_copy(camber_world *to, const camber_world *from);

#endif
