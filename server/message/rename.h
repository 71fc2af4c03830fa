/* The request `rename`, with which a driver takes another name between races. */
#ifndef SERVER_MESSAGE_RENAME_H
#define SERVER_MESSAGE_RENAME_H

#include "server/message/client.h"

bool rename_handle(client *driver, camber_value message, refusal *why);

#endif
