/* The server's side of RFC 6455, with no I/O. It turns frames into the same stream of msgpack
 * values that a TCP client sends, so one path serves both. */
#ifndef SERVER_NET_WEBSOCKET_H
#define SERVER_NET_WEBSOCKET_H

#include "server/report/refusal.h"

typedef struct websocket websocket;

enum { WEBSOCKET_ACCEPT_SIZE = 29 };

/* The Sec-WebSocket-Accept for a Sec-WebSocket-Key. Returns false if the key is malformed. */
bool websocket_accept(const char *key, char accept[WEBSOCKET_ACCEPT_SIZE]);

/* It appends what clients send to `messages`, and the frames that it owes them to `out`. Returns
 * NULL when memory runs out. */
websocket *websocket_create(camber_buffer *messages, camber_buffer *out);
void websocket_destroy(websocket *self); /* takes NULL */

/* Takes all the bytes. Returns how many frames among them ended no message, such as pings. */
uint32_t websocket_decode(websocket *self, const uint8_t *bytes, size_t size, size_t max_message);

/* How many bytes at the end of `messages` belong to one that is not yet whole. */
size_t websocket_unfinished(const websocket *self);

/* Whether nothing more will be decoded. `fault` is then why, or NULL if the client chose to. */
bool websocket_ended(const websocket *self, const refusal **fault);

/* Writes a ping. The second says whether the client has answered one since. */
void websocket_ping(websocket *self);
bool websocket_ponged(const websocket *self);

/* Puts the head of a binary frame of `size` bytes before what `out` holds from `start` on. Returns
 * how long that head is. */
size_t websocket_frame(camber_buffer *out, size_t start, size_t size);

/* Writes the closing frame. */
void websocket_close(websocket *self);

#endif
