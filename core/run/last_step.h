/* What a step leaves for its caller to know, beside the world's state. */
#ifndef CORE_RUN_LAST_STEP_H
#define CORE_RUN_LAST_STEP_H

#include "core/camber.h"

/* Whether any of the last frame's commands, past the first `skipped`, applied and tunes the world
 * as command_tunes means it. */
bool last_step_tuned(const camber_world *world, size_t skipped);

/* Whether camber_world_describe or own_props_write may give more than other Vars since the step. */
bool last_step_changed_scene(const camber_world *world);

#endif
