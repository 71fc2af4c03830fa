/* Which of a realtime room's seats its bots have, as people come and go. */
#ifndef SERVER_ROOM_BOT_SEATS_H
#define SERVER_ROOM_BOT_SEATS_H

#include "server/room/room.h"

/* Call it when seats have changed hands. Until a race runs, it adds and removes bots until there
 * are as many as the terms ask for. It also has bots take over the cars that people have left. */
void bot_seats_settle(room *host);

/* Whether the seat's car would race on under another driver. */
bool bot_seats_can_hand_over(const room *host, uint32_t index);

/* The part of settling in which bots take over from those who have left. It comes before anyone is
 * seated, or one who left and came back within a tick would get another's car. */
void bot_seats_take_over(room *host);

#endif
