/* What a session does with the server's messages. */
#include "core/command/button_names.h"
#include "core/data/error.h"
#include "core/math/real.h"
#include "tools/client/session/session.h"
#include "tools/client/session/unpack.h"

static bool text_is(camber_value value, const char *text) {
    return strcmp(camber_text(value), text) == 0;
}

static void buffer_swap(camber_buffer *a, camber_buffer *b) {
    camber_buffer held = *a;
    *a = *b;
    *b = held;
}

static void session_hear_feedback(camber_session *session, double now) {
    const decoder *seen = &session->decoder;
    bool has_lead = seen->has_feedback && seen->feedback.has_lead;
    timing_hear_snapshot(&session->timing, now, seen->snapshot.tick,
                         has_lead ? &seen->feedback.lead : NULL);
    if (has_lead)
        session->totals.lead = seen->feedback.lead;
    if (!seen->has_feedback)
        return;
    /* The server's count may start again with a run or a connection, and ours does not. */
    if (seen->feedback.late > session->late_reported)
        session->totals.late_inputs += seen->feedback.late - session->late_reported;
    session->late_reported = seen->feedback.late;
}

static void session_report_desync(camber_session *session) {
    camber_buffer state = {0};
    camber_world_save(camber_rollback_confirmed(session->decoder.rollback), false, &state);
    camber_buffer report = {0};
    size_t map = camber_open_map(&report, NULL);
    camber_put_text(&report, "type", "desync");
    camber_put_number(&report, "tick", (double)session->decoder.snapshot.tick);
    camber_put_bytes(&report, "state", state.data, state.size);
    camber_close(&report, map);
    session_check_memory(session, !state.failed && !report.failed);
    camber_error error;
    if (!camber_session_send(session, camber_value_in(&report), &error))
        session_fail(session, &error);
    camber_buffer_free(&report);
    camber_buffer_free(&state);
    session->totals.desyncs++;
}

static void session_hear_mirror(camber_session *session, double now) {
    const decoder *seen = &session->decoder;
    const camber_entity *car = session->latest.shown.car;
    uint32_t seats = camber_world_seats(camber_rollback_confirmed(seen->rollback));
    for (uint32_t seat = 0; car && seat < seats; seat++) {
        camber_client_corrections *tally =
            (int)seat == car->seat ? &session->totals.own : &session->totals.rivals;
        double moved = camber_rollback_correction(seen->rollback, seat).distance;
        tally->count += moved > 0;
        tally->total_m += moved;
        tally->worst_m = real_max(tally->worst_m, moved);
    }
    if (session->prediction.started)
        prediction_correct(&session->prediction, camber_rollback_predicted(seen->rollback),
                           seen->followed, now);
    if (seen->desynced && !session->desync_reported)
        session_report_desync(session);
    session->desync_reported = seen->desynced;
}

static void session_tell_snapshot(const camber_session *session) {
    const camber_client_options *options = &session->options;
    const decoder *seen = &session->decoder;
    if (options->on_event)
        CAMBER_EACH (event, seen->events)
            options->on_event(options->context, event.value);
    if (!options->on_snapshot)
        return;
    camber_value message = camber_value_in(&session->snapshot);
    compact_feedback input = seen->has_feedback ? seen->feedback : (compact_feedback){0};
    camber_client_snapshot snapshot = {
        .view = &session->latest.shown,
        .events = seen->events,
        .own = seen->own,
        .plain = camber_kind_of(message) == CAMBER_MAP ? message : (camber_value){0},
        .has_input = seen->has_feedback,
        .has_lead = input.has_lead,
        .input_tick = input.tick,
        .late_inputs = input.late,
        .lead = input.lead};
    options->on_snapshot(options->context, &snapshot);
}

