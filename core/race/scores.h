/* Live scores: the variable that `Game.score` names, as each seat's standing has it. */
#ifndef CORE_RACE_SCORES_H
#define CORE_RACE_SCORES_H

#include "core/data/reader.h"
#include "core/world/world.h"

/* Fails unless the scene has a race, and a seat or a class has that variable as a number. */
bool scores_check(const camber_scene *scene, const reader *at);

/* Copies the variable to each standing that is still open. */
void scores_step(camber_world *world);

#endif
