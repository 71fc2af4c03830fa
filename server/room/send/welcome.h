/* The `welcome` message. */
#ifndef SERVER_ROOM_SEND_WELCOME_H
#define SERVER_ROOM_SEND_WELCOME_H

#include "server/room/room.h"

/* Appends a welcome to the present tick as msgpack, in answer to what the client is owed. It ends
 * with the key `scene`, whose value the caller appends. */
void welcome_pack(const client *member, camber_buffer *out);

/* Each writes into an open map, with nil for an account that `member` may not see: the first
 * `players` of its room, and the second `car`, `name`, `account` and `bot`. */
void welcome_write_players(const client *member, camber_buffer *out);
void welcome_write_driver(const recording_driver *driver, const client *member, camber_buffer *out);

#endif
