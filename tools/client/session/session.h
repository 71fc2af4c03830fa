/* All of a client but its socket and its clock: bytes in, bytes out, and the time as an argument.
 * camber_client.h says what each part means. */
#ifndef TOOLS_CLIENT_SESSION_SESSION_H
#define TOOLS_CLIENT_SESSION_SESSION_H

#include "proto/pack/pack.h"
#include "proto/stream/decoder.h"
#include "tools/client/session/history.h"
#include "tools/client/session/timing.h"
#include "tools/client/session/view.h"

/* The largest message that a client takes, and how much of its own may wait to be sent. */
enum { CLIENT_MAX_MESSAGE_BYTES = 128 << 20, CLIENT_MAX_UNSENT_BYTES = 64 << 20 };

typedef enum client_stage {
    CLIENT_JOINING,
    CLIENT_WELCOMED, /* and waiting for the snapshot that follows a welcome */
    CLIENT_JOINED,
    CLIENT_CLOSED
} client_stage;

/* It must not move once it is open. */
typedef struct client_session {
    client_stage stage;
    camber_error failure;      /* why it closed */
    camber_buffer out;         /* to be sent; the owner removes what it has sent */
    camber_buffer welcome;     /* as a value */
    camber_client_info status; /* the totals and `lead` */
    client_view latest;
    bool has_view;
    decoder decoder;

    /* Private. */
    camber_client_options options; /* without its texts and values, which `join` holds */
    camber_buffer join;
    camber_buffer partial; /* the start of a message */
    pack_scanner scanner;
    pack_reader reader;
    camber_buffer message, snapshot; /* the last of any kind, and the one that `latest` shows */
    camber_error complaint;          /* the server's last `error` */
    timing timing;
    double heard_at, ping_at;
    unsigned pings;
    uint64_t late_reported;
    uint32_t rules; /* the room's, as far as this build knows them */
    bool lockstep, input_owed, desync_reported;
    history *history; /* NULL until it is first asked for */
    client_view blend;
} client_session;

/* Free it even if this fails. */
bool client_session_open(client_session *session, const camber_client_options *options,
                         camber_error *error);
void client_session_free(client_session *session);

/* Begins a connection, by asking to join, or after a welcome to resume. Times are in seconds,
 * and never negative. */
void client_session_join(client_session *session, double now);

void client_session_receive(client_session *session, const uint8_t *bytes, size_t size, double now);

/* Pings, and gives up on a silent server. Returns how long it is until it next has to. */
double client_session_tend(client_session *session, double now);

/* Close the session, unless it is closed already: for a reason, and unless there was memory. */
void client_session_fail(client_session *session, const camber_error *why);
void client_session_check_memory(client_session *session, bool enough);

bool client_session_send(client_session *session, camber_value request, camber_error *error);

/* Seconds until an input is due: 0 if one is, and INFINITY if none is in sight. */
double client_session_input_wait(const client_session *session, double now);
uint64_t client_session_drive(client_session *session, camber_input input, double now);

camber_client_info client_session_about(const client_session *session, double now);
double client_session_render_tick(client_session *session, double now);
const camber_client_view *client_session_interpolate(client_session *session, double tick);

#endif
