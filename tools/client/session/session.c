/* A session's life, and all that it sends. */
#include "tools/client/session/session.h"

#include <stdlib.h>

#include "core/data/error.h"
#include "core/math/real.h"

#define DEFAULT_TIMEOUT_S 10.0
#define RETRY_S 0.5
#define MAX_EXCUSED_S 60.0 /* the most that `waitSeconds` may be */
/* A caller that stays away for longer was frozen, which is no server's fault. */
#define TEND_S 1.0

/* Pings come fast while the server's clock is in doubt. Otherwise feedback does most of the work.
 */
enum { PROTOCOL = 1, OPENING_PINGS = 8 };
#define FAST_PING_S 0.1
#define PING_S 2.0
#define QUIET_S 0.25 /* a server that says nothing for so long may have stopped */

/* ---- Life ---- */

static void session_put_given(camber_buffer *out, const char *key, const char *text) {
    if (text)
        camber_put_text(out, key, text);
}

static void session_write_join(const camber_client_options *options, camber_buffer *out) {
    size_t map = camber_open_map(out, NULL);
    camber_put_text(out, "type", "join");
    camber_put_number(out, "protocol", PROTOCOL);
    camber_put_number(out, "rules", CAMBER_RULES);
    session_put_given(out, "room", options->room);
    session_put_given(out, "match", options->match);
    session_put_given(out, "role", options->role);
    session_put_given(out, "stream", options->stream);
    session_put_given(out, "name", options->name);
    session_put_given(out, "class", options->class_name);
    session_put_given(out, "token", options->token);
    session_put_given(out, "resume", options->resume);
    if (options->rate != 0)
        camber_put_number(out, "rate", options->rate);
    camber_put(out, "create", options->create);
    camber_put(out, "classes", options->classes);
    camber_put(out, "data", options->data);
    CAMBER_EACH (item, options->other_keys)
        if (item.key && strcmp(item.key, "type") != 0 && strcmp(item.key, "protocol") != 0 &&
            strcmp(item.key, "rules") != 0)
            camber_put(out, item.key, item.value);
    camber_close(out, map);
}

camber_session *camber_session_create(const camber_client_options *options,
                                      camber_session_sender *send, void *transport,
                                      camber_error *error) {
    const camber_client_options defaults = {0};
    options = options ? options : &defaults;
    camber_session *session = calloc(1, sizeof *session);
    if (session)
        session_write_join(options, &session->join);
    if (!session || session->join.failed) {
        camber_session_destroy(session);
        error_no_memory(error);
        return NULL;
    }
    session->options = (camber_client_options){.timeout_seconds = options->timeout_seconds > 0
                                                                      ? options->timeout_seconds
                                                                      : DEFAULT_TIMEOUT_S,
                                               .resume_seconds = options->resume_seconds,
                                               .no_room = options->no_room,
                                               .on_event = options->on_event,
                                               .on_message = options->on_message,
                                               .on_snapshot = options->on_snapshot,
                                               .context = options->context};
    session->send = send;
    session->transport = transport;
    decoder_init(&session->decoder);
    session->predicted_events =
        (predicted_events){.tell = options->on_prediction, .context = options->context};
    session->decoder.predictions = predicted_events_listener(&session->predicted_events);
    error_set(&session->failure, CAMBER_INVALID, "the session has not begun to join");
    return session;
}

void camber_session_destroy(camber_session *session) {
    if (!session)
        return;
    camber_buffer *buffers[] = {&session->join,    &session->welcome, &session->out,
                                &session->partial, &session->texts,   &session->message,
                                &session->snapshot};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        camber_buffer_free(buffers[i]);
    requests_free(&session->requests);
    decoder_free(&session->decoder);
    live_scene_free(&session->scene);
    client_view_free(&session->latest);
    client_view_free(&session->shown);
    history_destroy(session->history);
    predicted_events_free(&session->predicted_events);
    prediction_free(&session->prediction);
    snapshot_tables_free(&session->blend);
    free(session);
}

void session_fail(camber_session *session, const camber_error *why) {
    if (session->stage != SESSION_CLOSED)
        session->failure = *why;
    session->stage = SESSION_CLOSED;
    requests_lose(&session->requests);
}

void session_check_memory(camber_session *session, bool enough) {
    camber_error error;
    if (!enough && !error_no_memory(&error))
        session_fail(session, &error);
}

void camber_session_lose(camber_session *session, const camber_error *why, double now) {
    static const camber_error unexplained = {CAMBER_ENVIRONMENT, "the connection was lost"};
    if (session->stage == SESSION_CLOSED)
        return;
    if (session->stage >= SESSION_JOINED)
        session->joined_until = now;
    session->resumable = true;
    session_fail(session, why ? why : &unexplained);
}

bool camber_session_lives(const camber_session *session, camber_error *error) {
    if (session->stage == SESSION_CLOSED && error)
        *error = session->failure;
    return session->stage != SESSION_CLOSED;
}

