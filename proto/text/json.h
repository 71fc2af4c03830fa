/* JSON text to and from values. Any thread may call these.
 *
 * jansson parses, but takes no comments and has no bound on memory. json-c takes comments, but lets
 * a duplicate key pass. So a small scan comes first, and also gives an error its path. */
#ifndef PROTO_TEXT_JSON_H
#define PROTO_TEXT_JSON_H

#include "core/camber.h"

enum {
    JSON_MAX_BYTES = 16 << 20,
    JSON_MAX_ITEMS = 2 << 20 /* values in one text, which bounds the memory that parsing takes */
};

/* Appends the one value that `bytes` holds to `out`; in an empty buffer, camber_value_in gives it.
 * A byte order mark, UTF-16, CRLF, comments and trailing commas change nothing. An error starts
 * with "line 3, column 14: ", and for a duplicate key goes on with its path. On failure `out` holds
 * what it held. */
bool json_read(const void *bytes, size_t size, camber_buffer *out, camber_error *error);

/* The parts of json_read, for a file of many values. `text` comes from encoding_decode. The first
 * turns comments and trailing commas into spaces, so all else keeps its line and column. The second
 * reads strict JSON that begins on line `line` of its file. */
bool json_blank_extras(char *text, size_t size, camber_error *error);
bool json_read_strict(const char *text, size_t size, size_t line, camber_buffer *out,
                      camber_error *error);

/* Append text with no newline or NUL after it; check `out->failed`. Numbers take their shortest
 * exact form, and are null unless finite. Bytes become hexadecimal text. */
void json_write(camber_value value, camber_buffer *out);
void json_write_indented(camber_value value, camber_buffer *out);

#endif
