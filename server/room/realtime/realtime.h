/* The clock of rooms that tick with the wall clock, and never wait or rewind. */
#ifndef SERVER_ROOM_REALTIME_REALTIME_H
#define SERVER_ROOM_REALTIME_REALTIME_H

#include "server/room/room.h"

extern const room_clock realtime_clock;

#endif
