/* The replies that a room owes for marks. Each waits until its mark is on the disk, while the room
 * goes on. All of it belongs to the room's thread. */
#ifndef SERVER_ROOM_MARK_REPLIES_H
#define SERVER_ROOM_MARK_REPLIES_H

#include "server/message/client.h"

typedef struct mark_replies {
    loop *loop;
    recorder *recorder;
    list *clients;
    list owed; /* the oldest first */
    uint64_t askers;
    timer_entry next_look;
} mark_replies;

/* One reply, which the caller makes before the mark, so that nothing can fail after it. */
typedef struct mark_reply {
    struct client_mark about;
    bool is_note; /* it answers `note`, which a mark gets only once */
    recorder_ticket ticket;

    /* Private. */
    list link;
    uint64_t asker;
    request_id asked;
} mark_reply;

/* `clients` is the room's list. A reply to one who is no longer in it is dropped. */
void mark_replies_init(mark_replies *self, loop *owner, recorder *writer, list *clients);

/* Takes a reply from malloc, to the request that is being handled. */
void mark_replies_owe(mark_replies *self, client *asker, mark_reply *reply);

/* Drops what is still owed. */
void mark_replies_close(mark_replies *self);

#endif
