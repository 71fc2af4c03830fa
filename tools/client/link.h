/* A client's TCP socket, with or without TLS, and the UDP one beside it. Neither blocks. Errors are
 * CAMBER_ENVIRONMENT and name the address. */
#ifndef TOOLS_CLIENT_LINK_H
#define TOOLS_CLIENT_LINK_H

#include "tools/client/lookup.h"

typedef struct client_link {
    bool connected;
    bool has_more; /* the last read may have left some, in the socket or in TLS */
    int watch;     /* of both sockets and the lookup, as system.h has it */
    uint64_t bytes_sent, bytes_received;

    /* Private. */
    system_socket socket, datagram_socket; /* the second from when it is aimed */
    char address[CLIENT_MAX_ADDRESS_BYTES];
    client_lookup *lookup;
    bool awaits_lookup, lookup_failed;
    const client_place *place; /* once that is done */
    const struct addrinfo *untried;
    tls_stream *tls;
    camber_buffer sealed; /* what that has yet to send */
    struct sockaddr_storage aim;
    socklen_t aim_size;
} client_link;

/* Starts to look the address up, as lookup_begin does. Free the link even if this fails. */
bool client_link_open(client_link *link, const char *address, const char *ca_file,
                      camber_error *error);
void client_link_free(client_link *link);

/* Drops any connection, and starts another, which tries each of the host's addresses in turn.
 * A lookup that failed is made again. */
bool client_link_connect(client_link *link, camber_error *error);

/* Goes on connecting, and then sends as much as the socket takes, and removes that from `out`. */
bool client_link_send(client_link *link, camber_buffer *out, camber_error *error);

/* Sleeps until there is something to receive, or room to send more of `out`. The second is for a
 * link that is over, and just sleeps. */
void client_link_wait(const client_link *link, const camber_buffer *out, double seconds);
void client_link_sleep(double seconds);

/* Sets `size` to how many bytes came, which may be 0. */
bool client_link_receive(client_link *link, uint8_t *bytes, size_t capacity, size_t *size,
                         camber_error *error);

/* Aims datagrams at a numeric `host`, or for "" at that of the connection, and likewise with a
 * `port` of 0. If that fails, they are lost, as any may be. */
void client_link_aim(client_link *link, const char *host, uint16_t port);
void client_link_send_datagram(client_link *link, const uint8_t *bytes, size_t size);

/* Returns the size of one that has come, or 0 if none is waiting. */
size_t client_link_receive_datagram(client_link *link, uint8_t *bytes, size_t capacity);

#endif
