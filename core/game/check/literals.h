/* Finds misspelt names in a script before it runs: commands and their arguments, pools, buttons,
 * components, props and variables, wherever the source spells one out. */
#ifndef CORE_GAME_CHECK_LITERALS_H
#define CORE_GAME_CHECK_LITERALS_H

#include "core/scene/scene.h"

/* Returns false if it runs out of memory. */
bool literals_check(const camber_scene *scene, js_fault *fault);

#endif
