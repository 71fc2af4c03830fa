/* The views that a session gives. */
#include "tools/client/session/session.h"

const camber_client_view *camber_session_latest(const camber_session *session) {
    return session->has_view ? &session->latest.shown : NULL;
}

const camber_rollback *camber_session_rollback(const camber_session *session) {
    return session->decoder.rollback;
}

double camber_session_render_tick(camber_session *session, double now) {
    if (!session_is_running(session) || session->stage != SESSION_JOINED)
        return session->latest.shown.tick;
    return timing_render_tick(&session->timing, now);
}

static const camber_client_view *session_show_blend(camber_session *session, double tick) {
    if (!client_view_show(&session->shown, &session->blend, session->decoder.car))
        return NULL;
    session->shown.shown.tick = tick;
    return &session->shown.shown;
}

const camber_client_view *camber_session_interpolate(camber_session *session, double tick) {
    if (!session->has_view)
        return NULL;
    if (!session->history)
        session->history = history_create();
    history *kept = session->history;
    if (!kept || (history_is_empty(kept) && !history_add(kept, &session->decoder.snapshot)) ||
        !history_at(kept, &tick, session->tick_rate, &session->blend))
        return NULL;
    return session_show_blend(session, tick);
}

static bool session_predicts(const camber_session *session) {
    return session->decoder.rollback && session->decoder.car && session_is_running(session) &&
           (session->stage == SESSION_JOINED || session->prediction.started);
}

const camber_client_view *camber_session_present(camber_session *session, double now) {
    if (!session->has_view)
        return NULL;
    if (!session_predicts(session))
        return camber_session_interpolate(session, camber_session_render_tick(session, now));
    const decoder *seen = &session->decoder;
    prediction *ahead = &session->prediction;
    if (!ahead->started)
        prediction_advance(ahead, camber_rollback_predicted(seen->rollback), seen->followed);
    /* One tick back, it lies between the last two that were predicted. */
    double tick = timing_input_tick(&session->timing, now) - 1;
    if (!prediction_at(ahead, &tick, session->tick_rate, now, &session->blend))
        return NULL;
    return session_show_blend(session, tick);
}
