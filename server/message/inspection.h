/* The request `inspect`: all that the simulation holds of one entity, at the room's present tick.
 */
#ifndef SERVER_MESSAGE_INSPECTION_H
#define SERVER_MESSAGE_INSPECTION_H

#include "server/message/client.h"

bool inspection_handle(client *sender, camber_value message, refusal *why);

#endif
