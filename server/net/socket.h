/* The socket options that a game's traffic wants. Each does nothing where the system lacks it. */
#ifndef SERVER_NET_SOCKET_H
#define SERVER_NET_SOCKET_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>
#include <time.h>

/* Sends at once, notes when bytes come, and notices a peer that has vanished. */
void socket_prepare(int socket);

/* With `shallow`, the kernel takes little more than it can send, so that what is stale can be
 * skipped before it enters the socket. */
void socket_set_shallow(int socket, bool shallow);

/* As recv. `age_ns` is how long ago the last of the bytes came, or 0 if that was not noted. */
ssize_t socket_read(int socket, void *bytes, size_t capacity, uint64_t *age_ns);

/* From the kernel's stamp on what has come to the wall clock's `now`; 0 if that cannot be. */
uint64_t socket_age_ns(struct timespec then, struct timespec now);

/* What the kernel knows of the way to the peer. Each is 0 where it has nothing to say. */
typedef struct socket_route {
    double round_trip_ms;
    uint32_t silent_ms; /* for which nothing has come from it, while segments are being resent */
    bool local;         /* it is on loopback, where it may well be a relay for someone far away */
} socket_route;

socket_route socket_route_of(int socket);

bool socket_is_loopback(const struct sockaddr *address);

#endif
