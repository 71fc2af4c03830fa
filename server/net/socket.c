#define _DEFAULT_SOURCE /* struct tcp_info */
#include "server/net/socket.h"

#include <limits.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <time.h>

#define SOCKET_SECOND_NS INT64_C(1000000000)

enum { SOCKET_SHALLOW_BYTES = 2048, SOCKET_PROBE_SECONDS = 10 };

static void socket_set(int socket, int level, int name, int value) {
    setsockopt(socket, level, name, &value, sizeof value);
}

void socket_prepare(int socket) {
    socket_set(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    socket_set(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
    socket_set(socket, SOL_SOCKET, SO_TIMESTAMPNS, 1);
#ifdef TCP_KEEPIDLE
    socket_set(socket, IPPROTO_TCP, TCP_KEEPIDLE, SOCKET_PROBE_SECONDS);
    socket_set(socket, IPPROTO_TCP, TCP_KEEPINTVL, SOCKET_PROBE_SECONDS);
#endif
}

void socket_set_shallow(int socket, bool shallow) {
#ifdef TCP_NOTSENT_LOWAT
    socket_set(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, shallow ? SOCKET_SHALLOW_BYTES : INT_MAX);
#endif
}

/* The kernel stamps by the wall clock, which may have been set since. */
uint64_t socket_age_ns(struct timespec then, struct timespec now) {
    int64_t age_ns = (now.tv_sec - then.tv_sec) * SOCKET_SECOND_NS + now.tv_nsec - then.tv_nsec;
    return age_ns > 0 && age_ns < SOCKET_SECOND_NS ? (uint64_t)age_ns : 0;
}

ssize_t socket_read(int socket, void *bytes, size_t capacity, uint64_t *age_ns) {
    struct timespec stamp, now;
    _Alignas(struct cmsghdr) char notes[CMSG_SPACE(sizeof stamp)];
    struct msghdr message = {.msg_iov = &(struct iovec){bytes, capacity},
                             .msg_iovlen = 1,
                             .msg_control = notes,
                             .msg_controllen = sizeof notes};
    ssize_t got = recvmsg(socket, &message, 0);
    const struct cmsghdr *note = got > 0 ? CMSG_FIRSTHDR(&message) : NULL;
    *age_ns = 0;
    if (note && note->cmsg_level == SOL_SOCKET && note->cmsg_type == SCM_TIMESTAMPNS) {
        memcpy(&stamp, CMSG_DATA(note), sizeof stamp);
        clock_gettime(CLOCK_REALTIME, &now);
        *age_ns = socket_age_ns(stamp, now);
    }
    return got;
}

bool socket_is_loopback(const struct sockaddr *address) {
    if (address->sa_family == AF_INET)
        return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == 127;
    if (address->sa_family != AF_INET6)
        return false;
    const struct in6_addr *host = &((const struct sockaddr_in6 *)address)->sin6_addr;
    return IN6_IS_ADDR_LOOPBACK(host) || (IN6_IS_ADDR_V4MAPPED(host) && host->s6_addr[12] == 127);
}

socket_route socket_route_of(int socket) {
    struct sockaddr_storage peer = {0};
    getpeername(socket, (struct sockaddr *)&peer, &(socklen_t){sizeof peer});
    socket_route route = {.local = socket_is_loopback((struct sockaddr *)&peer)};
#ifdef __linux__
    struct tcp_info info;
    socklen_t size = sizeof info;
    if (getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size) == 0) {
        uint32_t ack_ms = info.tcpi_last_ack_recv, data_ms = info.tcpi_last_data_recv;
        uint32_t heard_ms = ack_ms < data_ms ? ack_ms : data_ms;
        route.round_trip_ms = info.tcpi_rtt / 1000.0;
        route.silent_ms = info.tcpi_retransmits ? heard_ms : 0;
    }
#endif
    return route;
}
