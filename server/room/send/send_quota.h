/* What a room may send in large messages, so that a crowd in a large world cannot hold its thread.
 * The time that sensors take counts against it too. Other messages never wait. */
#ifndef SERVER_ROOM_SEND_SEND_QUOTA_H
#define SERVER_ROOM_SEND_SEND_QUOTA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    SEND_QUOTA_LARGE_BYTES = 64 << 10,
    SEND_QUOTA_BYTES = 4 << 20, /* in each window */
    SEND_QUOTA_WINDOW_MS = 50,
    SEND_QUOTA_NS_A_BYTE = 3 /* so that sensors alone get a quarter of a window */
};

/* Each has a quota of its own, so that spectators take nothing from drivers. */
enum { SEND_QUOTA_NEWCOMERS, SEND_QUOTA_DRIVERS, SEND_QUOTA_OTHERS, SEND_QUOTA_KINDS };

/* Start from {0}. */
typedef struct send_quota {
    uint64_t window_end_ms;
    size_t spent;
} send_quota;

static inline bool send_quota_allows(const send_quota *self, uint64_t now_ms) {
    return now_ms >= self->window_end_ms || self->spent < SEND_QUOTA_BYTES;
}

static inline void send_quota_spend(send_quota *self, size_t bytes, uint64_t now_ms) {
    if (now_ms >= self->window_end_ms)
        *self = (send_quota){.window_end_ms = now_ms + SEND_QUOTA_WINDOW_MS};
    self->spent += bytes;
}

#endif
