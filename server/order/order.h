/* An order: a request to a room that need not come from inside it. One handler serves a client in
 * the room, one that names it with a token, and HTTP. It runs on the room's thread. */
#ifndef SERVER_ORDER_ORDER_H
#define SERVER_ORDER_ORDER_H

#include "server/room/send/roster.h"

/* How an answer gets back to whoever asked. `why` is NULL unless it was refused. */
typedef struct order_return {
    void (*send)(void *asker, const char *type, camber_value body, const refusal *why);
    void *asker;
} order_return;

typedef struct room_order room_order;

enum {
    ORDER_FOR_ANYONE = 1, /* in the room: its handler decides. The rest are for who directs. */
    ORDER_FOR_REALTIME = 2,
    ORDER_ONLY_READS = 4 /* so it keeps no empty room for longer */
};

typedef struct order_kind {
    const char *type, *reply_type;
    unsigned traits;
    /* Returns false, having changed nothing; or else sees to order_done_at or order_fail. */
    bool (*obey)(room_order *self, camber_value request, refusal *why);
} order_kind;

struct room_order {
    const order_kind *kind;
    room *room;
    client *sender;            /* if it is in the room, and for as long as it lives; else NULL */
    bool directs, is_director; /* the first is true of the room's maker too */
    bool sees_accounts;
    char account[RUN_NAME_SIZE];
    camber_buffer reply; /* an open map, for the handler to add to */

    /* Private. */
    service *service;
    size_t reply_map;
    request_id id;
    order_return back;
    camber_buffer request;
    bool holds_room, failed;
    refusal why;
    task task;
};

/* From a client in its room. */
bool order_give(client *sender, const order_kind *kind, camber_value request, refusal *why);

/* From the front thread. Unless it returns false, `back` is called later on that thread. */
bool order_send(service *host, const order_kind *kind, const token_claims *claims, const char *name,
                camber_value request, order_return back, refusal *why);

static inline roster_reader order_reader(const room_order *self) {
    return (roster_reader){self->account, self->sees_accounts};
}

/* Each answers the order and frees it. The first returns true, so that a handler can end with it.
 * The room stays open until the loop's next turn at least. */
bool order_done_at(room_order *self, uint64_t tick);
void order_fail(room_order *self, const refusal *why);

/* For a handler that answers later. The room stays until then, but the request does not. */
void order_defer(room_order *self);

/* Call it as a client is freed. */
void order_forget(client *sender);

#endif