static void session_settle_predictions(camber_session *session, bool same_run) {
    const decoder *seen = &session->decoder;
    predicted_events *events = &session->predicted_events;
    if (!same_run)
        predicted_events_cancel_all(events);
    predicted_events_settle(events, seen->events, seen->snapshot.tick, session->tick_rate);
    predicted_events_offer(events, seen->followed, session->tick_rate);
}

static bool session_hear_snapshot(camber_session *session, double now, camber_error *error) {
    if (session->stage == SESSION_JOINING || session->stage == SESSION_OUTSIDE)
        return error_set(error, CAMBER_DAMAGED, "a snapshot came before the welcome");
    decoder *seen = &session->decoder;
    buffer_swap(&session->message, &session->snapshot);
    uint32_t last_run = session->run_number;
    uint64_t last_tick = seen->snapshot.tick;
    session->has_view = false;
    if (!decoder_read(seen, camber_value_in(&session->snapshot), error))
        return false;
    if (session->stage == SESSION_WELCOMED) {
        double run_number = camber_number(camber_get(camber_session_welcome(session), "runNumber"));
        session->run_number = (uint32_t)real_clamp(run_number, 0, UINT32_MAX);
        history_clear(session->history);
    }
    if (!live_scene_hear(&session->scene, seen->own, seen->events) ||
        !client_view_show(&session->latest, &seen->snapshot, seen->car) ||
        (session->history && !history_add(session->history, &seen->snapshot)))
        return error_no_memory(error);
    session->latest.shown.has_hash = seen->has_hash;
    session->latest.shown.hash = seen->has_hash ? seen->hash : 0;
    session->has_view = true;
    session->stage = SESSION_JOINED;
    session->joined_until = session->retry_at = now;
    session->input_owed = true;
    session->totals.snapshots++;

    session_hear_feedback(session, now);
    if (seen->rollback)
        session_hear_mirror(session, now);
    session_settle_predictions(session, !session->moved && session->run_number == last_run &&
                                            seen->snapshot.tick >= last_tick);
    session->moved = false;
    session_tell_snapshot(session);
    return true;
}

/* Starts the clock at `tick`. `playback` is a recording's {paused, speed}, or else absent. */
static void session_start_clock(camber_session *session, camber_value tick, camber_value playback) {
    double speed = camber_number(camber_get(playback, "speed"));
    session->paused = camber_bool(camber_get(playback, "paused"));
    timing_start(&session->timing, session->tick_rate * (speed > 0 ? speed : 1),
                 (uint64_t)camber_number(tick));
}

/* A recording has paused, jumped or changed speed. */
static void session_hear_playback(camber_session *session, camber_value playback) {
    camber_value tick = camber_get(playback, "tick");
    if (session->stage == SESSION_JOINING || !compact_is_whole(tick, 0, COMPACT_MAX_TICK))
        return;
    session_start_clock(session, tick, playback);
    history_clear(session->history);
}

/* A new connection sends again those changes that the server says it has not had. Those that
 * wait for a button which the new run lacks are dropped, lest they press another. */
static void session_hear_buttons(camber_session *session, camber_value last, camber_value welcome) {
    camber_value names = camber_get(welcome, "buttons");
    button_tally received = button_tally_read(camber_get(welcome, "buttonChanges"));
    button_latch *buttons = &session->buttons;
    session->strays = session->stage != SESSION_JOINING && session->totals.inputs > 0;
    if (session->stage == SESSION_JOINING)
        buttons->given = received;
    uint16_t known = session->decoder.car ? button_names_mask(names) : 0;
    button_latch_settle(buttons, button_bits_renamed(camber_get(last, "buttons"), names),
                        &buttons->given);
    button_latch_settle(buttons, (uint16_t) ~(known & session->known_buttons), &received);
    session->known_buttons = known;
}

