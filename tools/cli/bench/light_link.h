/* The sockets of one light client: whole messages to and from a server on this machine, by any of
 * the three paths. It sends what a full client's would, and spares every system call that it can.
 */
#ifndef TOOLS_CLI_BENCH_LIGHT_LINK_H
#define TOOLS_CLI_BENCH_LIGHT_LINK_H

#include "proto/datagram/caller.h"
#include "proto/pack/pack.h"

typedef enum light_path { LIGHT_UDP, LIGHT_TCP, LIGHT_WEBSOCKET } light_path;

/* Watched by an epoll descriptor, whose events point to it. */
typedef struct light_socket {
    int descriptor;
    struct light_link *link;
} light_socket;

typedef struct light_link {
    void (*hear)(struct light_link *link, const uint8_t *message, size_t size);
    double read_at; /* when what is being heard was read */
    uint64_t bytes_down, bytes_up;
    bool lost;

    /* Private. */
    int epoll;
    light_socket stream, datagrams;
    struct wslay_event_context *frames; /* on a WebSocket */
    bool awaits_upgrade;
    camber_buffer in, out;
    pack_scanner scanner;
    datagram_caller caller;
} light_link;

/* `self` must be zeroed, and must not move. Close it even if this fails. */
bool light_link_open(light_link *self, uint16_t port, light_path path, int epoll,
                     camber_error *error);
void light_link_close(light_link *self);

/* Takes up a welcome's `udp`, if it has one. */
void light_link_accept(light_link *self, camber_value offer, double now);

static inline bool light_link_is_on_udp(const light_link *self) {
    return self->caller.shortcut.works;
}

/* What is posted goes with the next flush. */
void light_link_post(light_link *self, const uint8_t *message, size_t size);
void light_link_flush(light_link *self, double now);

/* Reads once, and gives `hear` each message. */
void light_socket_read(light_socket *self, double now);

#endif
