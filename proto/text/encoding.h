/* Text files as editors and spreadsheets save them, turned into plain UTF-8. */
#ifndef PROTO_TEXT_ENCODING_H
#define PROTO_TEXT_ENCODING_H

#include "core/camber.h"

/* Replaces what `text` holds with the decoded bytes, followed by a NUL that its size leaves out.
 * Drops a byte order mark, converts UTF-16, and turns CRLF and a lone CR into LF. A NUL in the text
 * is an error. Bytes that are not UTF-8 pass, since they may stand in a comment. */
bool encoding_decode(const void *bytes, size_t size, camber_buffer *text, camber_error *error);

#endif
