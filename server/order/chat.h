/* The order `say`: small messages between the people in a room. None enters the world or is stored.
 */
#ifndef SERVER_ORDER_CHAT_H
#define SERVER_ORDER_CHAT_H

#include "server/order/order.h"

enum {
    CHAT_TEXT_BYTES = 500,
    CHAT_A_SECOND = 2,           /* from a driver, and from all spectators together */
    CHAT_UNREAD_BYTES = 64 << 10 /* past which a client that does not read misses messages */
};

bool chat_say(room_order *asked, camber_value request, refusal *why);

#endif
