/* A script's part in a bot's driving. It runs outside the step, and changes nothing. */
#ifndef CORE_GAME_BOT_HANDLER_H
#define CORE_GAME_BOT_HANDLER_H

#include "core/world/world.h"

/* Gives the bot's `input` its buttons, and any axes that the handlers put in place of its own. One
 * that fails leaves it as it is, and `listener`, which may be NULL, hears a `game.error`. */
void bot_handler_run(const camber_world *world, const entity *car, camber_input *input,
                     const camber_listener *listener);

#endif
