/* The client's end of the shortcut: it takes a welcome's offer, answers the server's challenges,
 * and says when a datagram is due. It touches no socket and reads no clock. Start from {0}. */
#ifndef PROTO_DATAGRAM_CALLER_H
#define PROTO_DATAGRAM_CALLER_H

#include "proto/datagram/seal.h"

typedef struct datagram_caller {
    shortcut shortcut;

    /* Private. */
    datagram_seal seal;
    bool is_open, owes_answer;
    double heard_at;
    uint8_t id[SEAL_SESSION_BYTES], key[SEAL_KEY_BYTES], token[SHORTCUT_TOKEN_BYTES];
} datagram_caller;

void caller_free(datagram_caller *self);

/* Begins a connection, which has no datagrams until it is offered them. */
void caller_restart(datagram_caller *self);

/* Takes a welcome's `udp`, and returns whether that is a new offer. `lead` is as in shortcut.h. */
bool caller_accept(datagram_caller *self, camber_value offer, double now, camber_buffer *lead);

/* Opens `bytes` in place. One that is forged has no messages. */
shortcut_load caller_read(datagram_caller *self, uint8_t *bytes, size_t size, double now);

/* The seconds until a datagram is due. The second returns its size, or 0 if none is. */
double caller_wait(const datagram_caller *self, double now);
size_t caller_write(datagram_caller *self, double now, uint8_t bytes[DATAGRAM_BYTES],
                    camber_buffer *lead);

#endif
