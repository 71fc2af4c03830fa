/* The bytes that a socket has yet to take. It keeps the memory that its usual sends need. */
#ifndef SERVER_NET_OUTBOX_H
#define SERVER_NET_OUTBOX_H

#include "server/net/shared_bytes.h"

#include <sys/types.h>

/* Start from {0}. */
typedef struct outbox {
    camber_buffer bytes; /* append to it */
    bool framed;         /* each message is a WebSocket frame */
    bool blocked;        /* the socket did not take all that it was last offered */
    /* Private. */
    size_t sent, peak;
    camber_buffer shares; /* where shared bytes go among its own, in order */
    size_t shared;        /* how many of those are unsent */
} outbox;

static inline size_t outbox_backlog(const outbox *box) {
    return box->bytes.size - box->sent + box->shared;
}

/* Appends `part` without copying it. NULL counts as a failure for lack of memory. */
void outbox_share(outbox *box, shared_bytes *part);

/* Puts bytes before the message that is being written from `start` on. */
void outbox_insert(outbox *box, size_t start, const uint8_t *bytes, size_t size);

/* Makes one message of all that has been appended from `start` on. */
void outbox_end_message(outbox *box, size_t start);

/* Offers the socket its backlog, of which there must be some: in one call, but for shared parts.
 * Returns how much it took, or -1 if it is broken. */
ssize_t outbox_write(outbox *box, int socket);

/* Puts all of `earlier` before what `box` holds, none of which may have been sent. */
void outbox_prepend(outbox *box, outbox *earlier);

/* Gives back the memory that large messages took, if none has come since the last call. */
void outbox_trim(outbox *box);

void outbox_free(outbox *box);

#endif
