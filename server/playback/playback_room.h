/* The clock of rooms that play a recorded run, with pause, single steps, speed and seeks. Everyone
 * in one is a spectator, and sees the same tick. */
#ifndef SERVER_PLAYBACK_PLAYBACK_ROOM_H
#define SERVER_PLAYBACK_PLAYBACK_ROOM_H

#include "server/playback/read_ahead.h"
#include "server/room/room.h"

extern const room_clock playback_room_clock;

/* Fills in all of a plan but its name and how long it lasts, and returns the world to open with.
 * The read_ahead is the room's once there is one. */
camber_world *playback_room_plan(read_ahead *source, room_plan *plan);

#endif
