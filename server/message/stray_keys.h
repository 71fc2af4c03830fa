/* Keys that a request has and does not take.
 *
 * The protocol lets a client send keys that the server does not know, so those pass, and the reply
 * names them. But a room that is made with a setting lost is no use to whoever asked for it, so a
 * setting that is misspelt or in the wrong place is refused. */
#ifndef SERVER_MESSAGE_STRAY_KEYS_H
#define SERVER_MESSAGE_STRAY_KEYS_H

#include "core/camber.h"
#include "server/report/refusal.h"

/* Writes a list of those that pass into `ignored`, or nothing if there are none. It writes no more
 * than the buffer's capacity, which is fixed. */
bool stray_keys_check(camber_value message, camber_buffer *ignored, refusal *why);

/* For the same request over HTTP, which refuses them all. */
bool stray_keys_refuse(const char *type, camber_value body, refusal *why);

#endif
