/* Clients entering and leaving a room, on the room's thread. */
#ifndef SERVER_ROOM_ADMISSION_H
#define SERVER_ROOM_ADMISSION_H

#include "server/room/room.h"

/* Lets the client in as its wish says. The room's clock then welcomes it. */
bool admission_enter(room *target, client *guest, refusal *why);

/* The part of that which a `kick` decides. The second is for an account that is no director's. */
bool admission_check_bans(const room *target, const client *guest, refusal *why);
bool admission_check_account(const room *target, const char *account, refusal *why);

/* Takes the client out of its room, which may close. With `keep_seat`, its seat waits for it. */
void admission_leave(client *member, bool keep_seat);

#endif