double camber_session_retry_wait(const camber_session *session, double now) {
    if (session->stage != SESSION_CLOSED || !session->resumable ||
        !(session->has_view || session->has_been_outside))
        return INFINITY;
    double wait = real_max(session->retry_at - now, 0);
    double left = session->joined_until + session->options.resume_seconds - now;
    return session->options.resume_seconds > 0 && wait < left ? wait : INFINITY;
}

bool camber_session_entity(const camber_session *session, const char *id, const char *source,
                           camber_buffer *out) {
    return live_scene_write(&session->scene, id, source ? source : id, out);
}

camber_value camber_session_welcome(const camber_session *session) {
    return camber_value_in(&session->welcome);
}

camber_client_info camber_session_about(const camber_session *session, double now) {
    camber_client_info info = session->totals;
    info.joined = session->stage == SESSION_OUTSIDE ||
                  (session->has_view && session->stage >= SESSION_WELCOMED);
    info.round_trip_seconds = timing_round_trip(&session->timing);
    info.tick = session_is_running(session) ? timing_server_tick(&session->timing, now)
                                            : session->latest.shown.tick;
    return info;
}

/* ---- Sending ---- */

/* Hands over the message that `out` holds. */
static void session_post(camber_session *session) {
    camber_buffer *out = &session->out;
    if (session->stage != SESSION_CLOSED) {
        session->totals.bytes_up += out->size;
        session_check_memory(session, !out->failed &&
                                          session->send(session->transport, out->data, out->size));
    }
    camber_buffer_clear(out);
}

/* Outside a room no join has given the token, so each request carries it. */
static void session_post_request(camber_session *session, camber_value request) {
    camber_value token = camber_get(camber_value_in(&session->join), "token");
    camber_buffer with_token = {0};
    if (session->options.no_room && token.at && !camber_get(request, "token").at) {
        size_t map = camber_open_map(&with_token, NULL);
        CAMBER_EACH (item, request)
            camber_put(&with_token, item.key, item.value);
        camber_put(&with_token, "token", token);
        camber_close(&with_token, map);
        session_check_memory(session, !with_token.failed);
        request = camber_value_in(&with_token);
    }
    if (session->options.no_room)
        session->excused_s = real_clamp(camber_number(camber_get(request, "waitSeconds")),
                                        session->excused_s, MAX_EXCUSED_S);
    pack_write(request, &session->out);
    session_post(session);
    camber_buffer_free(&with_token);
}

/* Outside a room, this ping keeps the server from closing the connection. */
static void session_stay(camber_session *session, double now) {
    uint8_t bytes[128];
    camber_buffer ping = {.data = bytes, .capacity = sizeof bytes, .fixed = true};
    size_t map = camber_open_map(&ping, NULL);
    camber_put_text(&ping, "type", "ping");
    camber_put_number(&ping, "id", -1 - now);
    camber_put_bool(&ping, "stay", true);
    camber_close(&ping, map);
    session_post_request(session, camber_value_in(&ping));
    session->pinged_at = now;
}

/* The first join, with the place that the last welcome gave instead of the one that it asked for.
 */
static void session_write_rejoin(const camber_session *session, camber_buffer *out) {
    static const char *const granted[] = {"room", "role", "resume"};
    size_t map = camber_open_map(out, NULL);
    CAMBER_EACH (item, camber_value_in(&session->join)) {
        bool kept = strcmp(item.key, "create") != 0;
        for (size_t i = 0; i < COUNT_OF(granted); i++)
            kept &= strcmp(item.key, granted[i]) != 0;
        if (kept)
            camber_put(out, item.key, item.value);
    }
    for (size_t i = 0; i < COUNT_OF(granted); i++)
        camber_put(out, granted[i], camber_get(camber_session_welcome(session), granted[i]));
    if (session->has_view) {
        camber_put_number(out, "heard", (double)session->decoder.snapshot.tick);
        camber_put_number(out, "runNumber", session->run_number);
    }
    camber_close(out, map);
}

void camber_session_join(camber_session *session, double now) {
    session->stage = SESSION_JOINING;
    session->resumable = false;
    session->retry_at = now + RETRY_S;
    session->heard_at = session->tended_at = now;
    session->silent_s = 0;
    session->scanner = (pack_scanner){0};
    session->complaint = (camber_error){0};
    camber_buffer_clear(&session->partial);
    requests_lose(&session->requests);
    session->excused_s = 0;
    if (session->options.no_room) {
        session_stay(session, now);
        return;
    }

    const camber_buffer *join = &session->join;
    if (session->welcome.size > 0) {
        camber_buffer_clear(&session->message);
        session_write_rejoin(session, &session->message);
        join = &session->message;
    }
    session_check_memory(session, !join->failed);
    pack_write(camber_value_in(join), &session->out);
    session_post(session);
}

bool camber_session_send(camber_session *session, camber_value request, camber_error *error) {
    if (camber_kind_of(camber_get(request, "type")) != CAMBER_TEXT)
        return error_set(error, CAMBER_INVALID, "a request must be a map with a `type`");
    session_post_request(session, request);
    return camber_session_lives(session, error);
}

