#include "server/net/websocket.h"

#include "proto/pack/pack.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wslay/wslay.h>

enum { WEBSOCKET_KEY_DIGITS = 22 }; /* 16 bytes in base64, less the padding */

static const char websocket_probe[] = "are you there?";

struct websocket {
    wslay_event_context_ptr frames;
    camber_buffer *messages, *out;
    size_t unfinished;
    bool in_control_frame, in_last_frame, ended, ponged;
    uint16_t close_code;
    refusal fault;

    /* For the length of a websocket_decode. */
    const uint8_t *unread;
    size_t unread_size, max_message;
    uint32_t idle_frames;
};

bool websocket_accept(const char *key, char accept[WEBSOCKET_ACCEPT_SIZE]) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char salted[64];
    unsigned char digest[SHA_DIGEST_LENGTH];
    if (strspn(key, digits) != WEBSOCKET_KEY_DIGITS ||
        strcmp(key + WEBSOCKET_KEY_DIGITS, "==") != 0)
        return false;
    snprintf(salted, sizeof salted, "%s258EAFA5-E914-47DA-95CA-C5AB0DC85B11", key);
    return SHA1((const unsigned char *)salted, strlen(salted), digest) &&
           EVP_EncodeBlock((unsigned char *)accept, digest, sizeof digest);
}

/* Ends the stream, for the fault that has just been set. */
static void websocket_fail(websocket *self, refusal_code code, uint16_t close_code) {
    refuse_as(&self->fault, code);
    self->close_code = close_code;
    self->ended = true;
}

static void websocket_fail_protocol(websocket *self) {
    error_set(&self->fault.error, CAMBER_INVALID, "a WebSocket frame breaks RFC 6455");
    websocket_fail(self, REFUSAL_FRAMING, WSLAY_CODE_PROTOCOL_ERROR);
}

