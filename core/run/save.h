/* Saving a state for a mirror. */
#ifndef CORE_RUN_SAVE_H
#define CORE_RUN_SAVE_H

#include "core/camber.h"

/* As camber_world_save with the scene, less what release 1's clients could not read. No step under
 * their rules depends on that. */
void save_for_mirror(const camber_world *world, camber_buffer *out);

#endif
