#include "proto/stream/bits.h"

void bits_flush(bits_writer *writer) {
    unsigned count = writer->count;
    uint64_t held = writer->held;
    for (uint8_t *to = camber_buffer_extend(writer->out, count / 8); to && count >= 8; count -= 8)
        *to++ = (uint8_t)(held >> (count - 8));
    writer->count %= 8;
}

void bits_copy(bits_writer *writer, const camber_buffer *from, size_t first, size_t count) {
    for (unsigned width; count; first += width, count -= width) {
        const uint8_t *at = from->data + first / 8;
        size_t left = from->size - first / 8;
        uint64_t word = __builtin_bswap64(left >= 8 ? bytes_load(at, 8) : bytes_load(at, left));
        width = count < BITS_MAX_WIDTH ? (unsigned)count : BITS_MAX_WIDTH;
        bits_put(writer, word << first % 8 >> (64 - width), width);
    }
}

void bits_finish(bits_writer *writer) {
    bits_put(writer, 0, (8 - writer->count % 8) % 8);
    bits_flush(writer);
}

bool bits_fill(bits_reader *reader, unsigned width) {
    bytes_reader *in = &reader->in;
    for (; reader->count <= 56 && in->left > 0; reader->count += 8, in->left--)
        reader->held |= (uint64_t)*in->at++ << (56 - reader->count);
    in->failed |= reader->count < width;
    return !in->failed;
}

uint64_t bits_get_unsigned_slowly(bits_reader *reader) {
    bits_fill(reader, 1);
    unsigned zeros = (unsigned)__builtin_clzll(reader->held | 1);
    reader->in.failed |= zeros >= BITS_MAX_WIDTH;
    bits_get(reader, zeros);
    uint64_t value = bits_get(reader, zeros + 1);
    return reader->in.failed ? 0 : value - 1;
}
