/* The `state` of a lockstep room's `save` and `restore`.
 *
 * It is what camber_world_save writes. Bots think outside the world, so where a room has any, what
 * they remember follows it, and a restored room drives on just as the saved one did. */
#ifndef SERVER_ROOM_LOCKSTEP_SAVEPOINT_H
#define SERVER_ROOM_LOCKSTEP_SAVEPOINT_H

#include "core/camber.h"

/* Appends the state; check `out->failed`. */
void savepoint_write(const camber_world *world, bool with_scene, const camber_bot *bots,
                     uint32_t bot_count, camber_buffer *out);

/* Reads bytes that may come from anywhere. Bots that the state does not cover start afresh. */
camber_world *savepoint_read(camber_scene *scene, const uint8_t *bytes, size_t size,
                             camber_bot *bots, uint32_t bot_count, camber_error *error);

#endif
