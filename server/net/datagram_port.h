/* One thread's UDP socket, and the sessions of the clients there who have asked for datagrams.
 *
 * All of it belongs to the loop's thread. What is forged, played again or of a past session is
 * dropped in silence. An address is sent nothing but a challenge, smaller than what came from it,
 * until it has answered that. */
#ifndef SERVER_NET_DATAGRAM_PORT_H
#define SERVER_NET_DATAGRAM_PORT_H

#include "server/net/datagram_batch.h"
#include "server/net/datagram_sockets.h"
#include "server/thread/loop.h"

typedef struct datagram_port datagram_port;
typedef struct datagram_session datagram_session;

/* Each call gets the `owner` that the session was opened with. */
typedef struct datagram_handler {
    /* It may close the session. */
    void (*receive)(void *owner, shortcut_load load, uint64_t arrived_ns);
    void (*tend)(void *owner); /* with the loop's chores */
} datagram_handler;

/* Serves the socket with this number, as `owner->datagrams`, unless memory runs out. `all` must
 * outlive the loop. Close it once it has no sessions; from any thread, before loop_quit. */
void datagram_port_open(loop *owner, const datagram_sockets *all, uint32_t number);
void datagram_port_close(loop *owner);

/* `way` must last until it is closed. Returns NULL if the system fails. */
datagram_session *datagram_session_open(datagram_port *port, shortcut *way,
                                        const datagram_handler *handler, void *owner);
void datagram_session_close(datagram_session *self); /* takes NULL */

/* Writes `udp`, by which the client can use it, into an open map. */
void datagram_session_offer(const datagram_session *self, camber_buffer *out);

/* Sends a datagram once the present callback is over. */
void datagram_session_wake(datagram_session *self);

static inline double datagram_now(const loop *owner) {
    return (double)loop_now_ms(owner) / 1000;
}

#endif
