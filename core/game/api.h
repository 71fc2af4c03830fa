/* The names that a game's script has beyond JavaScript's own. */
#ifndef CORE_GAME_API_H
#define CORE_GAME_API_H

#include "core/command/command.h"
#include "core/game/context.h"
#include "core/language/text.h"

extern const js_host game_host;

/* What `on` handles under this name. Returns -1, with the error, if there is no such thing. */
int game_find_moment(const camber_scene *scene, const char *name, camber_error *error);

/* ---- queries.c ---- */

js_call_fn game_find_entity, game_list_seats, game_list_tagged, game_list_near, game_read_clock,
    game_read_race;
enum { CLOCK_TICK, CLOCK_SECONDS, CLOCK_RATE };
extern const js_native game_road[];

/* ---- actions.c ---- */

js_call_fn game_command, game_emit, game_after, game_finish;

/* A client's command may carry keys of its own. In a script's they could only be slips. */
bool game_check_argument(const command_type *type, const char *key, uint32_t rules,
                         camber_error *error);

/* ---- log.c ---- */

js_call_fn game_console_log;

/* Each fails unless the argument is of that type. */
js_name game_name_argument(js_machine *m, const js_arguments *args, uint32_t index,
                           const char *what);
double game_number_argument(js_machine *m, const js_arguments *args, uint32_t index,
                            const char *what);

#endif
