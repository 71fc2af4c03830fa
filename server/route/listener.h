/* The server's one port. It accepts connections on the front loop, and tells by the first byte of
 * each, after any preamble, whether it speaks HTTP or msgpack. */
#ifndef SERVER_ROUTE_LISTENER_H
#define SERVER_ROUTE_LISTENER_H

#include "server/net/datagram_sockets.h"
#include "server/service.h"

enum {
    LISTENER_PORT_TRIES = 64, /* for a port that is free for both TCP and UDP */
    LISTENER_ADDRESS_SIZE = 64,
    /* Past --max-connections, so many more are accepted, to be told why they are not served. */
    LISTENER_SPARE_CONNECTIONS = 32
};

typedef struct listener {
    char address[LISTENER_ADDRESS_SIZE]; /* HOST:PORT, as bound */
    datagram_sockets datagrams;          /* for the caller to close, once the loops have stopped */
    /* Private. */
    service *service;
    int socket;
    uv_poll_t poll;
    task retry;
} listener;

/* Listens on `listen` of the service's settings, if they allow that address. */
bool listener_open(listener *self, service *host, camber_error *error);

/* Stops accepting. The struct must stay until the loop has turned. Does nothing a second time. */
void listener_close(listener *self);

#endif
