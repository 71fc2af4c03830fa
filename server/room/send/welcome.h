/* The `welcome` message. */
#ifndef SERVER_ROOM_SEND_WELCOME_H
#define SERVER_ROOM_SEND_WELCOME_H

#include "server/room/room.h"

/* Appends a welcome to the present tick as msgpack, in answer to what the client is owed. It ends
 * with the key `scene`, whose value the caller appends. */
void welcome_pack(const client *member, camber_buffer *out);

#endif
