/* The `roster` reply: how a room stands, and who is in it. */
#ifndef SERVER_ORDER_ROOM_REPORT_H
#define SERVER_ORDER_ROOM_REPORT_H

#include "server/order/order.h"

/* Answers the order with it, and returns true. */
bool room_report_send(room_order *asked);

#endif
