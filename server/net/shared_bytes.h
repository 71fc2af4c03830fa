/* A large, unchanging part of a message, which many connections send from one copy. */
#ifndef SERVER_NET_SHARED_BYTES_H
#define SERVER_NET_SHARED_BYTES_H

#include "core/camber.h"

/* Its holders may be on any threads, since a connection can move. */
typedef struct shared_bytes {
    _Atomic uint32_t holders;
    camber_buffer bytes;
} shared_bytes;

/* Takes over `bytes`. Returns NULL if they had failed, or memory runs out. */
shared_bytes *shared_bytes_create(camber_buffer *bytes);

/* Both take NULL. */
shared_bytes *shared_bytes_retain(shared_bytes *self);
void shared_bytes_release(shared_bytes *self);

#endif
