/* A session, tied to a socket and to the clock. */
#include "tools/client/camber_client.h"

#include <stdlib.h>

#include "core/data/error.h"
#include "core/math/real.h"
#include "tools/client/datagrams.h"
#include "tools/client/link.h"

#define DEFAULT_ADDRESS "127.0.0.1:7400"

/* One poll reads at most this much, so that no server can keep a game from its next frame. */
enum { READ_BYTES = 16 << 10, READS_PER_POLL = 256 };

enum { MAX_UNSENT_BYTES = 64 << 20 };

struct camber_client {
    camber_session *session;
    client_link link;
    client_datagrams datagrams; /* which owns the session */
};

camber_client *camber_client_connect(const camber_client_options *options, camber_error *error) {
    camber_client *client = calloc(1, sizeof *client);
    if (!client) {
        error_no_memory(error);
        return NULL;
    }
    const char *address = options && options->address ? options->address : DEFAULT_ADDRESS;
    if (client_link_open(&client->link, address, options ? options->ca_file : NULL, error) &&
        client_datagrams_create(&client->datagrams, options, error))
        client->session = client->datagrams.session;
    if (client->session && camber_client_resume(client, error))
        return client;
    camber_client_close(client);
    return NULL;
}

bool camber_client_resume(camber_client *client, camber_error *error) {
    client_datagrams_join(&client->datagrams, system_seconds());
    camber_error why;
    if (!client_link_connect(&client->link, &why))
        camber_session_lose(client->session, &why, system_seconds());
    return camber_session_lives(client->session, error);
}

/* Once connected, a failure to send is left for reading to find, after the server's last words. */
static void client_flush(camber_client *client) {
    uint8_t datagram[DATAGRAM_BYTES];
    for (size_t size;
         (size = client_datagrams_write(&client->datagrams, system_seconds(), datagram));)
        client_link_send_datagram(&client->link, datagram, size);
    camber_error why;
    if (camber_session_lives(client->session, NULL) &&
        !client_link_send(&client->link, &client->datagrams.unsent, &why) &&
        !client->link.connected)
        camber_session_lose(client->session, &why, system_seconds());
}

void camber_client_close(camber_client *client) {
    if (!client)
        return;
    if (client->link.connected)
        camber_client_ask(client, "leave", NULL, NULL, NULL);
    client_link_free(&client->link);
    client_datagrams_free(&client->datagrams);
    free(client);
}

static void client_read(camber_client *client) {
    uint8_t bytes[READ_BYTES];
    size_t size;
    for (int i = 0; i < READS_PER_POLL && (i == 0 || client->link.has_more); i++) {
        camber_error why;
        if (!camber_session_lives(client->session, NULL))
            return;
        if (!client_link_receive(&client->link, bytes, sizeof bytes, &size, &why))
            camber_session_lose(client->session, &why, system_seconds());
        else if (size > 0)
            camber_session_receive(client->session, bytes, size, system_seconds());
    }
}

static void client_read_datagrams(camber_client *client) {
    uint8_t bytes[DATAGRAM_BYTES];
    size_t size;
    for (int i = 0; i < READS_PER_POLL &&
                    (size = client_link_receive_datagram(&client->link, bytes, sizeof bytes));
         i++)
        client_datagrams_receive(&client->datagrams, bytes, size, system_seconds());
    camber_value offer = client_datagrams_follow_welcome(&client->datagrams, system_seconds());
    if (offer.at)
        client_link_aim(
            &client->link, camber_text(camber_get(offer, "host")),
            (uint16_t)real_clamp(camber_number(camber_get(offer, "port")), 0, UINT16_MAX));
}

bool camber_client_poll(camber_client *client, camber_error *error) {
    client_read(client);
    client_read_datagrams(client);
    double now = system_seconds();
    camber_session_tend(client->session, now);
    if (camber_session_retry_wait(client->session, now) == 0)
        camber_client_resume(client, NULL);
    client_flush(client);
    return camber_session_retry_wait(client->session, now) < INFINITY ||
           camber_session_lives(client->session, error);
}

void camber_client_wait(camber_client *client, double seconds) {
    camber_session *session = client->session;
    double now = system_seconds();
    seconds = real_min(seconds, camber_session_tend(session, now));
    seconds = real_min(seconds, camber_session_input_wait(session, now));
    client_flush(client);
    seconds = real_min(seconds, client_datagrams_wait(&client->datagrams, now));
    double retry = camber_session_retry_wait(session, now);
    if (camber_session_lives(session, NULL))
        client_link_wait(&client->link, &client->datagrams.unsent, seconds);
    else if (retry < INFINITY)
        client_link_sleep(real_min(seconds, retry));
}

int camber_client_socket(const camber_client *client) {
    return client->link.watch;
}

camber_value camber_client_welcome(const camber_client *client) {
    return camber_session_welcome(client->session);
}

bool camber_client_entity(const camber_client *client, const char *id, const char *source,
                          camber_buffer *out) {
    return camber_session_entity(client->session, id, source, out);
}

camber_client_info camber_client_about(const camber_client *client) {
    camber_client_info info = camber_session_about(client->session, system_seconds());
    info.bytes_down = client->link.bytes_received;
    info.bytes_up = client->link.bytes_sent;
    info.udp = info.joined && client_datagrams_work(&client->datagrams);
    return info;
}

bool camber_client_input_due(const camber_client *client) {
    return camber_session_input_wait(client->session, system_seconds()) == 0;
}

uint64_t camber_client_drive(camber_client *client, camber_input input) {
    uint64_t tick = camber_session_drive(client->session, input, system_seconds());
    if (tick > 0)
        client_flush(client);
    return tick;
}

void camber_client_hold(camber_client *client, uint16_t buttons) {
    camber_session_hold(client->session, buttons);
}

static bool client_check_backlog(const camber_client *client, camber_value more,
                                 camber_error *error) {
    return client->datagrams.unsent.size + camber_value_size(more) <= MAX_UNSENT_BYTES ||
           error_set(error, CAMBER_LIMIT, "more than %d bytes would be waiting to be sent",
                     MAX_UNSENT_BYTES);
}

uint32_t camber_client_request(camber_client *client, const char *type, camber_value keys,
                               camber_error *error) {
    if (!client_check_backlog(client, keys, error))
        return 0;
    uint32_t request = camber_session_request(client->session, type, keys, error);
    client_flush(client);
    return request;
}

camber_value camber_client_reply(camber_client *client, uint32_t request) {
    return camber_session_reply(client->session, request);
}

bool camber_client_send(camber_client *client, camber_value request, camber_error *error) {
    if (!client_check_backlog(client, request, error) ||
        !camber_session_send(client->session, request, error))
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

const camber_client_view *camber_client_present(camber_client *client) {
    return camber_session_present(client->session, system_seconds());
}

const camber_client_view *camber_client_latest(const camber_client *client) {
    return camber_session_latest(client->session);
}

double camber_client_render_tick(camber_client *client) {
    return camber_session_render_tick(client->session, system_seconds());
}

const camber_client_view *camber_client_interpolate(camber_client *client, double tick) {
    return camber_session_interpolate(client->session, tick);
}

const camber_rollback *camber_client_rollback(const camber_client *client) {
    return camber_session_rollback(client->session);
}
