/* A shortcut for a connection's messages, by datagram. Both ends run the same one.
 *
 * Messages are numbered, and each is heard once and in order, by whichever way it comes first. A
 * datagram repeats all that are not yet acknowledged, so a loss costs one interval and no round
 * trip. Whatever datagrams cannot deliver goes over the connection, where a mark gives its number.
 * So the connection stays the one reliable way. docs/protocol.md has the bytes.
 *
 * It touches no socket, reads no clock and seals nothing. Times are in seconds. Start from {0}. */
#ifndef PROTO_DATAGRAM_SHORTCUT_H
#define PROTO_DATAGRAM_SHORTCUT_H

#include "core/camber.h"

enum {
    SHORTCUT_HEAD_BYTES = 11,
    SHORTCUT_WINDOW_BYTES = 1160,
    SHORTCUT_BODY_BYTES = SHORTCUT_HEAD_BYTES + SHORTCUT_WINDOW_BYTES,
    SHORTCUT_TOKEN_BYTES = 8
};

/* The first byte of a datagram's body. The last two go on with a token. */
typedef enum shortcut_kind { SHORTCUT_MESSAGES, SHORTCUT_CHALLENGE, SHORTCUT_ANSWER } shortcut_kind;

/* For which a way counts as working after the far end last showed that it does. */
#define SHORTCUT_PATIENCE_S 0.5

typedef struct shortcut {
    bool works;    /* datagrams get there and back */
    bool has_news; /* that no datagram has held yet */
    bool owes_ack;
    double written_at;

    /* Private. */
    double confirmed_at;
    uint16_t echo,
        echoed; /* the far end's newest datagram, and the newest of ours that it has had */

    bool numbers;     /* what it sends */
    uint32_t next;    /* the number of the next message to be sent */
    uint32_t first;   /* in the window */
    uint32_t carried; /* what the far end would number the connection's next message */
    size_t window_size;
    uint8_t window[SHORTCUT_WINDOW_BYTES];

    bool counts;        /* what it hears */
    uint32_t heard;     /* the number of the next message to be heard */
    uint32_t connected; /* and of the connection's next */
} shortcut;

/* Only inputs and snapshots are, being arrays. The rest go both ways, since they may be last words,
 * and since a connection that carries nothing would be closed by a proxy. */
bool shortcut_is_urgent(const uint8_t *bytes);

/* ---- Sending. `lead` gains what must go over the connection now, before anything else. ---- */

/* Takes the next message, and returns whether it must follow `lead` too. With NULL for `bytes`, it
 * is one that no datagram may hold. */
bool shortcut_post(shortcut *self, const uint8_t *bytes, size_t size, camber_buffer *lead);

/* Call the first often: it turns to the connection once datagrams have stopped. The second does so
 * at once, and forgets what it knew of the way. */
void shortcut_tend(shortcut *self, double now, camber_buffer *lead);
void shortcut_reset(shortcut *self, camber_buffer *lead);

/* Puts on the connection all that it holds, so that messages may be added there in any order. */
void shortcut_drain(shortcut *self, camber_buffer *lead);

/* Writes the body of a datagram, and returns its size. */
size_t shortcut_write(shortcut *self, double now, uint8_t body[SHORTCUT_BODY_BYTES]);

/* ---- Hearing ---- */

typedef enum shortcut_verdict {
    SHORTCUT_FRESH, /* act on it, and then call shortcut_take */
    SHORTCUT_SPENT, /* a mark or a copy; past the first mark, each needs a message by datagram */
    SHORTCUT_BROKEN /* one of those that does not match what datagrams have brought */
} shortcut_verdict;

/* For each message of the connection. A fresh one that is not taken may be judged again. */
shortcut_verdict shortcut_judge(shortcut *self, const uint8_t *bytes, size_t size);
void shortcut_take(shortcut *self);

/* The messages of one datagram, which point into its body. */
typedef struct shortcut_load {
    const uint8_t *at, *end;
    uint32_t number;
} shortcut_load;

/* `counter` is that of the datagram's seal. One that is malformed has no messages. */
shortcut_load shortcut_read(shortcut *self, const uint8_t *body, size_t size, uint32_t counter,
                            double now);

/* The next message that has not been heard, which is one whole msgpack value; or NULL. Act on it,
 * and then call the second. */
const uint8_t *shortcut_peek(const shortcut *self, shortcut_load *load, size_t *size);
void shortcut_take_loaded(shortcut *self);

#endif
