/* A client's shortcut by UDP, less its socket and its clock. It stands between a session and the
 * connection: the session sends through it, and it gives the session what datagrams bring. */
#ifndef TOOLS_CLIENT_DATAGRAMS_H
#define TOOLS_CLIENT_DATAGRAMS_H

#include "proto/datagram/caller.h"
#include "tools/client/camber_session.h"

typedef struct client_datagrams {
    camber_session *session;
    camber_buffer unsent;   /* for the connection; the caller removes what that takes */
    datagram_caller caller; /* private */
} client_datagrams;

/* Makes its session, which asks for datagrams unless the options forbid it. `self` must be zeroed,
 * and must not move. Free it even if this fails. */
bool client_datagrams_create(client_datagrams *self, const camber_client_options *options,
                             camber_error *error);
void client_datagrams_free(client_datagrams *self);

/* Begins a connection, as camber_session_join does. */
void client_datagrams_join(client_datagrams *self, double now);

/* Call it after the session has received. Returns a welcome's `udp` if that is new, for the caller
 * to aim its socket by; else absent. */
camber_value client_datagrams_follow_welcome(client_datagrams *self, double now);

/* `bytes` are opened in place. */
void client_datagrams_receive(client_datagrams *self, uint8_t *bytes, size_t size, double now);

/* Returns the size of a datagram to send now, or 0. It may add to `unsent`, so call it first. The
 * second gives the seconds within which to call it again. */
size_t client_datagrams_write(client_datagrams *self, double now, uint8_t bytes[DATAGRAM_BYTES]);
double client_datagrams_wait(const client_datagrams *self, double now);

static inline bool client_datagrams_work(const client_datagrams *self) {
    return self->caller.shortcut.works;
}

#endif
