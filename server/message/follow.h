/* The request `follow`, which names the car whose slabs and surroundings a client gets. */
#ifndef SERVER_MESSAGE_FOLLOW_H
#define SERVER_MESSAGE_FOLLOW_H

#include "server/message/client.h"

bool follow_handle(client *sender, camber_value message, refusal *why);

#endif
