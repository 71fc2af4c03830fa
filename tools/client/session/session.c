#include "tools/client/session/session.h"

#include <stdlib.h>

#include "core/data/error.h"
#include "core/math/real.h"

#define DEFAULT_TIMEOUT_S 10.0

/* A run starts with a burst of pings to find the clock. After it, feedback does most of the work.
 */
enum { PROTOCOL = 1, BURST_PINGS = 8 };
#define BURST_PING_S 0.1
#define PING_S 2.0

static void client_put_given(camber_buffer *out, const char *key, const char *text) {
    if (text)
        camber_put_text(out, key, text);
}

bool client_session_open(client_session *session, const camber_client_options *options,
                         camber_error *error) {
    *session = (client_session){.options = {.timeout_seconds = options->timeout_seconds > 0
                                                                   ? options->timeout_seconds
                                                                   : DEFAULT_TIMEOUT_S,
                                            .on_event = options->on_event,
                                            .on_message = options->on_message,
                                            .context = options->context}};
    decoder_init(&session->decoder);

    camber_buffer *join = &session->join;
    size_t map = camber_open_map(join, NULL);
    camber_put_text(join, "type", "join");
    camber_put_number(join, "protocol", PROTOCOL);
    camber_put_number(join, "rules", CAMBER_RULES);
    client_put_given(join, "room", options->room);
    client_put_given(join, "role", options->role);
    client_put_given(join, "stream", options->stream);
    client_put_given(join, "name", options->name);
    client_put_given(join, "token", options->token);
    client_put_given(join, "resume", options->resume);
    if (options->rate != 0)
        camber_put_number(join, "rate", options->rate);
    camber_put(join, "create", options->create);
    CAMBER_EACH (item, options->other_keys)
        if (item.key)
            camber_put(join, item.key, item.value);
    camber_close(join, map);
    return !join->failed || error_no_memory(error);
}

void client_session_free(client_session *session) {
    camber_buffer *buffers[] = {&session->out,     &session->welcome, &session->join,
                                &session->partial, &session->message, &session->snapshot};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        camber_buffer_free(buffers[i]);
    client_view_free(&session->latest);
    client_view_free(&session->blend);
    decoder_free(&session->decoder);
    pack_reader_free(&session->reader);
    if (session->history)
        history_free(session->history);
    free(session->history);
}

void client_session_fail(client_session *session, const camber_error *why) {
    if (session->stage != CLIENT_CLOSED)
        session->failure = *why;
    session->stage = CLIENT_CLOSED;
}

void client_session_check_memory(client_session *session, bool enough) {
    camber_error error;
    if (!enough && !error_no_memory(&error))
        client_session_fail(session, &error);
}

/* ---- Sending ---- */

/* The first join, with the room and the `resume` of the last welcome in place of its own. */
static void client_session_write_rejoin(const client_session *session, camber_buffer *out) {
    camber_value welcome = camber_value_in(&session->welcome);
    size_t map = camber_open_map(out, NULL);
    CAMBER_EACH (item, camber_value_in(&session->join))
        if (strcmp(item.key, "room") != 0 && strcmp(item.key, "resume") != 0 &&
            strcmp(item.key, "create") != 0)
            camber_put(out, item.key, item.value);
    camber_put(out, "room", camber_get(welcome, "room"));
    camber_put(out, "resume", camber_get(welcome, "resume"));
    camber_close(out, map);
}

void client_session_join(client_session *session, double now) {
    session->stage = CLIENT_JOINING;
    session->heard_at = now;
    session->scanner = (pack_scanner){0};
    session->complaint = (camber_error){0};
    camber_buffer_clear(&session->partial);
    camber_buffer_clear(&session->out);

    const camber_buffer *join = &session->join;
    if (session->welcome.size > 0) {
        camber_buffer_clear(&session->message);
        client_session_write_rejoin(session, &session->message);
        join = &session->message;
    }
    pack_write(camber_value_in(join), &session->out);
    client_session_check_memory(session, !join->failed && !session->out.failed);
}

