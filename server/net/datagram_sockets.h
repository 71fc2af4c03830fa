/* The server's UDP sockets: one for each thread that runs rooms, all on one port.
 *
 * A session's id starts with its thread's number, by which the kernel picks the socket, and then
 * with the server's tag. The kernel drops what lacks that, so junk wakes no thread. */
#ifndef SERVER_NET_DATAGRAM_SOCKETS_H
#define SERVER_NET_DATAGRAM_SOCKETS_H

#include "server/settings.h"

#include <netinet/in.h>

enum { DATAGRAM_TAG_BYTES = 3 };

typedef struct datagram_sockets {
    uint32_t count;
    int sockets[MAX_THREADS];
    uint8_t tag[DATAGRAM_TAG_BYTES];
    char host[INET6_ADDRSTRLEN]; /* for clients to send to; "" for the host of their connection */
    uint16_t port;               /* the same, with 0 */
} datagram_sockets;

/* Binds `count` of them to `address`, or failing that to another port of its host. If even that
 * fails there are none. */
bool datagram_sockets_open(datagram_sockets *self, const struct sockaddr *address, socklen_t size,
                           uint32_t count, camber_error *error);
void datagram_sockets_close(datagram_sockets *self);

#endif
