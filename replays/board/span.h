/* Each driver's best time on a board within a span of time. No index has these in order, so they
 * are gathered in one pass, and only the page that is asked for is sorted. */
#ifndef REPLAYS_BOARD_SPAN_H
#define REPLAYS_BOARD_SPAN_H

#include "replays/store/sql.h"

/* A row of `times`. They are ranked by these members in turn. */
typedef struct span_time {
    double seconds;
    int64_t set_at, key;
} span_time;

typedef struct span {
    camber_buffer times; /* for the caller to free */
    size_t count;
} span;

/* From `since` up to but not including `until`, in milliseconds. Failures are sql.h's. */
span span_gather(archive *store, int64_t board_key, int64_t since, int64_t until);

size_t span_count_ahead(const span *self, span_time time);

/* Returns the times with the places from `first`, counted from 0, up to `end`, in their order. */
const span_time *span_page(span *self, size_t first, size_t end);

#endif
