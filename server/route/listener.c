#include "server/route/listener.h"

#include "server/access/access.h"
#include "server/message/dispatch.h"
#include "server/net/preamble.h"
#include "server/report/log.h"
#include "server/route/router.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LISTENER_BACKLOG = 4096, LISTENER_ACCEPTS_IN_A_TURN = 64, LISTENER_HOST_SIZE = 256 };

/* An HTTP method starts with a capital. In msgpack that is a bare number, which no message is. */
static void listener_hand_over(connection *link, uint8_t first) {
    refusal why;
    if (first >= 'A' && first <= 'Z') {
        router_adopt(link);
        return;
    }
    dispatch_adopt(link);
    if (link->proxied && !access_check_proxy(link->pool->settings, &why))
        connection_dismiss(link, &why);
}

static bool listener_sniff(connection *link) {
    size_t size, length = 0;
    const uint8_t *bytes = connection_unread(link, &size);
    preamble found = preamble_scan(bytes, size, &length);
    if (found == PREAMBLE_UNFINISHED)
        return false;
    link->proxied |= found == PREAMBLE_PROXY;
    if (found == PREAMBLE_NONE)
        listener_hand_over(link, bytes[0]);
    else
        connection_take(link, length);
    return true;
}

/* One that has said nothing is told nothing. It may be a browser's spare connection, which would
 * take the words for the response to its next request. */
static void listener_dismiss(connection *link, const refusal *why) {
    size_t size;
    connection_unread(link, &size);
    if (!size)
        return;
    dispatch_adopt(link);
    connection_dismiss(link, why);
}

static void listener_accept(uv_poll_t *poll, int failure, int events) {
    static const connection_protocol undecided = {listener_sniff, listener_dismiss, NULL};
    (void)failure, (void)events;
    listener *self = OWNER_OF(poll, listener, poll);
    service *host = self->service;
    for (int i = 0; i < LISTENER_ACCEPTS_IN_A_TURN; i++) {
        int peer = accept(self->socket, NULL, NULL);
        if (peer < 0) {
            /* With no descriptor or memory to be had, polling on would only spin. */
            if (errno != EAGAIN && errno != ECONNABORTED && errno != EINTR) {
                uv_poll_stop(poll);
                loop_add_chore(host->front, &self->retry);
            }
            return;
        }
        if (host->pool.count >= host->settings.max_connections + LISTENER_SPARE_CONNECTIONS)
            close(peer);
        else
            connection_open(&host->pool, host->front, peer, &undecided);
    }
}

static void listener_poll(task *retry) {
    task_cancel(retry);
    uv_poll_start(&OWNER_OF(retry, listener, retry)->poll, UV_READABLE, listener_accept);
}

/* Takes HOST:PORT, where HOST may be a name or [IPv6], and is loopback if left out. */
static bool listener_resolve(const char *flag, const char *text, struct addrinfo **found,
                             camber_error *error) {
    const char *colon = strrchr(text, ':'), *port = colon ? colon + 1 : text;
    char host[LISTENER_HOST_SIZE] = "127.0.0.1";
    if (!port[0] || port[strspn(port, "0123456789")] || strtoul(port, NULL, 10) > UINT16_MAX)
        return error_set(error, CAMBER_INVALID,
                         "%s: must be HOST:PORT with a port up to 65535, got \"%s\"", flag, text);
    if (colon > text) {
        int brackets = text[0] == '[' && colon[-1] == ']';
        snprintf(host, sizeof host, "%.*s", (int)(colon - text) - 2 * brackets, text + brackets);
    }
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    int failure = getaddrinfo(host, port, &hints, found);
    return !failure || error_set(error, CAMBER_INVALID, "%s: cannot find \"%s\": %s", flag, host,
                                 gai_strerror(failure));
}

