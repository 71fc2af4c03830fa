#include "tools/cli/bench/light_link.h"

#include "core/data/error.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>
#include <unistd.h>
#include <uv.h>
#include <wslay/wslay.h>

enum { LIGHT_READ_BYTES = 16 << 10 };

static void light_drop_front(camber_buffer *bytes, size_t size) {
    bytes->size -= size;
    if (bytes->size)
        memmove(bytes->data, bytes->data + size, bytes->size);
}

/* ---- WebSocket ---- */

static ssize_t light_supply(wslay_event_context_ptr frames, uint8_t *to, size_t room, int flags,
                            void *link) {
    (void)flags;
    camber_buffer *in = &((light_link *)link)->in;
    size_t size = in->size < room ? in->size : room;
    if (!size) {
        wslay_event_set_error(frames, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    memcpy(to, in->data, size);
    light_drop_front(in, size);
    return (ssize_t)size;
}

static ssize_t light_collect(wslay_event_context_ptr frames, const uint8_t *bytes, size_t size,
                             int flags, void *link) {
    (void)frames, (void)flags;
    camber_buffer_append(&((light_link *)link)->out, bytes, size);
    return (ssize_t)size;
}

/* A mask protects proxies, and there are none on the way. Undoing any costs the server the same. */
static int light_mask(wslay_event_context_ptr frames, uint8_t *mask, size_t size, void *link) {
    (void)frames, (void)link;
    memset(mask, 0x5a, size);
    return 0;
}

static void light_on_frames(wslay_event_context_ptr frames,
                            const struct wslay_event_on_msg_recv_arg *message, void *link) {
    (void)frames;
    if (message->opcode == WSLAY_BINARY_FRAME)
        ((light_link *)link)->hear(link, message->msg, message->msg_length);
}

static bool light_ask_upgrade(light_link *self) {
    static const struct wslay_event_callbacks callbacks = {.recv_callback = light_supply,
                                                           .send_callback = light_collect,
                                                           .genmask_callback = light_mask,
                                                           .on_msg_recv_callback = light_on_frames};
    static const char request[] = "GET /ws HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: Upgrade\r\n"
                                  "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
                                  "Sec-WebSocket-Key: Q2FtYmVyJ3MgYmVuY2guLg==\r\n\r\n";
    camber_buffer_append(&self->out, request, strlen(request));
    self->awaits_upgrade = true;
    return wslay_event_context_client_init(&self->frames, &callbacks, self) == 0;
}

/* A refusal is passed over likewise, and then the connection closes. */
static void light_pass_upgrade(light_link *self) {
    static const char end[] = "\r\n\r\n";
    for (size_t size = strlen(end); self->awaits_upgrade && size <= self->in.size; size++)
        if (memcmp(self->in.data + size - strlen(end), end, strlen(end)) == 0) {
            light_drop_front(&self->in, size);
            self->awaits_upgrade = false;
        }
}

/* ---- Life ---- */

static bool light_socket_open(light_socket *self, int type, uint16_t port) {
    struct sockaddr_in to = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct epoll_event wish = {.events = EPOLLIN, .data.ptr = self};
    self->descriptor = socket(AF_INET, type | SOCK_CLOEXEC, 0);
    return self->descriptor >= 0 &&
           connect(self->descriptor, (struct sockaddr *)&to, sizeof to) == 0 &&
           epoll_ctl(self->link->epoll, EPOLL_CTL_ADD, self->descriptor, &wish) == 0;
}

bool light_link_open(light_link *self, uint16_t port, light_path path, int epoll,
                     camber_error *error) {
    self->epoll = epoll;
    self->stream = self->datagrams = (light_socket){-1, self};
    if (!light_socket_open(&self->stream, SOCK_STREAM, port) ||
        setsockopt(self->stream.descriptor, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) != 0)
        return error_set(error, CAMBER_ENVIRONMENT, "cannot connect: %s", uv_strerror(-errno));
    return path != LIGHT_WEBSOCKET || light_ask_upgrade(self) || error_no_memory(error);
}

void light_link_close(light_link *self) {
    if (self->stream.descriptor >= 0)
        close(self->stream.descriptor);
    if (self->datagrams.descriptor >= 0)
        close(self->datagrams.descriptor);
    wslay_event_context_free(self->frames);
    camber_buffer_free(&self->in);
    camber_buffer_free(&self->out);
    caller_free(&self->caller);
}

void light_link_accept(light_link *self, camber_value offer, double now) {
    if (caller_accept(&self->caller, offer, now, &self->out) && self->datagrams.descriptor < 0)
        self->lost |= !light_socket_open(&self->datagrams, SOCK_DGRAM,
                                         (uint16_t)camber_number(camber_get(offer, "port")));
}

/* ---- Sending ---- */

void light_link_post(light_link *self, const uint8_t *message, size_t size) {
    if (self->frames)
        self->lost |= wslay_event_queue_msg(
            self->frames, &(struct wslay_event_msg){WSLAY_BINARY_FRAME, message, size});
    else if (shortcut_post(&self->caller.shortcut, message, size, &self->out))
        camber_buffer_append(&self->out, message, size);
}

static size_t light_socket_send(light_socket *self, const uint8_t *bytes, size_t size) {
    ssize_t put = size ? send(self->descriptor, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL) : 0;
    size_t sent = put > 0 ? (size_t)put : 0;
    self->link->bytes_up += sent;
    return sent;
}

void light_link_flush(light_link *self, double now) {
    uint8_t datagram[DATAGRAM_BYTES];
    if (self->frames && !self->awaits_upgrade)
        self->lost |= wslay_event_send(self->frames);
    for (size_t size; (size = caller_write(&self->caller, now, datagram, &self->out));)
        light_socket_send(&self->datagrams, datagram, size);
    light_drop_front(&self->out, light_socket_send(&self->stream, self->out.data, self->out.size));
    self->lost |= self->out.failed;
}

/* ---- Receiving ---- */

static void light_hear_datagram(light_link *self, uint8_t *bytes, size_t size, double now) {
    shortcut *way = &self->caller.shortcut;
    shortcut_load load = caller_read(&self->caller, bytes, size, now);
    for (const uint8_t *message; (message = shortcut_peek(way, &load, &size));) {
        shortcut_take_loaded(way);
        self->hear(self, message, size);
    }
}

static void light_hear_unframed(light_link *self) {
    shortcut *way = &self->caller.shortcut;
    size_t at = 0;
    for (size_t size; pack_scan(&self->scanner, self->in.data + at, self->in.size - at, SIZE_MAX,
                                &size, NULL) == PACK_COMPLETE;
         at += size) {
        shortcut_verdict verdict = shortcut_judge(way, self->in.data + at, size);
        self->lost |= verdict == SHORTCUT_BROKEN;
        if (verdict == SHORTCUT_FRESH) {
            shortcut_take(way);
            self->hear(self, self->in.data + at, size);
        }
    }
    light_drop_front(&self->in, at);
}

static void light_hear_stream(light_link *self, const uint8_t *bytes, size_t size) {
    camber_buffer_append(&self->in, bytes, size);
    light_pass_upgrade(self);
    if (self->in.failed)
        self->lost = true;
    else if (!self->frames)
        light_hear_unframed(self);
    else if (!self->awaits_upgrade)
        self->lost |= wslay_event_recv(self->frames);
}

void light_socket_read(light_socket *self, double now) {
    light_link *link = self->link;
    uint8_t bytes[LIGHT_READ_BYTES];
    ssize_t got = recv(self->descriptor, bytes, sizeof bytes, MSG_DONTWAIT);
    if (got <= 0) {
        link->lost |= got == 0 || errno != EAGAIN;
        return;
    }
    link->bytes_down += (size_t)got;
    link->read_at = now;
    if (self == &link->datagrams)
        light_hear_datagram(link, bytes, (size_t)got, now);
    else
        light_hear_stream(link, bytes, (size_t)got);
}
