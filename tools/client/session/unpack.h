/* msgpack to a value, for a client. pack_read does this for the server with msgpack-c's library,
 * which has no package for wasm; a client so needs only that library's headers. */
#ifndef TOOLS_CLIENT_SESSION_UNPACK_H
#define TOOLS_CLIENT_SESSION_UNPACK_H

#include "core/camber.h"

/* Appends the message at `bytes`, which pack_scan must have found complete. Refuses text that is
 * not UTF-8 or holds NUL, and keys that are not text. An extension reads as its bytes. `texts` is
 * memory to work in. */
bool unpack_message(const uint8_t *bytes, camber_buffer *texts, camber_buffer *out,
                    camber_error *error);

#endif
