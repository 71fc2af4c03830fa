/* A scene's script: compiled, checked against the scene, and with its handlers in place. */
#ifndef CORE_GAME_SCRIPT_H
#define CORE_GAME_SCRIPT_H

#include "core/scene/scene.h"

/* Sets the scene's `program`, `script` and `handled_events`. The rest of it must be loaded. */
bool game_script_load(camber_scene *scene, const char *source, camber_error *error);

#endif
