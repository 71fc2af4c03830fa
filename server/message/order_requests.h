/* Orders and requests about the whole server, as they come over the wire. */
#ifndef SERVER_MESSAGE_ORDER_REQUESTS_H
#define SERVER_MESSAGE_ORDER_REQUESTS_H

#include "server/message/client.h"

/* The request of this type, or NULL. */
const client_request *order_requests_find(const char *type);
void order_requests_offer(text_guess *guess);

#endif
