#include "proto/text/json.h"

#include "core/math/real.h"
#include "proto/text/decimal.h"

static const char hex_digits[] = "0123456789abcdef";

enum { COMPACT = -1 }; /* in place of a depth of indentation */

static void json_put(const char *text, camber_buffer *out) {
    camber_buffer_append(out, text, strlen(text));
}

static void json_put_escape(uint8_t c, camber_buffer *out) {
    static const char plain[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    const char *known = strchr(plain, c);
    if (known)
        json_put((char[]){'\\', letters[known - plain], 0}, out);
    else
        json_put((char[]){'\\', 'u', '0', '0', hex_digits[c >> 4], hex_digits[c & 15], 0}, out);
}

static void json_put_text(const char *text, camber_buffer *out) {
    json_put("\"", out);
    for (const uint8_t *at = (const uint8_t *)text; *at;) {
        const uint8_t *start = at;
        while (*at >= ' ' && *at != '"' && *at != '\\' && *at != 0x7f)
            at++;
        camber_buffer_append(out, start, (size_t)(at - start));
        if (*at)
            json_put_escape(*at++, out);
    }
    json_put("\"", out);
}

static void json_put_bytes(camber_value value, camber_buffer *out) {
    size_t size;
    const uint8_t *bytes = camber_bytes(value, &size);
    json_put("\"", out);
    for (size_t i = 0; i < size; i++)
        json_put((char[]){hex_digits[bytes[i] >> 4], hex_digits[bytes[i] & 15], 0}, out);
    json_put("\"", out);
}

static void json_put_number(double number, camber_buffer *out) {
    char text[DECIMAL_MAX_BYTES];
    if (real_finite(number))
        camber_buffer_append(out, text, decimal_format(number, text));
    else
        json_put("null", out);
}

static void json_put_line(int depth, camber_buffer *out) {
    json_put("\n", out);
    for (int i = 0; i < depth; i++)
        json_put("  ", out);
}

/* Empty maps and lists of plain values, such as vectors, stay on one line. */
static bool json_spans_lines(camber_value list_or_map) {
    CAMBER_EACH (item, list_or_map)
        if (item.key || camber_kind_of(item.value) >= CAMBER_LIST)
            return true;
    return false;
}

static void json_put_value(camber_value value, int depth, camber_buffer *out);

static void json_put_items(camber_value value, int depth, camber_buffer *out) {
    bool map = camber_kind_of(value) == CAMBER_MAP, spaced = depth != COMPACT;
    bool lines = spaced && json_spans_lines(value);
    camber_buffer_append(out, map ? "{" : "[", 1);
    CAMBER_EACH (item, value) {
        if (item.index)
            camber_buffer_append(out, ", ", spaced && !lines ? 2 : 1);
        if (lines)
            json_put_line(depth + 1, out);
        if (map) {
            json_put_text(item.key, out);
            camber_buffer_append(out, ": ", spaced ? 2 : 1);
        }
        json_put_value(item.value, depth + spaced, out);
    }
    if (lines)
        json_put_line(depth, out);
    camber_buffer_append(out, map ? "}" : "]", 1);
}

static void json_put_value(camber_value value, int depth, camber_buffer *out) {
    switch (camber_kind_of(value)) {
    case CAMBER_ABSENT:
    case CAMBER_NULL:
        json_put("null", out);
        break;
    case CAMBER_BOOL:
        json_put(camber_bool(value) ? "true" : "false", out);
        break;
    case CAMBER_NUMBER:
        json_put_number(camber_number(value), out);
        break;
    case CAMBER_TEXT:
        json_put_text(camber_text(value), out);
        break;
    case CAMBER_BYTES:
        json_put_bytes(value, out);
        break;
    case CAMBER_LIST:
    case CAMBER_MAP:
        json_put_items(value, depth, out);
    }
}

void json_write(camber_value value, camber_buffer *out) {
    json_put_value(value, COMPACT, out);
}

void json_write_indented(camber_value value, camber_buffer *out) {
    json_put_value(value, 0, out);
}
