/* The channels of an input: the one table behind its form in frames, chunks, the wire and scripts.
 *
 * A channel is a whole number. Channels are only ever appended, so the rules have the first so many
 * of them, and pack into the first so many bytes. */
#ifndef CORE_COMMAND_INPUT_H
#define CORE_COMMAND_INPUT_H

#include "core/data/reader.h"

/* What a camber_input has room for. */
enum { INPUT_MAX_CHANNELS = 8, INPUT_MAX_BYTES = 8 };

typedef struct input_channel {
    const char *name;
    uint8_t offset, bytes; /* of its member, which is signed if `min` is below 0 */
    int32_t min, max;      /* people give an axis as a share of `max` */
    uint16_t since;        /* the rules that added it; 0 for the first */
    bool named;            /* it is no axis but a mask, whose bits people give by name */
} input_channel;

extern const input_channel input_channels[];

size_t input_channel_count(uint32_t rules);

/* A value below `min` reads as `min`. */
int32_t input_get(const camber_input *input, const input_channel *channel);
void input_set(camber_input *input, const input_channel *channel, int32_t value);

/* Whether the two pack into the same bytes. */
bool input_same(const camber_input *a, const camber_input *b, uint32_t rules);

/* Where each byte of a packed input lies in a camber_input. A channel's low byte comes first. */
typedef struct input_layout {
    size_t count;
    uint8_t offsets[INPUT_MAX_BYTES];
} input_layout;

input_layout input_layout_under(uint32_t rules);

static inline uint8_t input_byte(const camber_input *input, const input_layout *layout, size_t at) {
    return ((const uint8_t *)input)[layout->offsets[at]];
}

static inline void input_set_byte(camber_input *input, const input_layout *layout, size_t at,
                                  uint8_t byte) {
    ((uint8_t *)input)[layout->offsets[at]] = byte;
}

/* Reads {throttle, brake, steer, buttons} as people give them; what is left out is 0. Keys that are
 * neither channels nor among `others`, which NULL ends, are unknown. A NULL `others` welcomes any.
 */
bool input_read(const reader *at, camber_value map, const char *const *others,
                const camber_world *world, camber_input *input);

/* Writes the same into an open map. */
void input_write(const camber_input *input, const camber_world *world, camber_buffer *out);

#endif
