/* What a room's bots are called. */
#ifndef SERVER_ROOM_BOT_NAMES_H
#define SERVER_ROOM_BOT_NAMES_H

#include "core/data/field.h"

/* Checks `botNames`, which may be absent. */
bool bot_names_check(camber_value names, camber_error *error);

/* The name of the bot with this number, from 0. Those past the list are "Bot N". */
void bot_names_pick(camber_value names, uint32_t number, field_text name);

#endif
