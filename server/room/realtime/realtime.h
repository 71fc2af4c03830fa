/* The clock of rooms that tick with the wall clock, and never wait or rewind. */
#ifndef SERVER_ROOM_REALTIME_REALTIME_H
#define SERVER_ROOM_REALTIME_REALTIME_H

#include "server/room/realtime/lobby.h"

extern const room_clock realtime_clock;

lobby *realtime_lobby(room *host);

/* False while it stands still for want of anyone in it. */
bool realtime_is_ticking(room *host);

/* Tells the clients the last of a run, and begins another with `world`, which it takes. Its scene
 * may be any with as many seats. Between the two calls, drivers may change seats. */
void realtime_end_run(room *host);
void realtime_begin_run(room *host, camber_world *world);

/* Does both, once any results have gone out. */
void realtime_restart(room *host, camber_world *world);

#endif
