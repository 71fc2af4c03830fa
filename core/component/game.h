/* What a game adds to a scene. */
#ifndef CORE_COMPONENT_GAME_H
#define CORE_COMPONENT_GAME_H

#include "core/component/rows.h"

typedef struct game {
    field_flag enabled, match;
    camber_value buttons, script, source;
    field_text source_name, score;
} game;

extern const field_table game_table;

/* Writes the list of every button's name by bit: the built-in ones, and then `own`. */
void game_list_buttons(camber_value own, uint32_t rules, camber_buffer *out);

#endif
