/* Keeps the people of a queue together. Where others have left a room's drivers too few, and
 * another room that waits has seats for them all, they move there. */
#ifndef SERVER_ROOM_REALTIME_MERGE_H
#define SERVER_ROOM_REALTIME_MERGE_H

#include "server/room/room.h"

/* Call it from a room's chores. */
void merge_tend(room *host);

#endif
