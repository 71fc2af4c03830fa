#include "server/net/preamble.h"

#include <stdbool.h>
#include <string.h>

enum {
    PROXY_TEXT_MAX_BYTES = 107,
    PROXY_BINARY_HEAD_BYTES = 16 /* of which the last two count those that follow */
};

static const char proxy_text_mark[] = "PROXY ", proxy_binary_mark[] = "\r\n\r\n\0\r\nQUIT\n";

static bool preamble_may_start(const uint8_t *bytes, size_t size, const char *mark, size_t length) {
    return memcmp(bytes, mark, size < length ? size : length) == 0;
}

preamble preamble_scan(const uint8_t *bytes, size_t size, size_t *length) {
    if (preamble_may_start(bytes, size, proxy_text_mark, sizeof proxy_text_mark - 1)) {
        bool whole = size >= PROXY_TEXT_MAX_BYTES;
        const uint8_t *end = memchr(bytes, '\n', whole ? PROXY_TEXT_MAX_BYTES : size);
        if (!end)
            return whole ? PREAMBLE_NONE : PREAMBLE_UNFINISHED;
        *length = (size_t)(end + 1 - bytes);
        return PREAMBLE_PROXY;
    }
    if (preamble_may_start(bytes, size, proxy_binary_mark, sizeof proxy_binary_mark - 1)) {
        if (size < PROXY_BINARY_HEAD_BYTES)
            return PREAMBLE_UNFINISHED;
        const uint8_t *count = bytes + PROXY_BINARY_HEAD_BYTES - 2;
        *length = PROXY_BINARY_HEAD_BYTES + ((size_t)count[0] << 8 | count[1]);
        return size < *length ? PREAMBLE_UNFINISHED : PREAMBLE_PROXY;
    }
    *length = 1;
    return bytes[0] == '\r' || bytes[0] == '\n' ? PREAMBLE_LINE_END : PREAMBLE_NONE;
}
