/* What a game's script has to say, on standard error: its console.log and its errors. */
#ifndef TOOLS_CLI_GAME_LOG_H
#define TOOLS_CLI_GAME_LOG_H

#include "core/data/field.h"

typedef struct game_log {
    field_text file;
    uint64_t errors;
} game_log;

game_log game_log_of(const camber_scene *scene);

camber_log game_log_console(game_log *self);

/* A listener's `hear`. It counts each `game.error`, and shows the first few. */
void game_log_hear(void *log, const camber_event *event);

/* Says how many errors there were, if some were not shown. Returns the exit status. */
int game_log_conclude(const game_log *self);

#endif
