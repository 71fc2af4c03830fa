/* Someone who speaks the msgpack protocol. A client belongs to its peer's thread, and is
 * freed when the peer releases it, which is never in the middle of a call from here. */
#ifndef SERVER_MESSAGE_CLIENT_H
#define SERVER_MESSAGE_CLIENT_H

#include "proto/stream/button_latch.h"
#include "proto/stream/stream.h"
#include "server/access/token.h"
#include "server/message/request.h"
#include "server/net/peer.h"
#include "server/service.h"

enum { CLIENT_NO_SEAT = -1, CLIENT_RESUME_DIGITS = 32 };

/* Who someone is, as others and the recording are told. Each is "" if unknown. */
typedef struct client_identity {
    field_text name;
    char account[RUN_NAME_SIZE];
    bool name_is_claimed; /* by its token */
} client_identity;

static inline recording_driver identity_as_driver(const client_identity *who) {
    return (recording_driver){.name = who->name[0] ? who->name : NULL,
                              .account = who->account[0] ? who->account : NULL};
}

typedef struct client {
    net_peer *peer;
    service *service;
    request_id asked;  /* of the request being handled */
    uint64_t asked_ns; /* when it came */
    request_id owed;   /* of the one that a welcome or a snapshot is yet to answer */
    bool owes;

    /* What its `join` asked for. */
    struct client_wish {
        field_text room, seat;
        field_text class_name;
        char resume[CLIENT_RESUME_DIGITS + 1];
        int64_t heard;      /* the tick of its last snapshot before it resumed, or -1 */
        int64_t run_number; /* that the tick is of; 0 for the present one */
        uint32_t rules;
        double rate; /* of snapshots, which each run's tick rate bounds */
        bool may_read_runs, may_take_over, may_bar;
        bool udp;
        listing *reserved;         /* while it is on its way there */
        struct takeover *takeover; /* while it is on its way to make a room */
        struct client_search {
            field_text queue;   /* that it has asked for a match, or "" */
            field_text shunned; /* a room of that queue that has barred it */
            /* Finds it a room of that queue. Call it on the front thread, with the peer held. */
            void (*begin)(void *guest);
            uint32_t tries;
            bool moved, ready;    /* from another room; and it was ready there */
            button_tally buttons; /* that the other room had received from it */
        } search;
    } wish;
    camber_buffer extras; /* what only its room can judge: {sensors, vars, claimedVars, profile} */
    task entry;           /* while it waits at its room's loop to be let in */
    client_identity who;
    role role;
    bool maker;
    stream_options stream;   /* its `seat` is the one followed */
    camber_sensors *sensors; /* of the seat followed, or NULL */

    struct batch_session *batch;     /* which it has in place of a room, or NULL */
    struct open_question *questions; /* that it waits for the answers to */

    /* In a room. */
    struct room *room;
    list link;
    uint32_t number;          /* which no other client of the room has had */
    struct room_order *order; /* that it has given, and whose answer its requests wait for */
    size_t unread_chat;       /* bytes that it has been sent since it was last seen to keep up */
    int seat;
    bool returning;                /* the seat was its own before it joined */
    stream_subscriber *subscriber; /* NULL until its first welcome */
    bool needs_welcome, needs_run; /* it has yet to hear of the present run */
    uint64_t own_seen;             /* the edition of the room's own_table that it has */
    bool behind;                   /* it has yet to be sent the present tick */
    bool bulky;                    /* its last snapshot was large */
    bool served;                   /* with a large message, since broadcast_take_turns */
    uint32_t lobby_seen, results_seen;
    struct client_marks {
        uint64_t asker;      /* its number among those whom mark_replies.h owes */
        uint32_t unanswered; /* marks that are on their way to the disk */
        bool leaves;         /* once they are answered */
        request_id leave_id;
        /* Its last, while that is stored and `note` has not been sent for it; else `mark` is 0. */
        struct client_mark {
            char run[RUN_ID_SIZE];
            uint64_t tick;
            uint32_t mark;
        } last;
    } marks;
} client;

/* What a kind of request needs of its sender. */
enum {
    NEEDS_ROOM = 1,
    NEEDS_SEAT = 2 | NEEDS_ROOM,
    NEEDS_DIRECTOR = 4 | NEEDS_ROOM,
    NEEDS_NO_TURN = 8, /* it is handled even while the room makes other requests wait */
    NEEDS_BATCH = 16
};

/* A row in a table of requests, which a row with no `type` ends. The message lasts only for the
 * call. A handler that returns false has set `why` and changed nothing. */
typedef struct client_request {
    const char *type;
    unsigned needs;
    bool (*handle)(client *sender, camber_value message, refusal *why);
} client_request;

static inline camber_value client_profile(const client *self) {
    return camber_get(camber_value_in(&self->extras), "profile");
}

static inline bool client_directs(const client *self) {
    return self->maker || self->role == ROLE_DIRECTOR;
}

/* Whether it may be told of others' accounts. Making a room is a player's right, and gives none. */
static inline bool client_sees_accounts(const client *self) {
    return self->role == ROLE_DIRECTOR || self->wish.may_read_runs;
}

/* Opens a message in the loop's scratch, for the caller to add keys to and then client_send. */
camber_buffer *client_message(client *self, const char *type, const request_id *answering);
void client_send(client *self);

/* Sends a message that is already msgpack. */
void client_send_packed(client *self, const camber_buffer *message);

/* Notes that the request being handled will be answered by a welcome or a snapshot. */
void client_owe(client *self);

/* Returns true, so that a handler can end with it. */
bool client_send_ok(client *self, uint64_t tick);

/* Sends a message of `type` with the keys of the map `body`, or else refuses with `why`. */
void client_answer(client *self, const request_id *answering, const char *type, camber_value body,
                   const refusal *why);

/* Says why, and closes. */
void client_bye(client *self, const request_id *answering, const char *reason);

/* Sends an error, in answer to a request unless `answering` is NULL, and closes if it is fatal. */
void client_refuse(client *self, const request_id *answering, const refusal *why);

/* Sends an error and closes, whatever its code. */
void client_expel(client *self, const request_id *answering, const refusal *why);

#endif