uint32_t camber_session_request(camber_session *session, const char *type, camber_value keys,
                                camber_error *error) {
    if (!camber_session_lives(session, error))
        return 0;
    camber_buffer request = {0};
    uint32_t number = requests_open(&session->requests, type, keys, &request, error);
    if (number)
        session_post_request(session, camber_value_in(&request));
    camber_buffer_free(&request);
    return number;
}

camber_value camber_session_reply(camber_session *session, uint32_t request) {
    return requests_take(&session->requests, request);
}

/* The id comes back in the pong, so it can carry the time of sending. The server keeps a driver's
 * events after `heard`, in case the connection breaks. Unless `retract` is 0, it drops the inputs
 * that wait for that tick and later ones. */
static void session_ping(camber_session *session, uint64_t retract, double now) {
    msgpack_packer packer = pack_into(&session->out);
    msgpack_pack_map(&packer, retract ? 6 : 5);
    pack_text(&packer, "type");
    pack_text(&packer, "ping");
    pack_text(&packer, "roundTrip");
    msgpack_pack_float(&packer, (float)timing_round_trip(&session->timing));
    pack_text(&packer, "id");
    pack_number(&packer, -1 - now);
    pack_text(&packer, "heard");
    msgpack_pack_uint64(&packer, session->decoder.snapshot.tick);
    pack_text(&packer, "runNumber");
    msgpack_pack_uint32(&packer, session->run_number);
    if (retract) {
        pack_text(&packer, "retract");
        msgpack_pack_uint64(&packer, retract);
    }
    session_post(session);
    session->pinged_at = now;
    session->pings += session->pings < OPENING_PINGS;
}

/* A driver keeps pinging a quiet server. If that has stopped, the pings wait for it, and its first
 * words on its return then tell its new clock. */
static double session_next_ping(const camber_session *session) {
    double slow = session->pinged_at + real_min(PING_S, session->options.timeout_seconds / 2);
    double fast = real_min(session->pinged_at + FAST_PING_S, slow);
    if (!session_is_running(session) || session->options.no_room)
        return slow;
    if (session->pings < OPENING_PINGS)
        return fast;
    if (!session->decoder.car)
        return slow;
    return timing_is_in_doubt(&session->timing)
               ? fast
               : real_clamp(session->heard_at + QUIET_S, fast, slow);
}

double camber_session_tend(camber_session *session, double now) {
    session->silent_s += real_min(now - session->tended_at, TEND_S);
    session->tended_at = now;
    double patience = session->options.timeout_seconds + session->excused_s - session->silent_s;
    if (patience <= 0) {
        camber_error error;
        error_set(&error, CAMBER_ENVIRONMENT, "the server has said nothing for %g s",
                  session->options.timeout_seconds + session->excused_s);
        camber_session_lose(session, &error, now);
    }
    if (session->stage == SESSION_CLOSED)
        return TEND_S;
    double wait = real_min(patience, TEND_S);
    if (session->stage == SESSION_JOINING)
        return wait;
    if (now >= session_next_ping(session) && session->options.no_room)
        session_stay(session, now);
    else if (now >= session_next_ping(session))
        session_ping(session, 0, now);
    return real_min(wait, session_next_ping(session) - now);
}

double camber_session_input_wait(const camber_session *session, double now) {
    if (session->stage != SESSION_JOINED || !session->decoder.car)
        return INFINITY;
    if (session->lockstep)
        return session->input_owed ? 0 : INFINITY;
    return timing_input_wait(&session->timing, now);
}

/* Takes back the inputs from `tick` on, which were stamped for a clock that has since gone back. */
static void session_retract(camber_session *session, uint64_t tick, double now) {
    session_ping(session, tick, now);
    if (session->decoder.rollback)
        camber_rollback_rewind(session->decoder.rollback, tick - 1);
}

void camber_session_hold(camber_session *session, uint16_t buttons) {
    button_latch_hear(&session->buttons, buttons & session->known_buttons);
}

uint64_t camber_session_drive(camber_session *session, camber_input input, double now) {
    camber_session_hold(session, input.buttons);
    if (camber_session_input_wait(session, now) > 0)
        return 0;
    decoder *seen = &session->decoder;
    bool rewinds =
        !session->lockstep && (session->strays || timing_has_overshot(&session->timing, now));
    uint64_t tick =
        session->lockstep ? seen->snapshot.tick + 1 : timing_stamp(&session->timing, now);
    if (rewinds)
        session_retract(session, tick, now);
    input.buttons = button_latch_next(&session->buttons);
    session->input_owed = session->strays = false;
    session->totals.inputs++;
    compact_input_write(&(compact_input){tick, input}, session->rules, &session->out);
    session_post(session);
    if (seen->rollback && camber_rollback_predict(seen->rollback, tick, input) &&
        session->prediction.started)
        prediction_advance(&session->prediction, camber_rollback_predicted(seen->rollback),
                           seen->followed);
    predicted_events_offer(&session->predicted_events, seen->followed, session->tick_rate);
    return tick;
}