static bool listener_name(listener *self) {
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char host[INET6_ADDRSTRLEN], port[sizeof "65535"];
    if (getsockname(self->socket, (struct sockaddr *)&bound, &size) != 0 ||
        getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return false;
    snprintf(self->address, sizeof self->address, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host,
             port);
    return true;
}

static bool listener_bind(listener *self, const struct addrinfo *address, camber_error *error) {
    const settings *chosen = &self->service->settings;
    if (!socket_is_loopback(address->ai_addr) && !chosen->secret.size && !chosen->open)
        return error_set(error, CAMBER_INVALID,
                         "--listen: %s is beyond this machine's loopback, so it needs "
                         "--secret-file, or --open to let anyone in",
                         chosen->listen);
    self->socket = socket(address->ai_family, SOCK_STREAM, 0);
    if (self->socket >= 0 &&
        setsockopt(self->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(self->socket, address->ai_addr, address->ai_addrlen) == 0 &&
        listen(self->socket, LISTENER_BACKLOG) == 0 && listener_name(self))
        return true;
    error_set(error, CAMBER_ENVIRONMENT, "cannot listen on %s: %s", chosen->listen,
              uv_strerror(uv_translate_sys_error(errno)));
    if (self->socket >= 0)
        close(self->socket);
    return false;
}

/* Of a name's addresses, IPv4 is the one that most clients try. */
static const struct addrinfo *listener_prefer(const struct addrinfo *address) {
    while (address->ai_family != AF_INET && address->ai_next)
        address = address->ai_next;
    return address;
}

/* Clients are given a number, so that no game's frame waits for a name to be looked up. */
static bool listener_advertise(datagram_sockets *udp, const char *text, camber_error *error) {
    struct addrinfo *found = NULL;
    char port[sizeof "65535"] = "";
    if (!listener_resolve("--udp-advertise", text, &found, error) || !found)
        return false;
    const struct addrinfo *address = listener_prefer(found);
    getnameinfo(address->ai_addr, address->ai_addrlen, udp->host, sizeof udp->host, port,
                sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    freeaddrinfo(found);
    if (text[0] == ':' || !strchr(text, ':'))
        udp->host[0] = '\0';
    udp->port = (uint16_t)strtoul(port, NULL, 10);
    return true;
}

static bool listener_udp_is_elsewhere(const listener *self) {
    return self->datagrams.count &&
           self->datagrams.port != strtoul(strrchr(self->address, ':') + 1, NULL, 10);
}

/* Every client can do without datagrams, so a system that refuses them stops no server. */
static void listener_open_datagrams(listener *self) {
    const settings *chosen = &self->service->settings;
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    camber_error trouble;
    getsockname(self->socket, (struct sockaddr *)&bound, &size);
    if (!chosen->no_udp && !datagram_sockets_open(&self->datagrams, (struct sockaddr *)&bound, size,
                                                  chosen->threads, &trouble))
        log_warning("clients will use TCP alone, since UDP cannot be served: %s", trouble.message);
}

/* Asked for any port, the system picks one that is free for TCP, and may not be for UDP. */
static bool listener_bind_both(listener *self, const struct addrinfo *address,
                               camber_error *error) {
    const char *asked = self->service->settings.listen, *colon = strrchr(asked, ':');
    int tries = strtoul(colon ? colon + 1 : asked, NULL, 10) ? 1 : LISTENER_PORT_TRIES;
    for (;;) {
        if (!listener_bind(self, address, error))
            return false;
        listener_open_datagrams(self);
        if (!listener_udp_is_elsewhere(self) || --tries == 0)
            break;
        datagram_sockets_close(&self->datagrams);
        close(self->socket);
    }
    if (listener_udp_is_elsewhere(self))
        log_warning("UDP is on port %u, since another program has that of %s", self->datagrams.port,
                    self->address);
    int failure = uv_poll_init(&self->service->front->uv, &self->poll, self->socket);
    if (failure)
        close(self->socket);
    return !failure || error_set(error, CAMBER_ENVIRONMENT, "cannot listen on %s: %s", asked,
                                 uv_strerror(failure));
}

bool listener_open(listener *self, service *host, camber_error *error) {
    struct addrinfo *found = NULL;
    if (!listener_resolve("--listen", host->settings.listen, &found, error) || !found)
        return false;
    self->service = host;
    bool bound = listener_bind_both(self, listener_prefer(found), error);
    freeaddrinfo(found);
    if (!bound) {
        self->service = NULL;
        return false;
    }
    task_init(&self->retry, listener_poll);
    listener_poll(&self->retry);
    return !host->settings.udp_advertise || host->settings.no_udp ||
           listener_advertise(&self->datagrams, host->settings.udp_advertise, error);
}

void listener_close(listener *self) {
    if (!self->service)
        return;
    self->service = NULL;
    task_cancel(&self->retry);
    uv_close((uv_handle_t *)&self->poll, NULL);
    close(self->socket);
}
