/* Carrying a world over to another scene. camber.h has the rest of restoring. */
#ifndef CORE_RUN_RESTORE_H
#define CORE_RUN_RESTORE_H

#include "core/camber.h"

/* A copy of `world` under `scene`, which must differ from its own in nothing but the script. */
camber_world *restore_under_script(const camber_world *world, camber_scene *scene,
                                   camber_error *error);

#endif
