/* A game's timers. world->timers is empty, or a packed list of {tick, birth, name, data}, the
 * soonest first. `birth` is that of the entity which the timer goes with, if it has one. */
#ifndef CORE_WORLD_TIMERS_H
#define CORE_WORLD_TIMERS_H

#include "core/world/world.h"

enum { TIMERS_BYTES = 32 * 1024 };

/* Returns false if there is no room. A timer goes with the entity that `data.entityId` names. */
bool timers_add(camber_world *world, int64_t tick, const char *name, camber_value data);

/* Emits `game.emit` for each timer that is due. */
void timers_fire(camber_world *world);

void timers_save(const camber_world *world, camber_buffer *out);
bool timers_restore(camber_world *world, bytes_reader *in);
void timers_copy(camber_world *to, const camber_world *from);

#endif
