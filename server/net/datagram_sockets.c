#define _GNU_SOURCE /* the options of Linux */
#include "server/net/datagram_sockets.h"

#include "core/data/error.h"
#include "core/math/real.h"
#include "proto/datagram/seal.h"

#include <errno.h>
#include <linux/filter.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

enum { UDP_HEAD_BYTES = 8, DATAGRAM_BUFFER_BYTES = 4 << 20 /* as far as the system allows */ };

static bool set_option(int socket, int level, int name, int value) {
    return setsockopt(socket, level, name, &value, sizeof value) == 0;
}

static bool set_program(int socket, int name, struct sock_filter *code, size_t count) {
    struct sock_fprog program = {(unsigned short)count, code};
    return setsockopt(socket, SOL_SOCKET, name, &program, sizeof program) == 0;
}

static bool datagram_sockets_filter(const datagram_sockets *self, int socket) {
    uint32_t tag = (uint32_t)self->tag[0] << 16 | (uint32_t)self->tag[1] << 8 | self->tag[2];
    struct sock_filter code[] = {BPF_STMT(BPF_LD | BPF_W | BPF_LEN, 0),
                                 BPF_JUMP(BPF_JMP | BPF_JGT, UDP_HEAD_BYTES + DATAGRAM_BYTES, 4, 0),
                                 BPF_STMT(BPF_LD | BPF_W | BPF_ABS, UDP_HEAD_BYTES),
                                 BPF_STMT(BPF_ALU | BPF_AND, 0xffffff),
                                 BPF_JUMP(BPF_JMP | BPF_JEQ, tag, 0, 1),
                                 BPF_STMT(BPF_RET, UINT32_MAX),
                                 BPF_STMT(BPF_RET, 0)};
    return set_program(socket, SO_ATTACH_FILTER, code, COUNT_OF(code));
}

static bool datagram_sockets_steer(int socket) {
    struct sock_filter code[] = {BPF_STMT(BPF_LD | BPF_B | BPF_ABS, 0),
                                 BPF_STMT(BPF_RET | BPF_A, 0)};
    return set_program(socket, SO_ATTACH_REUSEPORT_CBPF, code, COUNT_OF(code));
}

/* The first shares its port only once it is bound, so that it never joins another program's. */
static bool datagram_sockets_add(datagram_sockets *self, struct sockaddr_storage *address,
                                 socklen_t size) {
    bool is_first = self->count == 0, is_v6 = address->ss_family == AF_INET6;
    int made = socket(address->ss_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (made < 0)
        return false;
    self->sockets[self->count++] = made;
    return set_option(made, is_v6 ? IPPROTO_IPV6 : IPPROTO_IP,
                      is_v6 ? IPV6_RECVPKTINFO : IP_PKTINFO, true) &&
           set_option(made, SOL_SOCKET, SO_TIMESTAMPNS, true) &&
           set_option(made, SOL_SOCKET, SO_RCVBUF, DATAGRAM_BUFFER_BYTES) &&
           set_option(made, SOL_SOCKET, SO_SNDBUF, DATAGRAM_BUFFER_BYTES) &&
           datagram_sockets_filter(self, made) &&
           set_option(made, SOL_SOCKET, SO_REUSEPORT, !is_first) &&
           bind(made, (struct sockaddr *)address, size) == 0 &&
           set_option(made, SOL_SOCKET, SO_REUSEPORT, true) &&
           getsockname(made, (struct sockaddr *)address, &size) == 0;
}

static in_port_t *port_of(struct sockaddr_storage *address) {
    return address->ss_family == AF_INET6 ? &((struct sockaddr_in6 *)address)->sin6_port
                                          : &((struct sockaddr_in *)address)->sin_port;
}

bool datagram_sockets_open(datagram_sockets *self, const struct sockaddr *address, socklen_t size,
                           uint32_t count, camber_error *error) {
    struct sockaddr_storage bound;
    memcpy(&bound, address, size);
    *self = (datagram_sockets){0};
    bool open = uv_random(NULL, NULL, self->tag, sizeof self->tag, 0, NULL) == 0 &&
                datagram_sockets_add(self, &bound, size);
    if (!open && errno == EADDRINUSE) {
        datagram_sockets_close(self);
        *port_of(&bound) = 0;
        open = datagram_sockets_add(self, &bound, size);
    }
    while (open && self->count < count)
        open = datagram_sockets_add(self, &bound, size);
    self->port = ntohs(*port_of(&bound));
    if (open && (count == 1 || datagram_sockets_steer(self->sockets[0])))
        return true;
    error_set(error, CAMBER_ENVIRONMENT, "%s", uv_strerror(uv_translate_sys_error(errno)));
    datagram_sockets_close(self);
    return false;
}

void datagram_sockets_close(datagram_sockets *self) {
    while (self->count)
        close(self->sockets[--self->count]);
}
