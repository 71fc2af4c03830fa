#include "server/message/follow.h"

#include "server/room/room.h"

bool follow_handle(client *sender, camber_value message, refusal *why) {
    int index = 0;
    if (!room_read_seat(sender->room, message, &index, why))
        return false;
    sender->stream.seat = index;
    stream_follow(sender->subscriber, index);
    return client_send_ok(sender, room_tick(sender->room));
}
