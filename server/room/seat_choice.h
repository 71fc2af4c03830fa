/* Which seat a driver who joins gets. */
#ifndef SERVER_ROOM_SEAT_CHOICE_H
#define SERVER_ROOM_SEAT_CHOICE_H

#include "server/room/room.h"

/* Finds the seat that is its own already, a free one, or one that a bot must give up. */
bool seat_choice_find(const room *target, const client *guest, uint32_t *index, refusal *why);

/* Whether it would drive on in the car that a bot has there. */
bool seat_choice_takes_over(const room *target, const client *guest, uint32_t index);

#endif
