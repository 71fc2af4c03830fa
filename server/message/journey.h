/* A client's way from the front thread into a room, on that room's. */
#ifndef SERVER_MESSAGE_JOURNEY_H
#define SERVER_MESSAGE_JOURNEY_H

#include "server/message/client.h"

/* Sends it to a room that is reserved for it. If a room of its queue turns out to have no seat for
 * it, its search begins again. */
void journey_set_out(client *guest, listing *reserved);

/* Answers its `join` with an error, on the front thread. */
void journey_turn_away(client *guest, const refusal *why);

#endif
