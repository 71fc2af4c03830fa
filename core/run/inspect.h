/* One entity's part of camber_world_inspect. */
#ifndef CORE_RUN_INSPECT_H
#define CORE_RUN_INSPECT_H

#include "core/camber.h"

/* Writes {GROUP: {FIELD: value}} for the entity in a slot that camber_world_find gave. */
void inspect_slot(const camber_world *world, uint32_t index, const char *key, camber_buffer *out);

#endif
