/* The messages that hold a whole scene: a welcome, and the state that a mirror stream opens with. A
 * large scene comes from the room's world_cache, so that no tick waits for it. */
#ifndef SERVER_ROOM_SEND_SCENE_SEND_H
#define SERVER_ROOM_SEND_SCENE_SEND_H

#include "server/room/room.h"

/* About how many bytes the room's scene takes. */
size_t scene_send_size(const room *host);

/* Whether the client's next snapshot needs a scene, and had better wait for a later tick. */
bool scene_send_is_busy(const client *member);

/* Takes over the snapshot that has been begun on the client's peer, and sends it: after a welcome
 * if the client needs one, and with the world's state at `state_at` unless that is 0. */
void scene_send(client *member, const uint8_t *snapshot, size_t size, size_t state_at);

#endif
