/* `vary`: props that each episode draws from ranges, as {ENTITY: {COMPONENT: {PROP: RANGE}}}. */
#ifndef SERVER_BATCH_BATCH_VARY_H
#define SERVER_BATCH_BATCH_VARY_H

#include "core/camber.h"

/* Checks `given`, which may be absent, and adds the `set` commands for this world's seed. */
bool batch_vary_draw(camber_value given, const camber_world *world, camber_frame *frame,
                     camber_error *error);

#endif
