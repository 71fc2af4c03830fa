#include "server/fleet/sidecar.h"

#include "proto/text/json.h"

#include <errno.h>
#include <llhttp.h>
#include <netinet/in.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

enum { SIDECAR_MESSAGE_BYTES = 64 << 10 };

/* Sends `text`, and puts the start of the reply in its place. Fails with errno set. */
static bool sidecar_exchange(int peer, uint16_t port, char text[SIDECAR_MESSAGE_BYTES]) {
    const struct timeval patience = {.tv_sec = SIDECAR_PATIENCE_SECONDS};
    const struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    if (setsockopt(peer, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) != 0 ||
        setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) != 0 ||
        connect(peer, (const struct sockaddr *)&address, sizeof address) != 0 ||
        send(peer, text, strlen(text), MSG_NOSIGNAL) < 0)
        return false;
    ssize_t size = recv(peer, text, SIDECAR_MESSAGE_BYTES - 1, MSG_WAITALL);
    if (size >= 0)
        text[size] = '\0';
    return size >= 0;
}

static int sidecar_on_body(llhttp_t *parser, const char *bytes, size_t size) {
    camber_buffer_append(parser->data, bytes, size);
    return HPE_OK;
}

static bool sidecar_read_reply(const char *text, camber_buffer *reply, camber_error *error) {
    static const llhttp_settings_t settings = {.on_body = sidecar_on_body};
    char bytes[SIDECAR_MESSAGE_BYTES] = "";
    camber_buffer body = {.data = (uint8_t *)bytes, .capacity = sizeof bytes - 1, .fixed = true};
    llhttp_t parser;
    llhttp_init(&parser, HTTP_RESPONSE, &settings);
    parser.data = &body;
    if (llhttp_execute(&parser, text, strlen(text)) != HPE_OK || llhttp_finish(&parser) != HPE_OK ||
        !parser.status_code)
        return error_set(error, CAMBER_ENVIRONMENT, "the reply is not HTTP");
    if (parser.status_code != 200)
        return error_set(error, CAMBER_ENVIRONMENT, "status %d: %.160s", parser.status_code, bytes);
    return !reply || json_read(bytes, body.size, reply, error);
}

bool sidecar_call(uint16_t port, const char *call, const char *json, camber_buffer *reply,
                  camber_error *error) {
    /* With HTTP/1.0 the reply ends when the connection does. */
    char text[SIDECAR_MESSAGE_BYTES];
    snprintf(text, sizeof text,
             "%s HTTP/1.0\r\nHost: localhost:%u\r\nContent-Type: application/json\r\n"
             "Content-Length: %zu\r\n\r\n%s",
             call, port, strlen(json), json);
    int peer = socket(AF_INET, SOCK_STREAM, 0);
    bool answered = peer >= 0 && sidecar_exchange(peer, port, text);
    int failure = errno == EAGAIN || errno == EINPROGRESS ? ETIMEDOUT : errno;
    if (peer >= 0)
        close(peer);
    if (!answered)
        return error_set(error, CAMBER_ENVIRONMENT, "%s: %s", call, strerror(failure));
    return sidecar_read_reply(text, reply, error) || error_prefix(error, "%s", call);
}
