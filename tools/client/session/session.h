/* The insides of a camber_session, which session.c, receive.c and present.c share. */
#ifndef TOOLS_CLIENT_SESSION_SESSION_H
#define TOOLS_CLIENT_SESSION_SESSION_H

#include "proto/pack/pack.h"
#include "proto/stream/button_latch.h"
#include "proto/stream/decoder.h"
#include "tools/client/session/history.h"
#include "tools/client/session/live_scene.h"
#include "tools/client/session/predicted_events.h"
#include "tools/client/session/prediction.h"
#include "tools/client/session/requests.h"
#include "tools/client/session/timing.h"
#include "tools/client/session/view.h"

enum { SESSION_MAX_MESSAGE_BYTES = 128 << 20 };

typedef enum session_stage {
    SESSION_CLOSED,
    SESSION_JOINING,
    SESSION_WELCOMED, /* and waiting for the snapshot that follows a welcome */
    SESSION_JOINED,
    SESSION_OUTSIDE /* with `no_room`, once the server has answered */
} session_stage;

struct camber_session {
    camber_client_options options; /* without its texts and values, which `join` holds */
    camber_session_sender *send;
    void *transport;
    /* Optional. Says whether to act on a message of the connection, where it is not the only way.
     */
    bool (*sift)(void *transport, const uint8_t *bytes, size_t size);
    camber_buffer join, welcome; /* as values */
    camber_client_info totals;

    /* The connection. */
    session_stage stage;
    camber_error failure;   /* why it closed */
    camber_error complaint; /* the server's last `error` */
    bool resumable;         /* the server keeps a seat after such a failure */
    double joined_until;    /* when it was last known to be joined */
    double retry_at;
    double heard_at, tended_at;
    double silent_s; /* since `heard_at`, less the time for which the caller was away */
    double pinged_at;
    unsigned pings;   /* since the welcome */
    double excused_s; /* outside a room, the longest for which a request has had the server wait */
    bool has_been_outside;
    requests requests;

    /* Messages. */
    camber_buffer out;     /* the one being sent */
    camber_buffer partial; /* the start of one that is coming */
    pack_scanner scanner;
    camber_buffer texts;             /* for unpack to work in */
    camber_buffer message, snapshot; /* the last of any kind, and the one that `latest` shows */

    /* The run. */
    uint32_t run_number; /* of the last snapshot */
    bool moved;          /* a welcome since then was to another room */
    uint32_t rules;      /* the room's, as far as this build knows them */
    double tick_rate;
    bool lockstep, paused, input_owed, desync_reported;
    uint64_t late_reported;
    timing timing;
    decoder decoder;
    live_scene scene;
    predicted_events predicted_events;

    /* Buttons: those that the room has, and the changes that the game has made and that are sent.
     */
    uint16_t known_buttons;
    button_latch buttons;
    bool strays; /* inputs that were stamped for the run before may be waiting at the server */

    /* Views. The history and the prediction cost nothing until they are first asked for. */
    bool has_view;
    client_view latest, shown;
    history *history;
    prediction prediction;
    snapshot_tables blend;
};

/* Whether the room's ticks follow a clock. */
static inline bool session_is_running(const camber_session *session) {
    return !session->lockstep && !session->paused;
}

/* Takes one whole message that has come by another way than the connection. */
void session_receive_whole(camber_session *session, const uint8_t *bytes, size_t size, double now);

/* Each closes the session, unless it is closed already. The second does so unless `enough`. */
void session_fail(camber_session *session, const camber_error *why);
void session_check_memory(camber_session *session, bool enough);

#endif
