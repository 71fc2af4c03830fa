/* The `join` request. It is read and checked on the front thread, and then takes the client to
 * its room's. A client that the room refuses comes back, and may try again. */
#ifndef SERVER_MESSAGE_JOIN_H
#define SERVER_MESSAGE_JOIN_H

#include "server/message/client.h"

bool join_handle(client *guest, camber_value message, refusal *why);

#endif