static ssize_t websocket_supply(wslay_event_context_ptr frames, uint8_t *to, size_t room, int flags,
                                void *context) {
    (void)flags;
    websocket *self = context;
    size_t size = self->unread_size < room ? self->unread_size : room;
    if (size == 0 || self->ended) {
        wslay_event_set_error(frames, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    memcpy(to, self->unread, size);
    self->unread += size;
    self->unread_size -= size;
    return (ssize_t)size;
}

static ssize_t websocket_collect(wslay_event_context_ptr frames, const uint8_t *bytes, size_t size,
                                 int flags, void *context) {
    (void)frames, (void)flags;
    camber_buffer_append(((websocket *)context)->out, bytes, size);
    return (ssize_t)size;
}

static void websocket_on_frame(wslay_event_context_ptr frames,
                               const struct wslay_event_on_frame_recv_start_arg *frame,
                               void *context) {
    (void)frames;
    websocket *self = context;
    self->in_control_frame = wslay_is_ctrl_frame(frame->opcode);
    self->in_last_frame = frame->fin && !self->in_control_frame;
    self->idle_frames += !self->in_last_frame;
    if (!self->ended && frame->opcode == WSLAY_CONNECTION_CLOSE && frame->payload_length == 1)
        websocket_fail_protocol(self); /* half a status, which wslay lets pass */
    if (self->ended || self->in_control_frame)
        return;
    if (frame->opcode == WSLAY_TEXT_FRAME) {
        error_set(&self->fault.error, CAMBER_INVALID,
                  "a WebSocket message must be binary and hold msgpack, got text");
        websocket_fail(self, REFUSAL_FRAMING, WSLAY_CODE_UNSUPPORTED_DATA);
    } else if (frame->payload_length + self->unfinished > self->max_message) {
        error_set(&self->fault.error, CAMBER_LIMIT, "a message may have %zu bytes, got more",
                  self->max_message);
        websocket_fail(self, REFUSAL_LIMIT, WSLAY_CODE_MESSAGE_TOO_BIG);
    }
}

static void websocket_on_bytes(wslay_event_context_ptr frames,
                               const struct wslay_event_on_frame_recv_chunk_arg *chunk,
                               void *context) {
    (void)frames;
    websocket *self = context;
    if (self->ended || self->in_control_frame)
        return;
    size_t before = self->messages->size;
    camber_buffer_append(self->messages, chunk->data, chunk->data_length);
    self->unfinished += self->messages->size - before;
}

static void websocket_on_frame_end(wslay_event_context_ptr frames, void *context) {
    (void)frames;
    websocket *self = context;
    if (self->ended || !self->in_last_frame)
        return;
    size_t size = self->unfinished, length = 0;
    pack_verdict verdict =
        size ? pack_scan(&(pack_scanner){0}, self->messages->data + self->messages->size - size,
                         size, self->max_message, &length, &self->fault.error)
             : PACK_INCOMPLETE;
    if (verdict == PACK_COMPLETE && length == size) {
        self->unfinished = 0;
    } else if (verdict == PACK_TOO_BIG) {
        websocket_fail(self, REFUSAL_LIMIT, WSLAY_CODE_MESSAGE_TOO_BIG);
    } else {
        error_set(&self->fault.error, CAMBER_INVALID,
                  "a WebSocket message must hold exactly one msgpack value");
        websocket_fail(self, REFUSAL_FRAMING, WSLAY_CODE_INVALID_FRAME_PAYLOAD_DATA);
    }
}

/* Unbuffered, only a control frame comes with its bytes. */
static void websocket_on_message(wslay_event_context_ptr frames,
                                 const struct wslay_event_on_msg_recv_arg *message, void *context) {
    (void)frames;
    websocket *self = context;
    self->ponged |= message->opcode == WSLAY_PONG &&
                    message->msg_length == strlen(websocket_probe) &&
                    memcmp(message->msg, websocket_probe, message->msg_length) == 0;
}

websocket *websocket_create(camber_buffer *messages, camber_buffer *out) {
    static const struct wslay_event_callbacks callbacks = {
        .recv_callback = websocket_supply,
        .send_callback = websocket_collect,
        .on_frame_recv_start_callback = websocket_on_frame,
        .on_frame_recv_chunk_callback = websocket_on_bytes,
        .on_frame_recv_end_callback = websocket_on_frame_end,
        .on_msg_recv_callback = websocket_on_message};
    websocket *self = calloc(1, sizeof *self);
    if (!self || wslay_event_context_server_init(&self->frames, &callbacks, self) != 0) {
        free(self);
        return NULL;
    }
    /* Unbuffered, wslay allocates nothing for a message, and leaves its length for us to bound. */
    wslay_event_config_set_no_buffering(self->frames, 1);
    wslay_event_config_set_max_recv_msg_length(self->frames, INT64_MAX);
    self->messages = messages;
    self->out = out;
    return self;
}

void websocket_destroy(websocket *self) {
    if (self)
        wslay_event_context_free(self->frames);
    free(self);
}

uint32_t websocket_decode(websocket *self, const uint8_t *bytes, size_t size, size_t max_message) {
    self->unread = bytes;
    self->unread_size = size;
    self->max_message = max_message;
    self->idle_frames = 0;
    int failure = wslay_event_recv(self->frames);
    if (self->ended)
        return self->idle_frames;
    if (!failure && wslay_event_want_read(self->frames))
        failure = wslay_event_send(self->frames);
    if (failure == WSLAY_ERR_NOMEM) {
        error_no_memory(&self->fault.error);
        websocket_fail(self, REFUSAL_INTERNAL, WSLAY_CODE_INTERNAL_SERVER_ERROR);
    } else if (wslay_event_get_close_received(self->frames)) {
        self->ended = true;
    } else if (failure || !wslay_event_want_read(self->frames)) {
        websocket_fail_protocol(self);
    }
    return self->idle_frames;
}

size_t websocket_unfinished(const websocket *self) {
    return self->unfinished;
}

bool websocket_ended(const websocket *self, const refusal **fault) {
    *fault = self->fault.code ? &self->fault : NULL;
    return self->ended;
}

void websocket_ping(websocket *self) {
    const uint8_t head[] = {0x80 | WSLAY_PING, sizeof websocket_probe - 1};
    camber_buffer_append(self->out, head, sizeof head);
    camber_buffer_append(self->out, websocket_probe, head[1]);
    self->ponged = false;
}

bool websocket_ponged(const websocket *self) {
    return self->ponged;
}

/* By hand, since wslay would copy each message to the heap. */
size_t websocket_frame(camber_buffer *out, size_t start, size_t size) {
    size_t held = out->size - start;
    size_t length_bytes = size < 126 ? 0 : size <= UINT16_MAX ? 2 : 8;
    if (!camber_buffer_extend(out, 2 + length_bytes))
        return 0;
    uint8_t *frame = out->data + start;
    memmove(frame + 2 + length_bytes, frame, held);
    frame[0] = 0x80 | WSLAY_BINARY_FRAME;
    frame[1] = length_bytes == 0 ? (uint8_t)size : length_bytes == 2 ? 126 : 127;
    for (size_t i = 0; i < length_bytes; i++)
        frame[2 + i] = (uint8_t)((uint64_t)size >> 8 * (length_bytes - 1 - i));
    return 2 + length_bytes;
}

/* wslay has queued the answer to a client's closing frame. For a fault it may have queued a frame
 * with no status, so any other is written here. */
void websocket_close(websocket *self) {
    uint16_t code = self->fault.code ? self->close_code : WSLAY_CODE_NORMAL_CLOSURE;
    const uint8_t frame[] = {0x80 | WSLAY_CONNECTION_CLOSE, 2, (uint8_t)(code >> 8), (uint8_t)code};
    if (!self->fault.code && wslay_event_get_close_received(self->frames))
        wslay_event_send(self->frames);
    else
        camber_buffer_append(self->out, frame, sizeof frame);
}
