/* The clock of rooms that step when every driver has sent an input.
 *
 * Steps are taken in slices of a loop's turn, and wait for the recorder without blocking, so a
 * lockstep room uses all the time that its loop has spare, and no more. */
#ifndef SERVER_ROOM_LOCKSTEP_LOCKSTEP_H
#define SERVER_ROOM_LOCKSTEP_LOCKSTEP_H

#include "server/room/room.h"

enum { LOCKSTEP_MAX_TICKS = 1000000 }; /* for one input */

extern const room_clock lockstep_clock;

#endif
