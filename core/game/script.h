/* A scene's script: compiled, checked against the scene, and with its handlers in place. */
#ifndef CORE_GAME_SCRIPT_H
#define CORE_GAME_SCRIPT_H

#include "core/data/reader.h"
#include "core/scene/scene.h"

/* Sets the scene's `program`, `script`, `handled_events` and `own_events`. The rest of it must be
 * loaded. A warning starts with the place `at`, and an error does not. */
bool game_script_load(camber_scene *scene, const char *source, const reader *at);

#endif
