/* The public calls: a session, tied to a socket and to the clock. */
#include "tools/client/camber_client.h"

#include <poll.h>
#include <stdlib.h>
#include <time.h>

#include "core/data/error.h"
#include "core/math/real.h"
#include "tools/client/link.h"
#include "tools/client/session/session.h"

#define DEFAULT_ADDRESS "127.0.0.1:7400"

/* One poll reads at most this much, so that no server can keep a game from its next frame. */
enum { READ_BYTES = 16 << 10, READS_PER_POLL = 256 };

struct camber_client {
    client_session session;
    client_link link;
};

static double client_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

camber_client *camber_client_connect(const camber_client_options *options, camber_error *error) {
    const camber_client_options defaults = {0};
    options = options ? options : &defaults;
    camber_client *client = calloc(1, sizeof *client);
    if (!client) {
        error_no_memory(error);
        return NULL;
    }
    const char *address = options->address ? options->address : DEFAULT_ADDRESS;
    if (client_link_open(&client->link, address, error) &&
        client_session_open(&client->session, options, error) &&
        camber_client_resume(client, error))
        return client;
    camber_client_close(client);
    return NULL;
}

static bool client_lives(const camber_client *client, camber_error *error) {
    if (client->session.stage != CLIENT_CLOSED)
        return true;
    if (error)
        *error = client->session.failure;
    return false;
}

bool camber_client_resume(camber_client *client, camber_error *error) {
    client_session_join(&client->session, client_now());
    camber_error why;
    if (!client_link_connect(&client->link, &why))
        client_session_fail(&client->session, &why);
    return client_lives(client, error);
}

/* Once connected, a failure to send is left for reading to find, after the server's last words. */
static void client_flush(camber_client *client) {
    client_session *session = &client->session;
    if (session->stage == CLIENT_CLOSED)
        return;
    size_t waiting = session->out.size;
    camber_error why;
    if (!client_link_send(&client->link, &session->out, &why) && !client->link.connected)
        client_session_fail(session, &why);
    session->status.bytes_up += waiting - session->out.size;
}

void camber_client_close(camber_client *client) {
    if (!client)
        return;
    if (client->link.connected)
        camber_client_ask(client, "leave", NULL, NULL, NULL);
    client_link_free(&client->link);
    client_session_free(&client->session);
    free(client);
}

bool camber_client_poll(camber_client *client, camber_error *error) {
    client_session *session = &client->session;
    uint8_t bytes[READ_BYTES];
    size_t size = sizeof bytes;
    for (int i = 0; i < READS_PER_POLL && size == sizeof bytes && client_lives(client, NULL); i++) {
        camber_error why;
        if (!client_link_receive(&client->link, bytes, sizeof bytes, &size, &why))
            client_session_fail(session, &why);
        else if (size > 0)
            client_session_receive(session, bytes, size, client_now());
    }
    client_session_tend(session, client_now());
    client_flush(client);
    return client_lives(client, error);
}

void camber_client_wait(camber_client *client, double seconds) {
    client_session *session = &client->session;
    double now = client_now();
    seconds = real_min(seconds, client_session_tend(session, now));
    seconds = real_min(seconds, client_session_input_wait(session, now));
    client_flush(client);
    struct pollfd watch = {.fd = client->link.socket,
                           .events = session->out.size > 0 ? POLLIN | POLLOUT : POLLIN};
    if (client_lives(client, NULL))
        poll(&watch, 1, (int)ceil(real_clamp(seconds, 0, INT16_MAX) * 1000));
}

int camber_client_socket(const camber_client *client) {
    return client->link.socket;
}

camber_value camber_client_welcome(const camber_client *client) {
    return camber_value_in(&client->session.welcome);
}

camber_client_info camber_client_about(const camber_client *client) {
    return client_session_about(&client->session, client_now());
}

bool camber_client_input_due(const camber_client *client) {
    return client_session_input_wait(&client->session, client_now()) == 0;
}

uint64_t camber_client_drive(camber_client *client, camber_input input) {
    uint64_t tick = client_session_drive(&client->session, input, client_now());
    if (tick > 0)
        client_flush(client);
    return tick;
}

bool camber_client_send(camber_client *client, camber_value request, camber_error *error) {
    if (!client_session_send(&client->session, request, error))
        return false;
    client_flush(client);
    return true;
}

bool camber_client_ask(camber_client *client, const char *type, const char *key, const char *text,
                       camber_error *error) {
    camber_buffer request = {0};
    size_t map = camber_open_map(&request, NULL);
    camber_put_text(&request, "type", type);
    if (key)
        camber_put_text(&request, key, text);
    camber_close(&request, map);
    bool sent = request.failed ? error_no_memory(error)
                               : camber_client_send(client, camber_value_in(&request), error);
    camber_buffer_free(&request);
    return sent;
}

const camber_client_view *camber_client_latest(const camber_client *client) {
    return client->session.has_view ? &client->session.latest.shown : NULL;
}

double camber_client_render_tick(camber_client *client) {
    return client_session_render_tick(&client->session, client_now());
}

const camber_client_view *camber_client_interpolate(camber_client *client, double tick) {
    return client_session_interpolate(&client->session, tick);
}

const camber_rollback *camber_client_rollback(const camber_client *client) {
    return client->session.decoder.rollback;
}
