/* The table of orders. */
#ifndef SERVER_ORDER_ORDERS_H
#define SERVER_ORDER_ORDERS_H

#include "server/order/order.h"

extern const order_kind orders_kinds[]; /* ended by one with no type */

/* NULL if there is no such order. */
const order_kind *orders_find(const char *type);

#endif
