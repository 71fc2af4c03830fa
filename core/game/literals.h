/* Finds misspelt names in a script before it runs: commands and their arguments, pools, buttons and
 * variables, wherever the source spells one out. */
#ifndef CORE_GAME_LITERALS_H
#define CORE_GAME_LITERALS_H

#include "core/scene/scene.h"

/* An error starts "line L, column C". */
bool literals_check(const camber_scene *scene, camber_error *error);

#endif
