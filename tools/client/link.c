#include "tools/client/link.h"

#include <stdio.h>
#include <string.h>

#include "core/data/error.h"
#include "core/math/real.h"

#define LONGEST_WAIT_S 30000.0
#define VERDICT_WAIT_S 0.005

static bool client_link_lack_files(camber_error *error) {
    return error_set(error, CAMBER_ENVIRONMENT, "the process may open no more files");
}

static bool client_link_look_up(client_link *link, const char *address, const char *ca_file,
                                camber_error *error) {
    client_lookup *begun = lookup_begin(address, ca_file, error);
    if (!begun)
        return false;
    lookup_free(link->lookup);
    link->lookup = begun;
    link->lookup_failed = false;
    system_socket bell = lookup_bell(begun);
    return bell == SYSTEM_NO_SOCKET || system_watch(link->watch, bell) ||
           client_link_lack_files(error);
}

bool client_link_open(client_link *link, const char *address, const char *ca_file,
                      camber_error *error) {
    *link = (client_link){.socket = SYSTEM_NO_SOCKET, .datagram_socket = SYSTEM_NO_SOCKET};
    snprintf(link->address, sizeof link->address, "%s", address);
    system_start_network();
    return system_open_watch(&link->watch) ? client_link_look_up(link, address, ca_file, error)
                                           : client_link_lack_files(error);
}

static void client_link_drop(client_link *link) {
    system_close_socket(&link->socket);
    system_close_socket(&link->datagram_socket);
    tls_close(link->tls);
    link->tls = NULL;
    camber_buffer_free(&link->sealed);
    link->connected = link->awaits_lookup = link->has_more = false;
}

void client_link_free(client_link *link) {
    client_link_drop(link);
    system_close_watch(link->watch);
    lookup_free(link->lookup);
}

static bool client_link_fail(const client_link *link, const char *what, int cause,
                             camber_error *error) {
    return error_set(error, CAMBER_ENVIRONMENT, "%s %s: %s", what, link->address,
                     system_describe(cause).text);
}

/* `cause` is why the last try failed. */
static bool client_link_try_next(client_link *link, int cause, camber_error *error) {
    for (client_link_drop(link); link->untried; client_link_drop(link)) {
        const struct addrinfo *next = link->untried;
        link->untried = next->ai_next;
        link->socket = system_open_socket(next->ai_family, SOCK_STREAM);
        if (link->socket != SYSTEM_NO_SOCKET && system_watch(link->watch, link->socket) &&
            system_connect(link->socket, next))
            return true;
        cause = system_cause();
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
    if (lookup_bell(link->lookup) != SYSTEM_NO_SOCKET)
        system_unwatch(link->watch, lookup_bell(link->lookup));
    link->place = lookup_result(link->lookup, error);
    if ((link->lookup_failed = !link->place))
        return false;
    link->untried = link->place->addresses;
    return client_link_try_next(link, 0, error);
}

static bool client_link_go_on_connecting(client_link *link, camber_error *error) {
    if (link->awaits_lookup)
        return client_link_connect(link, error);
    int cause = 0;
    if (!system_connect_is_over(link->socket, &cause))
        return true;
    if (cause)
        return client_link_try_next(link, cause, error);
    if (link->place->trust && !(link->tls = tls_open(link->place->trust, link->place->host)))
        return error_no_memory(error);
    return link->connected = true;
}

/* ---- Bytes ---- */

static bool client_link_can_go_on(const client_link *link, camber_error *error) {
    int cause = system_cause();
    return system_says_try_again(cause) ||
           client_link_fail(link, "lost the connection to", cause, error);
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
    ptrdiff_t sent = system_send(link->socket, out->data, out->size, NULL, 0);
    if (sent < 0)
        return client_link_can_go_on(link, error);
    link->bytes_sent += (size_t)sent;
    out->size -= (size_t)sent;
    memmove(out->data, out->data + sent, out->size);
    return true;
}

void client_link_wait(const client_link *link, const camber_buffer *out, double seconds) {
    bool sends =
        link->sealed.size || (out->size && !(link->tls && tls_is_shaking_hands(link->tls)));
    system_socket first = link->awaits_lookup ? lookup_bell(link->lookup) : link->socket;
    system_interest interest = {.readers = {first, link->datagram_socket},
                                .writer = sends ? link->socket : SYSTEM_NO_SOCKET};
    double longest = link->tls && tls_awaits_verdict(link->tls) ? VERDICT_WAIT_S : LONGEST_WAIT_S;
    if (!link->has_more)
        system_wait(interest, real_clamp(seconds, 0, longest));
}

void client_link_sleep(double seconds) {
    system_interest none = {{SYSTEM_NO_SOCKET, SYSTEM_NO_SOCKET}, SYSTEM_NO_SOCKET};
    system_wait(none, real_clamp(seconds, 0, LONGEST_WAIT_S));
}

static bool client_link_read(client_link *link, uint8_t *bytes, size_t capacity, size_t *size,
                             camber_error *error) {
    ptrdiff_t got = system_receive(link->socket, bytes, capacity);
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

static uint16_t *client_link_port_of(struct sockaddr_storage *address) {
    return address->ss_family == AF_INET6 ? &((struct sockaddr_in6 *)address)->sin6_port
                                          : &((struct sockaddr_in *)address)->sin_port;
}

static bool client_link_find_aim(client_link *link, const char *host, uint16_t port) {
    struct addrinfo hints = {.ai_socktype = SOCK_DGRAM, .ai_flags = AI_NUMERICHOST}, *found = NULL;
    link->aim_size = sizeof link->aim;
    if (getpeername(link->socket, (struct sockaddr *)&link->aim, &link->aim_size) != 0 ||
        (host[0] && getaddrinfo(host, NULL, &hints, &found) != 0))
        return false;
    uint16_t number = port ? htons(port) : *client_link_port_of(&link->aim);
    if (found) {
        link->aim_size = (socklen_t)found->ai_addrlen;
        memcpy(&link->aim, found->ai_addr, found->ai_addrlen);
        freeaddrinfo(found);
    }
    *client_link_port_of(&link->aim) = number;
    return true;
}

/* The socket is not connected, so that it goes on from whatever address the machine has next. */
void client_link_aim(client_link *link, const char *host, uint16_t port) {
    system_close_socket(&link->datagram_socket);
    if (!client_link_find_aim(link, host, port))
        return;
    link->datagram_socket = system_open_socket(link->aim.ss_family, SOCK_DGRAM);
    if (link->datagram_socket != SYSTEM_NO_SOCKET &&
        !system_watch(link->watch, link->datagram_socket))
        system_close_socket(&link->datagram_socket);
}

void client_link_send_datagram(client_link *link, const uint8_t *bytes, size_t size) {
    if (link->datagram_socket != SYSTEM_NO_SOCKET &&
        system_send(link->datagram_socket, bytes, size, &link->aim, link->aim_size) > 0)
        link->bytes_sent += size;
}

size_t client_link_receive_datagram(client_link *link, uint8_t *bytes, size_t capacity) {
    if (link->datagram_socket == SYSTEM_NO_SOCKET)
        return 0;
    ptrdiff_t got = system_receive(link->datagram_socket, bytes, capacity);
    size_t size = got > 0 ? (size_t)got : 0;
    link->bytes_received += size;
    return size;
}
