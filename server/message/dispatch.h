/* The msgpack protocol of a client: finds the handler for each message. */
#ifndef SERVER_MESSAGE_DISPATCH_H
#define SERVER_MESSAGE_DISPATCH_H

#include "server/net/connection.h"

/* Makes the connection a client's, or closes it if the server has no room for one. */
void dispatch_adopt(connection *link);

#endif
