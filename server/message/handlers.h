/* The requests that do not depend on a room's clock. */
#ifndef SERVER_MESSAGE_HANDLERS_H
#define SERVER_MESSAGE_HANDLERS_H

#include "server/message/client.h"

extern const client_request handlers_requests[];

/* Hands a driver's input to its room. */
bool handlers_take_input(client *driver, compact_input input, uint32_t ticks, refusal *why);

#endif
