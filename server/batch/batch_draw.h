/* What an episode draws from its seed. */
#ifndef SERVER_BATCH_BATCH_DRAW_H
#define SERVER_BATCH_BATCH_DRAW_H

#include "core/data/field.h"
#include "core/math/random.h"

/* Each has a stream of its own, so that asking for one changes no other. */
typedef enum draw_topic {
    DRAW_NEXT_SEED,
    DRAW_TRACK,
    DRAW_START,
    DRAW_VARY,
    DRAW_DELAY,
    DRAW_GRID
} draw_topic;

typedef struct draw_range {
    double low, high;
} draw_range;

static inline uint64_t draw_stream(uint64_t seed, draw_topic topic) {
    const uint64_t apart = UINT64_C(0xba7c) << 48; /* from the keys of the world's own streams */
    return random_stream(seed, topic == DRAW_NEXT_SEED ? 0 : apart + topic);
}

/* Reads a number or [low, high], within the bounds of `row`, which is of a number or an integer. */
bool draw_read_range(const reader *at, const field *row, camber_value given, draw_range *range);

static inline double draw_number(uint64_t *stream, draw_range range) {
    return real_min(random_between(stream, range.low, range.high), range.high);
}

static inline double draw_integer(uint64_t *stream, draw_range range) {
    return real_min(floor(random_between(stream, range.low, range.high + 1)), range.high);
}

/* Closes the map that `command` holds, adds it to the frame, and empties the buffer. */
bool draw_add_command(camber_frame *frame, camber_buffer *command, size_t map, camber_error *error);

#endif
