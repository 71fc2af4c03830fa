/* The key of a leaderboard: a name for what a scene computes, whatever it is called and however it
 * is drawn. It is part of a SHA-256, so that nobody can make a faster car with the same key. Keys
 * are stored, so a released set of rules must keep giving the same ones. */
#ifndef REPLAYS_BOARD_BOARD_KEY_H
#define REPLAYS_BOARD_BOARD_KEY_H

#include "core/camber.h"

enum { BOARD_KEY_DIGITS = 16 };

typedef struct board_key {
    char text[BOARD_KEY_DIGITS + 1]; /* "" for none */
} board_key;

/* Covers the rules, and the seed if the scene draws on it. It is "" for a scene without a race, and
 * when memory runs out. */
board_key board_key_of(const camber_scene *scene, uint64_t seed);

/* The key once a room or a driver has brought these first Vars, which may be absent. They count
 * only where a script can read them. */
board_key board_key_with_vars(board_key key, const camber_scene *scene, camber_value given);

#endif
