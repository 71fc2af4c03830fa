/* Datagrams in and out of one socket, many to a system call.
 *
 * A uv_udp_t would not do: it tells neither when a datagram came nor to which of the machine's
 * addresses, and that of libuv 1.44 sends each with a call of its own unless the socket is full. */
#ifndef SERVER_NET_DATAGRAM_BATCH_H
#define SERVER_NET_DATAGRAM_BATCH_H

#include "proto/datagram/seal.h"

#include <netinet/in.h>

/* Both ends of a datagram's way. A reply must leave from the address that was sent to. */
typedef struct datagram_way {
    union {
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } far;
    socklen_t far_size;
    struct in6_addr near; /* or an in_addr */
} datagram_way;

bool datagram_way_equals(const datagram_way *first, const datagram_way *second);

typedef struct datagram {
    datagram_way way;
    uint64_t arrived_ns; /* on the clock of uv_hrtime */
    size_t size;
    uint8_t bytes[DATAGRAM_BYTES];
} datagram;

enum { DATAGRAM_BATCH = 64 };

typedef struct datagram_batch {
    size_t count;
    datagram items[DATAGRAM_BATCH];
} datagram_batch;

/* Replaces the batch with those that wait. */
void datagram_batch_read(datagram_batch *self, int socket);

/* Sends them and empties it. Those that the system does not take are lost, as any may be. */
void datagram_batch_write(datagram_batch *self, int socket);

#endif
