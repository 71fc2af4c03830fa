/* What a room sends its clients of the world: welcomes and snapshots. */
#ifndef SERVER_ROOM_SEND_BROADCAST_H
#define SERVER_ROOM_SEND_BROADCAST_H

#include "server/room/room.h"

/* Sends the present tick, after a welcome if the client needs one, and answers what it is owed.
 * `input` may be NULL. */
void broadcast_send(client *member, const compact_feedback *input);

/* Whether a snapshot should go to the client now: not if it has yet to take the last, or it is
 * costly and must wait its turn. One that has fallen so far behind as to lose events is closed. */
bool broadcast_keeps_up(client *member);

/* Call it before each round of snapshots. It moves those who have had large ones to the end of the
 * room's clients, so that a quota that runs out passes over other clients each time. */
void broadcast_take_turns(room *host);

#endif
