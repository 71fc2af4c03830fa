/* The order `command`, which puts commands into a room's frames. */
#ifndef SERVER_ORDER_COMMANDS_H
#define SERVER_ORDER_COMMANDS_H

#include "server/order/order.h"

bool commands_obey(room_order *asked, camber_value request, refusal *why);

#endif
