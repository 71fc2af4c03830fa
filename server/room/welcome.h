/* The `welcome` message. */
#ifndef SERVER_ROOM_WELCOME_H
#define SERVER_ROOM_WELCOME_H

#include "server/room/room.h"

/* One that lacks only its scene. */
typedef struct welcome {
    camber_buffer message;
    size_t map; /* the mark of the map that is open in it */
} welcome;

/* Begins a welcome to the present tick, in answer to what the client is owed. */
welcome welcome_begin(const client *member);

/* On any thread: adds the scene of `world`, appends it all to `out` as msgpack, and frees it. */
void welcome_finish(welcome *self, const camber_world *world, camber_buffer *out);

/* Each writes into an open map, with nil for an account that `member` may not see: the first
 * `players` of its room, and the second `car`, `name`, `account` and `bot`. */
void welcome_write_players(const client *member, camber_buffer *out);
void welcome_write_driver(const recording_driver *driver, const client *member, camber_buffer *out);

#endif
