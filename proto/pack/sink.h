/* One set of calls that writes either a value or msgpack, so that a shape is described once and
 * still reaches the wire without a second pass. All of it is inline, which turns the length of a
 * literal key into a constant. Check `out->failed` at the end. */
#ifndef PROTO_PACK_SINK_H
#define PROTO_PACK_SINK_H

#include "proto/pack/pack.h"

#include <assert.h>

/* An open list or map. The root is (sink){.out, .packed}. Keys are NULL outside a map. */
typedef struct sink {
    camber_buffer *out;
    bool packed; /* as msgpack */
    size_t mark;
    uint32_t count;
} sink;

enum {
    SINK_FIXSTR = 0xa0,
    SINK_NIL = 0xc0,
    SINK_FALSE = 0xc2,
    SINK_TRUE = 0xc3,
    SINK_BIN32 = 0xc6,
    SINK_FLOAT64 = 0xcb,
    SINK_ARRAY32 = 0xdd,
    SINK_MAP32 = 0xdf
};

#define SINK_INLINE static inline __attribute__((always_inline))

SINK_INLINE void sink_store_big_endian(uint8_t *at, uint64_t value, size_t width) {
#pragma GCC unroll 8
    for (size_t i = 0; i < width; i++)
        at[i] = (uint8_t)(value >> 8 * (width - 1 - i));
}

/* Packs a key of under 32 bytes, and returns room for `size` more, or NULL. */
SINK_INLINE uint8_t *sink_pack_key(sink *to, const char *key, size_t size) {
    size_t length = key ? strlen(key) : 0, head = key ? 1 + length : 0;
    assert(length < 32);
    to->count++;
    uint8_t *at = camber_buffer_extend(to->out, head + size);
    if (at && key) {
        at[0] = (uint8_t)(SINK_FIXSTR | length);
        memcpy(at + 1, key, length);
    }
    return at ? at + head : NULL;
}

SINK_INLINE void sink_pack_tagged(sink *to, const char *key, uint8_t tag, uint64_t payload,
                                  size_t width) {
    uint8_t *at = sink_pack_key(to, key, 1 + width);
    if (at) {
        at[0] = tag;
        sink_store_big_endian(at + 1, payload, width);
    }
}

/* Packs the key, and leaves the value to msgpack-c. */
SINK_INLINE msgpack_packer sink_packer(sink *to, const char *key) {
    sink_pack_key(to, key, 0);
    return pack_into(to->out);
}

SINK_INLINE void sink_measurement(sink *to, const char *key, double number) {
    if (to->packed)
        sink_pack_tagged(to, key, SINK_FLOAT64, real_bits(number), 8);
    else
        camber_put_number(to->out, key, number);
}

SINK_INLINE void sink_count(sink *to, const char *key, double count) {
    if (to->packed) {
        msgpack_packer packer = sink_packer(to, key);
        pack_number(&packer, count);
    } else {
        camber_put_number(to->out, key, count);
    }
}

SINK_INLINE void sink_text(sink *to, const char *key, const char *text) {
    if (to->packed) {
        msgpack_packer packer = sink_packer(to, key);
        pack_text(&packer, text);
    } else {
        camber_put_text(to->out, key, text);
    }
}

SINK_INLINE void sink_bytes(sink *to, const char *key, const void *bytes, size_t size) {
    if (to->packed) {
        sink_pack_tagged(to, key, SINK_BIN32, size, 4);
        camber_buffer_append(to->out, bytes, size);
    } else {
        camber_put_bytes(to->out, key, bytes, size);
    }
}

SINK_INLINE void sink_bool(sink *to, const char *key, bool value) {
    if (to->packed)
        sink_pack_tagged(to, key, value ? SINK_TRUE : SINK_FALSE, 0, 0);
    else
        camber_put_bool(to->out, key, value);
}

SINK_INLINE void sink_null(sink *to, const char *key) {
    if (to->packed)
        sink_pack_tagged(to, key, SINK_NIL, 0, 0);
    else
        camber_put_null(to->out, key);
}

/* Here alone the key may have any length. */
static inline void sink_value(sink *to, const char *key, camber_value value) {
    if (to->packed) {
        msgpack_packer packer = sink_packer(to, NULL);
        if (key)
            pack_text(&packer, key);
        pack_write_under(key ? key : "", value, to->out);
    } else {
        camber_put(to->out, key, value);
    }
}

/* For a user's own value, whose keys, and `key` too, say nothing of how its numbers are packed. */
static inline void sink_data(sink *to, const char *key, camber_value value) {
    if (to->packed) {
        msgpack_packer packer = sink_packer(to, NULL);
        pack_text(&packer, key);
        pack_write_under("data", value, to->out);
    } else {
        camber_put(to->out, key, value);
    }
}

/* In msgpack each takes its widest header, which sink_close fills in. */
SINK_INLINE sink sink_open_list(sink *to, const char *key) {
    if (!to->packed)
        return (sink){.out = to->out, .mark = camber_open_list(to->out, key)};
    sink_pack_tagged(to, key, SINK_ARRAY32, 0, 4);
    return (sink){.out = to->out, .packed = true, .mark = to->out->size};
}

SINK_INLINE sink sink_open_map(sink *to, const char *key) {
    if (!to->packed)
        return (sink){.out = to->out, .mark = camber_open_map(to->out, key)};
    sink_pack_tagged(to, key, SINK_MAP32, 0, 4);
    return (sink){.out = to->out, .packed = true, .mark = to->out->size};
}

static inline void sink_close(const sink *open) {
    if (!open->packed)
        camber_close(open->out, open->mark);
    else if (!open->out->failed)
        sink_store_big_endian(open->out->data + open->mark - 4, open->count, 4);
}

#endif
