#include "proto/text/encoding.h"

#include "core/data/error.h"

#include <string.h>

static bool encoding_starts(const uint8_t *bytes, size_t size, const char *mark, size_t length) {
    return size >= length && memcmp(bytes, mark, length) == 0;
}

static void encoding_put_utf8(uint32_t point, camber_buffer *text) {
    static const uint8_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t size = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    uint8_t bytes[4];
    for (size_t i = size - 1; i > 0; i--, point >>= 6)
        bytes[i] = (uint8_t)(0x80 | (point & 0x3f));
    bytes[0] = (uint8_t)(leads[size] | point);
    camber_buffer_append(text, bytes, size);
}

static uint32_t encoding_unit(const uint8_t *at, bool big_endian) {
    return (uint32_t)at[!big_endian] << 8 | at[big_endian];
}

static bool encoding_from_utf16(const uint8_t *bytes, size_t size, camber_buffer *text,
                                camber_error *error) {
    bool big_endian = bytes[0] == 0xfe;
    size_t line = 1;
    if (size % 2)
        return error_set(error, CAMBER_INVALID, "the UTF-16 text ends in mid-character");
    for (size_t at = 2; at < size; at += 2) {
        uint32_t point = encoding_unit(bytes + at, big_endian);
        if ((point & 0xf800) == 0xd800) {
            at += 2;
            uint32_t low = at < size ? encoding_unit(bytes + at, big_endian) : 0;
            if (point >= 0xdc00 || (low & 0xfc00) != 0xdc00)
                return error_set(error, CAMBER_INVALID,
                                 "line %zu: the UTF-16 text has half of a surrogate pair", line);
            point = 0x10000 + ((point & 0x3ff) << 10 | (low & 0x3ff));
        }
        line += point == '\n';
        encoding_put_utf8(point, text);
    }
    return true;
}

static bool encoding_settle_lines(camber_buffer *text, camber_error *error) {
    size_t kept = 0, line = 1;
    for (size_t at = 0; at < text->size; at++) {
        uint8_t byte = text->data[at];
        if (!byte)
            return error_set(error, CAMBER_INVALID,
                             "line %zu: holds a NUL byte, so it is not text; save it as UTF-8",
                             line);
        if (byte == '\r') {
            at += at + 1 < text->size && text->data[at + 1] == '\n';
            byte = '\n';
        }
        line += byte == '\n';
        text->data[kept++] = byte;
    }
    text->size = kept;
    return true;
}

bool encoding_decode(const void *bytes, size_t size, camber_buffer *text, camber_error *error) {
    camber_buffer_clear(text);
    if (encoding_starts(bytes, size, "\xff\xfe", 2) ||
        encoding_starts(bytes, size, "\xfe\xff", 2)) {
        if (!encoding_from_utf16(bytes, size, text, error))
            return false;
    } else if (encoding_starts(bytes, size, "\xef\xbb\xbf", 3)) {
        camber_buffer_append(text, (const uint8_t *)bytes + 3, size - 3);
    } else {
        camber_buffer_append(text, bytes, size);
    }
    if (!encoding_settle_lines(text, error))
        return false;
    camber_buffer_append(text, "", 1);
    if (text->failed)
        return error_no_memory(error);
    text->size--;
    return true;
}
