/* The clock of rooms that tick with the wall clock, and never wait or rewind. */
#ifndef SERVER_ROOM_REALTIME_REALTIME_H
#define SERVER_ROOM_REALTIME_REALTIME_H

#include "server/room/room.h"

extern const room_clock realtime_clock;

/* Begins a new run with `world`, which it takes, once any results have gone out. Its scene may be
 * another, at the same tick rate. */
void realtime_restart(room *host, camber_world *world);

#endif
