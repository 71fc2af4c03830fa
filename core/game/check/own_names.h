/* Checks the names that a game makes up: those of its timers and events, the keys of their data,
 * effects, tags and ids. No table lists them and a director may bring more, so a name that the
 * script uses in vain is mostly only a warning. */
#ifndef CORE_GAME_CHECK_OWN_NAMES_H
#define CORE_GAME_CHECK_OWN_NAMES_H

#include "core/data/reader.h"
#include "core/scene/scene.h"

/* Also fills in the scene's `own_events`. Warnings go to `at`. Returns false if it runs out of
 * memory. */
bool own_names_check(camber_scene *scene, const reader *at, js_fault *fault);

#endif
