/* The order in which a room's drivers start its next race. A seat's place on the grid is fixed, so
 * they change seats. */
#ifndef SERVER_ROOM_REALTIME_GRID_ORDER_H
#define SERVER_ROOM_REALTIME_GRID_ORDER_H

#include "server/room/room.h"

/* For each seat of the next run, the seat that its holder has now. */
typedef struct grid_order {
    uint32_t count;
    uint32_t from[CAMBER_MAX_SEATS];
} grid_order;

/* Reads `grid`. If that is absent, everyone stays where they are. */
bool grid_order_read(const room *host, camber_value grid, grid_order *order, refusal *why);

/* Call it between two runs. Clients go on following the same drivers. */
void grid_order_apply(room *host, const grid_order *order);

#endif
