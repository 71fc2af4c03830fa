/* A rate limit that lets a burst through: a bucket that drains as fast as the rate allows. */
#ifndef SERVER_THREAD_METER_H
#define SERVER_THREAD_METER_H

#include "core/math/real.h"

enum { METER_BURST_SECONDS = 2 };

/* Start from {0}. */
typedef struct meter {
    double level;
    uint64_t at_ms;
} meter;

/* Counts `amount`, and returns whether it is within `rate` a second. */
static inline bool meter_count(meter *bucket, double amount, double rate, uint64_t now_ms) {
    if (now_ms > bucket->at_ms) {
        bucket->level = real_max(bucket->level - (double)(now_ms - bucket->at_ms) * rate / 1000, 0);
        bucket->at_ms = now_ms;
    }
    bucket->level += amount;
    return bucket->level <= rate * METER_BURST_SECONDS;
}

#endif