bool client_session_send(client_session *session, camber_value request, camber_error *error) {
    if (camber_kind_of(camber_get(request, "type")) != CAMBER_TEXT)
        return error_set(error, CAMBER_INVALID, "a request must be a map with a `type`");
    if (session->out.size + camber_value_size(request) > CLIENT_MAX_UNSENT_BYTES)
        return error_set(error, CAMBER_LIMIT, "more than %d bytes would be waiting to be sent",
                         CLIENT_MAX_UNSENT_BYTES);
    if (session->stage != CLIENT_CLOSED)
        pack_write(request, &session->out);
    client_session_check_memory(session, !session->out.failed);
    if (session->stage == CLIENT_CLOSED && error)
        *error = session->failure;
    return session->stage != CLIENT_CLOSED;
}

/* The id comes back in the pong, so it can carry the time of sending. */
static void client_session_ping(client_session *session, double now) {
    msgpack_packer packer = pack_into(&session->out);
    msgpack_pack_map(&packer, 3);
    pack_text(&packer, "type");
    pack_text(&packer, "ping");
    pack_text(&packer, "roundTrip");
    msgpack_pack_float(&packer, (float)timing_round_trip(&session->timing));
    pack_text(&packer, "id");
    pack_number(&packer, -1 - now);
    client_session_check_memory(session, !session->out.failed);
}

double client_session_tend(client_session *session, double now) {
    double patience = session->heard_at + session->options.timeout_seconds - now;
    if (patience < 0) {
        camber_error error;
        error_set(&error, CAMBER_ENVIRONMENT, "the server has said nothing for %g s",
                  session->options.timeout_seconds);
        client_session_fail(session, &error);
    }
    if (session->stage == CLIENT_JOINING || session->stage == CLIENT_CLOSED)
        return real_max(patience, 0);
    if (now >= session->ping_at) {
        client_session_ping(session, now);
        bool bursting = ++session->pings < BURST_PINGS && !session->lockstep;
        double pause = bursting ? BURST_PING_S : PING_S;
        session->ping_at = now + real_min(pause, session->options.timeout_seconds / 2);
    }
    return real_min(patience, session->ping_at - now);
}

double client_session_input_wait(const client_session *session, double now) {
    if (session->stage != CLIENT_JOINED || !session->decoder.car)
        return INFINITY;
    if (session->lockstep)
        return session->input_owed ? 0 : INFINITY;
    return timing_input_wait(&session->timing, now);
}

uint64_t client_session_drive(client_session *session, camber_input input, double now) {
    if (client_session_input_wait(session, now) > 0)
        return 0;
    uint64_t tick = session->lockstep ? session->decoder.snapshot.tick + 1
                                      : timing_stamp(&session->timing, now);
    session->input_owed = false;
    session->status.inputs++;
    compact_input_write(&(compact_input){tick, input}, session->rules, &session->out);
    client_session_check_memory(session, !session->out.failed);
    if (session->decoder.rollback)
        camber_rollback_predict(session->decoder.rollback, tick, input);
    return tick;
}

/* ---- Seeing ---- */

camber_client_info client_session_about(const client_session *session, double now) {
    camber_client_info status = session->status;
    status.joined =
        session->has_view && (session->stage == CLIENT_JOINED || session->stage == CLIENT_WELCOMED);
    status.round_trip_seconds = timing_round_trip(&session->timing);
    status.tick =
        session->lockstep ? session->latest.shown.tick : timing_server_tick(&session->timing, now);
    return status;
}

double client_session_render_tick(client_session *session, double now) {
    if (session->lockstep || session->stage != CLIENT_JOINED)
        return session->latest.shown.tick;
    return timing_render_tick(&session->timing, now);
}

const camber_client_view *client_session_interpolate(client_session *session, double tick) {
    if (!session->has_view)
        return NULL;
    if (!session->history) {
        session->history = calloc(1, sizeof(history));
        if (!session->history || !history_add(session->history, &session->decoder.snapshot))
            return NULL;
    }
    const snapshot_tables *blend = history_at(session->history, &tick, session->timing.tick_rate);
    if (!blend || !client_view_show(&session->blend, blend, session->decoder.car))
        return NULL;
    session->blend.shown.tick = tick;
    return &session->blend.shown;
}
