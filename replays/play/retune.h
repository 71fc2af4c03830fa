/* Turning one scene into another while a world is running. */
#ifndef REPLAYS_PLAY_RETUNE_H
#define REPLAYS_PLAY_RETUNE_H

#include "core/camber.h"

/* A copy of `world` that runs the script of `scene`, which may be NULL for its own. */
camber_world *retune_script(const camber_world *world, const camber_scene *scene,
                            camber_error *error);

/* Adds to `frame` a `set` for each component whose props differ, and adds and removes entities.
 * Fails if the scenes differ in a way that no command can change, and names it. */
bool retune_frame(const camber_scene *from, const camber_scene *to, camber_frame *frame,
                  camber_error *error);

#endif
