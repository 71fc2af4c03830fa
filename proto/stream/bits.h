/* Strings of bits, highest first, and the Exp-Golomb code, which spends one bit on a zero. */
#ifndef PROTO_STREAM_BITS_H
#define PROTO_STREAM_BITS_H

#include "core/data/bytes.h"

/* Numbers are below 2^BITS_MAX_WIDTH - 1, so that a double holds each of them. */
enum { BITS_MAX_WIDTH = 53 };

/* Start from {.out = buffer}, and end with bits_finish. */
typedef struct bits_writer {
    camber_buffer *out;
    uint64_t held;
    unsigned count;
} bits_writer;

/* Moves the whole bytes that it holds to `out`. */
void bits_flush(bits_writer *writer);

/* `value` must fit in `width`, which is at most BITS_MAX_WIDTH. */
static inline void bits_put(bits_writer *writer, uint64_t value, unsigned width) {
    if (writer->count + width > 64)
        bits_flush(writer);
    writer->held = writer->held << width | value;
    writer->count += width;
}

static inline void bits_put_unsigned(bits_writer *writer, uint64_t value) {
    unsigned zeros = 63 - (unsigned)__builtin_clzll(value + 1), width = 2 * zeros + 1;
    if (width > BITS_MAX_WIDTH) {
        bits_put(writer, 0, zeros);
        width -= zeros;
    }
    bits_put(writer, value + 1, width);
}

static inline void bits_put_signed(bits_writer *writer, int64_t value) {
    bits_put_unsigned(writer, bytes_zigzag(value));
}

/* How many it has put, counting all that `out` held. */
static inline size_t bits_count(const bits_writer *writer) {
    return 8 * writer->out->size + writer->count;
}

/* Puts `count` of the bits of `from`, starting at its `first`. */
void bits_copy(bits_writer *writer, const camber_buffer *from, size_t first, size_t count);

/* Fills the last byte with zeros. */
void bits_finish(bits_writer *writer);

/* Start from {.in = {bytes, size}}. Bits that run out, or a number that is too wide, set
 * `in.failed`, and everything reads as 0 from then on. */
typedef struct bits_reader {
    bytes_reader in;
    uint64_t held; /* `count` bits at the top, and zeros below them */
    unsigned count;
} bits_reader;

/* Tops up what it holds, and returns whether that is then `width` bits. If not, it has failed. */
bool bits_fill(bits_reader *reader, unsigned width);

/* Whether only the zeros that fill the last byte are left. */
static inline bool bits_are_spent(const bits_reader *reader) {
    return !reader->in.left && reader->count < 8 && !reader->held;
}

/* `width` is at most BITS_MAX_WIDTH, or less than 64 and all held. */
static inline uint64_t bits_get(bits_reader *reader, unsigned width) {
    if ((reader->count < width || reader->in.failed) && !bits_fill(reader, width))
        return 0;
    uint64_t value = reader->held >> 1 >> (63 - width);
    reader->held <<= width;
    reader->count -= width;
    return value;
}

/* For a number whose bits are not all held. */
uint64_t bits_get_unsigned_slowly(bits_reader *reader);

static inline uint64_t bits_get_unsigned(bits_reader *reader) {
    unsigned width = 2 * (unsigned)__builtin_clzll(reader->held | 1) + 1;
    if (width > reader->count || reader->in.failed)
        return bits_get_unsigned_slowly(reader);
    return bits_get(reader, width) - 1;
}

static inline int64_t bits_get_signed(bits_reader *reader) {
    return bytes_unzigzag(bits_get_unsigned(reader));
}

#endif
