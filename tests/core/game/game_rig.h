/* Scenes with a script, and what it logs. A script here quotes with backticks. */
#ifndef TESTS_CORE_GAME_GAME_RIG_H
#define TESTS_CORE_GAME_GAME_RIG_H

#include "tests/core/rig.h"

/* An armed car and a pool of shots, with the script where `%s` stands. */
#define GAME_SCENE(more)                                                                           \
    "{'Match': {'components': {'Game': {'buttons': ['fire'], 'source': '%s'}, 'Vars': {'kills': "  \
    "0}}}, 'Car': {'tags': ['player'], 'components': {'CarDrive': {}, 'Vars': {'health': 100, "    \
    "'item': 'none', 'armed': true, 'laps': [0, 0, 0]}}}, 'Shot': {'components': {'Pool': "        \
    "{'name': 'shot', 'size': 2}, 'Velocity': {}, 'Trigger': {'shape': 'disc', 'radius': 0.4}, "   \
    "'Vars': {'owner': ''}}}" more "}"

#define GAME_RIG(name, seats, more, source)                                                        \
    RIG(name, seats, GAME_SCENE(more), source);                                                    \
    game_rig_listen(&(name))

void game_rig_listen(rig *r);

/* The lines logged since the last call, joined by '|'. */
const char *game_rig_log(void);

/* The message with which GAME_SCENE refuses a script. */
const char *game_rig_refusal(const char *source);

#define assert_log(wanted) ck_assert_str_eq(game_rig_log(), wanted)

#endif
