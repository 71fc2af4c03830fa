/* Sealing datagrams with AES-128-GCM, so that none can be read, forged or played again. One key
 * serves both directions of one session. A seal belongs to one thread at a time. */
#ifndef PROTO_DATAGRAM_SEAL_H
#define PROTO_DATAGRAM_SEAL_H

#include "proto/datagram/shortcut.h"

enum {
    SEAL_KEY_BYTES = 16,
    SEAL_SESSION_BYTES = 8, /* that a client's datagrams start with */
    SEAL_COUNTER_BYTES = 4,
    SEAL_TAG_BYTES = 16,
    SEAL_BYTES = SEAL_COUNTER_BYTES + SEAL_TAG_BYTES,
    DATAGRAM_BYTES = 1200
};

_Static_assert(SEAL_SESSION_BYTES + SEAL_BYTES + SHORTCUT_BODY_BYTES <= DATAGRAM_BYTES,
               "it must fit");

typedef struct datagram_seal {
    uint32_t heard; /* the counter of the newest that it has opened */
    /* Private. */
    uint32_t sent;
    bool is_server;
    struct evp_cipher_ctx_st *cipher;
} datagram_seal;

/* Returns false if the library fails. Close it even then. */
bool seal_open(datagram_seal *self, const uint8_t key[SEAL_KEY_BYTES], bool is_server);
void seal_close(datagram_seal *self);

/* Seals, in place, the `size` bytes that start SEAL_COUNTER_BYTES into `datagram`. Returns the size
 * of the whole, or 0 once the key is used up. */
size_t seal_wrap(datagram_seal *self, uint8_t *datagram, size_t size);

/* Opens one in place, and returns its body. NULL if it is forged, or no newer than the last: a
 * newer one has all that it had. */
const uint8_t *seal_unwrap(datagram_seal *self, uint8_t *datagram, size_t *size);

#endif
