#include "tools/client/link.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "core/data/error.h"

static bool client_link_watch(const client_link *link, int socket) {
    return epoll_ctl(link->watch, EPOLL_CTL_ADD, socket,
                     &(struct epoll_event){.events = EPOLLIN}) == 0;
}

static bool client_link_look_up(client_link *link, const char *address, const char *ca_file,
                                camber_error *error) {
    client_lookup *begun = lookup_begin(address, ca_file, error);
    if (!begun)
        return false;
    lookup_free(link->lookup);
    link->lookup = begun;
    link->lookup_failed = false;
    int bell = lookup_descriptor(begun);
    return (link->watch >= 0 && (bell < 0 || client_link_watch(link, bell))) ||
           error_set(error, CAMBER_ENVIRONMENT, "the process may open no more files");
}

bool client_link_open(client_link *link, const char *address, const char *ca_file,
                      camber_error *error) {
    *link =
        (client_link){.socket = -1, .datagram_socket = -1, .watch = epoll_create1(EPOLL_CLOEXEC)};
    snprintf(link->address, sizeof link->address, "%s", address);
    return client_link_look_up(link, address, ca_file, error);
}

static void client_link_close(int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

void client_link_drop(client_link *link) {
    client_link_close(&link->socket);
    client_link_close(&link->datagram_socket);
    tls_close(link->tls);
    link->tls = NULL;
    camber_buffer_free(&link->sealed);
    link->connected = link->awaits_lookup = link->has_more = false;
}

void client_link_free(client_link *link) {
    client_link_drop(link);
    client_link_close(&link->watch);
    lookup_free(link->lookup);
}

static bool client_link_fail(const client_link *link, const char *what, int cause,
                             camber_error *error) {
    char text[128] = "";
    strerror_r(cause, text, sizeof text);
    return error_set(error, CAMBER_ENVIRONMENT, "%s %s: %s", what, link->address, text);
}

/* `cause` is why the last try failed. */
static bool client_link_try_next(client_link *link, int cause, camber_error *error) {
    for (client_link_drop(link); link->untried; client_link_drop(link)) {
        const struct addrinfo *next = link->untried;
        link->untried = next->ai_next;
        link->socket = socket(next->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
        const int on = 1;
        if (link->socket >= 0 && client_link_watch(link, link->socket) &&
            setsockopt(link->socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
            (connect(link->socket, next->ai_addr, next->ai_addrlen) == 0 || errno == EINPROGRESS))
            return true;
        cause = errno;
    }
    return client_link_fail(link, "cannot connect to", cause, error);
}

bool client_link_connect(client_link *link, camber_error *error) {
    client_link_drop(link);
    if (link->lookup_failed &&
        !client_link_look_up(link, link->address, lookup_ca_file(link->lookup), error))
        return false;
    if ((link->awaits_lookup = !lookup_is_done(link->lookup)))
        return true;
    if (lookup_descriptor(link->lookup) >= 0)
        epoll_ctl(link->watch, EPOLL_CTL_DEL, lookup_descriptor(link->lookup), NULL);
    link->place = lookup_result(link->lookup, error);
    if ((link->lookup_failed = !link->place))
        return false;
    link->untried = link->place->addresses;
    return client_link_try_next(link, 0, error);
}

static bool client_link_go_on_connecting(client_link *link, camber_error *error) {
    if (link->awaits_lookup)
        return client_link_connect(link, error);
    if (poll(&(struct pollfd){.fd = link->socket, .events = POLLOUT}, 1, 0) <= 0)
        return true;
    int cause = 0;
    if (getsockopt(link->socket, SOL_SOCKET, SO_ERROR, &cause, &(socklen_t){sizeof cause}) != 0)
        cause = errno;
    if (cause)
        return client_link_try_next(link, cause, error);
    if (link->place->trust && !(link->tls = tls_open(link->place->trust, link->place->host)))
        return error_no_memory(error);
    return link->connected = true;
}

/* ---- Bytes ---- */

static bool client_link_can_go_on(const client_link *link, camber_error *error) {
    return errno == EAGAIN || errno == EINTR ||
           client_link_fail(link, "lost the connection to", errno, error);
}

bool client_link_send(client_link *link, camber_buffer *out, camber_error *error) {
    if (!link->connected && !client_link_go_on_connecting(link, error))
        return false;
    if (link->tls && link->sealed.size == 0)
        tls_write(link->tls, out, &link->sealed);
    if (link->tls)
        out = &link->sealed;
    if (!link->connected || out->size == 0)
        return true;
    ssize_t sent = send(link->socket, out->data, out->size, MSG_NOSIGNAL);
    if (sent < 0)
        return client_link_can_go_on(link, error);
    link->bytes_sent += (size_t)sent;
    out->size -= (size_t)sent;
    memmove(out->data, out->data + sent, out->size);
    return true;
}

bool client_link_waits_to_send(const client_link *link, const camber_buffer *out) {
    return link->sealed.size || (out->size && !(link->tls && tls_is_shaking_hands(link->tls)));
}

static bool client_link_read(client_link *link, uint8_t *bytes, size_t capacity, size_t *size,
                             camber_error *error) {
    ssize_t got = recv(link->socket, bytes, capacity, 0);
    if (got < 0)
        return client_link_can_go_on(link, error);
    if (got == 0)
        return error_set(error, CAMBER_ENVIRONMENT, "lost the connection to %s", link->address);
    *size = (size_t)got;
    link->bytes_received += *size;
    return true;
}

/* Reads the socket at most once, since records that hold nothing could come without end. */
static bool client_link_read_tls(client_link *link, uint8_t *bytes, size_t capacity, size_t *size,
                                 camber_error *error) {
    size_t sealed = 0;
    bool sound = tls_read(link->tls, bytes, capacity, size, error);
    if (sound && *size == 0) {
        if (!client_link_read(link, bytes, capacity, &sealed, error))
            return false;
        if (link->sealed.failed || (sealed && !tls_feed(link->tls, bytes, sealed)))
            return error_no_memory(error);
        sound = !sealed || tls_read(link->tls, bytes, capacity, size, error);
    }
    link->has_more = sealed || *size;
    return sound || error_prefix(error, "%s", link->address);
}

bool client_link_receive(client_link *link, uint8_t *bytes, size_t capacity, size_t *size,
                         camber_error *error) {
    *size = 0;
    link->has_more = false;
    if (link->tls)
        return client_link_read_tls(link, bytes, capacity, size, error);
    bool sound = !link->connected || client_link_read(link, bytes, capacity, size, error);
    link->has_more = *size == capacity;
    return sound;
}

/* ---- Datagrams ---- */

static in_port_t *client_link_port_of(struct sockaddr_storage *address) {
    return address->ss_family == AF_INET6 ? &((struct sockaddr_in6 *)address)->sin6_port
                                          : &((struct sockaddr_in *)address)->sin_port;
}

static bool client_link_find_aim(client_link *link, const char *host, uint16_t port) {
    struct addrinfo hints = {.ai_socktype = SOCK_DGRAM, .ai_flags = AI_NUMERICHOST}, *found = NULL;
    link->aim_size = sizeof link->aim;
    if (getpeername(link->socket, (struct sockaddr *)&link->aim, &link->aim_size) != 0 ||
        (host[0] && getaddrinfo(host, NULL, &hints, &found) != 0))
        return false;
    in_port_t number = port ? htons(port) : *client_link_port_of(&link->aim);
    if (found) {
        link->aim_size = found->ai_addrlen;
        memcpy(&link->aim, found->ai_addr, link->aim_size);
        freeaddrinfo(found);
    }
    *client_link_port_of(&link->aim) = number;
    return true;
}

/* The socket is not connected, so that it goes on from whatever address the machine has next. */
void client_link_aim(client_link *link, const char *host, uint16_t port) {
    client_link_close(&link->datagram_socket);
    if (!client_link_find_aim(link, host, port))
        return;
    link->datagram_socket =
        socket(link->aim.ss_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (link->datagram_socket >= 0 && !client_link_watch(link, link->datagram_socket))
        client_link_close(&link->datagram_socket);
}

void client_link_send_datagram(client_link *link, const uint8_t *bytes, size_t size) {
    if (link->datagram_socket >= 0 && sendto(link->datagram_socket, bytes, size, 0,
                                             (struct sockaddr *)&link->aim, link->aim_size) > 0)
        link->bytes_sent += size;
}

size_t client_link_receive_datagram(client_link *link, uint8_t *bytes, size_t capacity) {
    ssize_t got = link->datagram_socket < 0 ? 0 : recv(link->datagram_socket, bytes, capacity, 0);
    size_t size = got > 0 ? (size_t)got : 0;
    link->bytes_received += size;
    return size;
}
