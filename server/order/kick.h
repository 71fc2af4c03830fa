/* The order `kick`: removes someone from a room, and keeps their account out for a while. */
#ifndef SERVER_ORDER_KICK_H
#define SERVER_ORDER_KICK_H

#include "server/order/order.h"

/* Reads a request's `seconds`, and its `account`, which is "" if it is left out. */
bool kick_read_bar(camber_value request, const char **account, double *seconds, refusal *why);

bool kick_obey(room_order *asked, camber_value request, refusal *why);

#endif
