/* The first Vars of a room and of its drivers, and their way into the world. */
#ifndef SERVER_ROOM_SEAT_VARS_H
#define SERVER_ROOM_SEAT_VARS_H

#include "server/room/room.h"

/* Checks what a driver's token or `join` gives for the seat `index`, and copies it to `kept`. */
bool seat_vars_accept(const room *host, const client *guest, uint32_t index, camber_buffer *kept,
                      refusal *why);

/* Has the frame set those that are due: all in a run's first tick, and later a seat's whenever it
 * gets another driver or class. Call it after the frame has those changes. */
void seat_vars_apply(room *host);

#endif