static bool session_hear_welcome(camber_session *session, camber_error *error) {
    camber_value welcome = camber_value_in(&session->message);
    camber_value tick = camber_get(welcome, "tick");
    camber_value tick_rate = camber_get(welcome, "tickRate");
    if (!compact_is_whole(tick, 0, COMPACT_MAX_TICK) || !compact_is_whole(tick_rate, 1, UINT16_MAX))
        return error_set(error, CAMBER_DAMAGED, "the welcome lacks its tick or its tick rate");
    buffer_swap(&session->message, &session->welcome);
    live_scene_open(&session->scene, camber_get(welcome, "scene"));
    camber_value last = camber_value_in(&session->message);
    session->moved |= !text_is(camber_get(last, "room"), camber_text(camber_get(welcome, "room")));
    const char *car = camber_text(camber_get(welcome, "car"));
    session->decoder.car = car[0] ? car : NULL;
    session->rules =
        (uint32_t)real_clamp(camber_number(camber_get(welcome, "rules")), 1, CAMBER_RULES);
    session->lockstep = text_is(camber_get(welcome, "clock"), "lockstep");
    session_hear_buttons(session, last, welcome);
    session->stage = SESSION_WELCOMED;
    session->pings = 0;
    session->pinged_at = -INFINITY;
    session->prediction.started = false;
    session->tick_rate = camber_number(tick_rate);
    session_start_clock(session, tick, camber_get(welcome, "playback"));
    return true;
}

static bool session_owns_ping(camber_value reply) {
    return camber_number(camber_get(reply, "id")) <= -1;
}

/* Returns false if the pong is not for one of the library's own pings. */
static bool session_hear_pong(camber_session *session, camber_value pong, double now) {
    double sent = -1 - camber_number(camber_get(pong, "id"));
    double tick =
        camber_number(camber_get(pong, "tick")) + camber_number(camber_get(pong, "phase"));
    if (session->options.no_room && session_owns_ping(pong)) {
        session->stage = SESSION_OUTSIDE;
        session->has_been_outside = true;
        session->joined_until = session->retry_at = now;
        return true;
    }
    if (session->stage == SESSION_JOINING || !(sent >= 0 && sent < now + 1))
        return false;
    timing_hear_pong(&session->timing, sent, now, real_clamp(tick, 0, COMPACT_MAX_TICK));
    return true;
}

/* Whether the server keeps a driver's seat when it turns it away with this code. */
static bool session_may_come_back(camber_value code) {
    return text_is(code, "slow") || text_is(code, "stalled") || text_is(code, "overloaded");
}

static void session_hear_error(camber_session *session, camber_value message) {
    camber_value code = camber_get(message, "code");
    camber_status status = CAMBER_INVALID;
    if (text_is(code, "overloaded") || text_is(code, "internal"))
        status = CAMBER_ENVIRONMENT;
    else if (text_is(code, "room_full") || text_is(code, "limit") || text_is(code, "quota"))
        status = CAMBER_LIMIT;
    error_set(&session->complaint, status, "%s: %s", camber_text(code),
              camber_text(camber_get(message, "message")));
}

static bool session_hear_bye(camber_session *session, camber_value message, camber_error *error) {
    const char *reason = camber_text(camber_get(message, "reason"));
    session->resumable = session_may_come_back(camber_get(message, "reason"));
    bool explained = strncmp(session->complaint.message, reason, strlen(reason)) == 0;
    return error_set(error, CAMBER_ENVIRONMENT, "the server closed the connection: %s",
                     explained ? session->complaint.message : reason);
}

