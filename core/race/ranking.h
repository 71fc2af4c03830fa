/* The `ranking` of a `game.finish`: a list of seats, each by its id or its number, and alone, as
 * {entityId, score} or as [seat, score]. */
#ifndef CORE_RACE_RANKING_H
#define CORE_RACE_RANKING_H

#include "core/world/world.h"

/* Room for one with every seat, however it is written. */
enum { RANKING_MAX_BYTES = CAMBER_MAX_SEATS * 2 * sizeof(field_text) };

/* `at` is the command. */
bool ranking_check(const reader *at, camber_value ranking);

/* Ends the race in the order of a checked ranking, or does nothing and fails. */
bool ranking_apply(camber_world *world, camber_value ranking, camber_error *refusal);

#endif
