/* The HTTP routes of orders to rooms, and of the queues and bars. */
#ifndef SERVER_ROUTE_ORDER_ROUTES_H
#define SERVER_ROUTE_ORDER_ROUTES_H

#include "server/route/route.h"

extern const route order_routes[];

#endif