/* Acts on `message`, which took `size` bytes. Returns false if it ends the session. */
static bool session_hear(camber_session *session, size_t size, double now, camber_error *error) {
    camber_value message = camber_value_in(&session->message);
    if (decoder_accepts(message)) {
        if (session->stage == SESSION_WELCOMED)
            session->totals.join_bytes += size;
        return session_hear_snapshot(session, now, error);
    }
    camber_value type = camber_get(message, "type");
    if (text_is(type, "pong") && session_hear_pong(session, message, now))
        return true;
    if (!requests_hear(&session->requests, message))
        return error_no_memory(error);
    if (text_is(type, "welcome")) {
        session->totals.join_bytes += size;
        if (!session_hear_welcome(session, error))
            return false;
    }
    if (text_is(type, "playback"))
        session_hear_playback(session, message);
    if (session->options.on_message)
        session->options.on_message(session->options.context, message);
    if (text_is(type, "bye"))
        return session_hear_bye(session, message, error);
    if (text_is(type, "error")) {
        session_hear_error(session, message);
        bool outside = session->options.no_room;
        if (session->stage != SESSION_JOINING && !(outside && session_owns_ping(message)))
            return true;
        session->resumable = session_may_come_back(camber_get(message, "code"));
        return error_set(error, session->complaint.status, "the server refused the %s: %s",
                         outside ? "connection" : "join", session->complaint.message);
    }
    return true;
}

static bool session_is_garbled(camber_error *error) {
    if (error->status != CAMBER_NO_MEMORY)
        error->status = CAMBER_DAMAGED;
    return error_prefix(error, "what came is not a Camber message");
}

/* Acts on a message that has passed pack_scan. Returns false if it ends the session. */
static bool session_unpack(camber_session *session, const uint8_t *bytes, size_t size, double now,
                           camber_error *error) {
    camber_buffer_clear(&session->message);
    if (!unpack_message(bytes, &session->texts, &session->message, error))
        return session_is_garbled(error);
    camber_kind kind = camber_kind_of(camber_value_in(&session->message));
    if (kind == CAMBER_MAP || kind == CAMBER_LIST)
        return session_hear(session, size, now, error);
    error_set(error, CAMBER_DAMAGED, "it is neither a map nor an array");
    return session_is_garbled(error);
}

/* Acts on the first message in `bytes`, and sets `length` to its size, or to 0 if it is not whole.
 */
static bool session_read_next(camber_session *session, const uint8_t *bytes, size_t size,
                              size_t *length, double now, camber_error *error) {
    *length = 0;
    pack_verdict verdict =
        pack_scan(&session->scanner, bytes, size, SESSION_MAX_MESSAGE_BYTES, length, error);
    if (verdict != PACK_COMPLETE)
        return verdict == PACK_INCOMPLETE || session_is_garbled(error);
    return (session->sift && !session->sift(session->transport, bytes, *length)) ||
           session_unpack(session, bytes, *length, now, error);
}

static void session_note_life(camber_session *session, size_t size, double now) {
    session->heard_at = session->tended_at = now;
    session->silent_s = 0;
    if (session->stage >= SESSION_JOINED)
        session->joined_until = now;
    session->totals.bytes_down += size;
}

void session_receive_whole(camber_session *session, const uint8_t *bytes, size_t size, double now) {
    camber_error error;
    session_note_life(session, size, now);
    if (!session_unpack(session, bytes, size, now, &error))
        session_fail(session, &error);
}

void camber_session_receive(camber_session *session, const uint8_t *bytes, size_t size,
                            double now) {
    if (session->stage == SESSION_CLOSED)
        return;
    session_note_life(session, size, now);
    camber_buffer *partial = &session->partial;
    bool continues = partial->size > 0;
    if (continues) {
        camber_buffer_append(partial, bytes, size);
        session_check_memory(session, !partial->failed);
        bytes = partial->data;
        size = partial->size;
    }
    camber_error error;
    for (size_t length = 1; size > 0 && length > 0; bytes += length, size -= length) {
        if (session->stage == SESSION_CLOSED)
            return;
        if (!session_read_next(session, bytes, size, &length, now, &error)) {
            session_fail(session, &error);
            return;
        }
    }
    if (continues) {
        if (bytes != partial->data)
            memmove(partial->data, bytes, size);
        partial->size = size;
    } else {
        camber_buffer_append(partial, bytes, size);
        session_check_memory(session, !partial->failed);
    }
}
