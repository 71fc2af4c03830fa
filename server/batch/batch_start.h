/* `start`: where each episode's cars begin, as ranges of `along`, `speed`, `lateral` and `heading`.
 * The whole grid draws the first two together, and each driver the last two for itself. */
#ifndef SERVER_BATCH_BATCH_START_H
#define SERVER_BATCH_BATCH_START_H

#include "core/camber.h"

/* Checks `given`, which may be absent, and adds the `entity.move` commands for this world's seed.
 * With `drivers_last` the bots take the front of the grid, and the drivers draw for the rest. */
bool batch_start_draw(camber_value given, bool drivers_last, const camber_world *world,
                      uint32_t drivers, camber_frame *frame, camber_error *error);

#endif
