#include "proto/text/encoding.h"

#include "core/data/error.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>

static bool encoding_starts(const uint8_t *bytes, size_t size, const char *mark, size_t length) {
    return size >= length && memcmp(bytes, mark, length) == 0;
}

/* iconv takes the byte order from the mark, and drops it. */
static bool encoding_from_utf16(const void *bytes, size_t size, camber_buffer *text,
                                camber_error *error) {
    size_t room = 2 * size, line = 1;
    char *from = (char *)(uintptr_t)bytes, *to = (char *)camber_buffer_extend(text, room);
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return error_set(error, CAMBER_ENVIRONMENT, "cannot convert UTF-16: %s", strerror(errno));
    bool whole = to && iconv(converter, &from, &size, &to, &room) != SIZE_MAX;
    iconv_close(converter);
    if (!to)
        return error_no_memory(error);
    text->size -= room;
    for (size_t at = 0; at < text->size; at++)
        line += text->data[at] == '\n';
    return whole ||
           error_set(error, CAMBER_INVALID, "line %zu: the UTF-16 text has half a character", line);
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
