/* The orders `configure` and `next`, which change a realtime room that has clients in it. What they
 * leave out stays as it is. */
#ifndef SERVER_ORDER_ROOM_CHANGE_H
#define SERVER_ORDER_ROOM_CHANGE_H

#include "server/order/order.h"

/* The first begins another run only for a change that needs one, and the second always does. */
bool room_change_configure(room_order *asked, camber_value request, refusal *why);
bool room_change_next(room_order *asked, camber_value request, refusal *why);

#endif
