#include "server/message/mark_requests.h"

#include "server/report/log.h"
#include "server/room/room.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* A client that predicts is ahead of the room, so a tick yet to come stands for the present. */
static bool mark_requests_read(const client *sender, camber_value message, recording_mark *mark,
                               refusal *why) {
    const room *host = sender->room;
    *mark = (recording_mark){.tick = room_tick(host)};
    if (sender->seat != CLIENT_NO_SEAT)
        mark->by = room_driver(host, (uint32_t)sender->seat);
    else
        mark->by = identity_as_driver(&sender->who);
    return request_read_tick(message, host->first_tick, mark->tick, &mark->tick, why);
}

static bool mark_requests_read_note(const room *host, camber_value message,
                                    char note[RECORDING_MAX_NOTE_BYTES + 1], refusal *why) {
    camber_value given = camber_get(message, "note");
    if (!request_check_kind("note", given, CAMBER_TEXT, why))
        return false;
    if (!host->recording)
        return refuse(why, REFUSAL_NOT_NOW, "%s: this room is not recorded",
                      camber_text(camber_get(message, "type")));
    if (strlen(camber_text(given)) > RECORDING_MAX_NOTE_BYTES)
        return refuse(why, REFUSAL_INVALID, "note: may have %d bytes, got %zu",
                      RECORDING_MAX_NOTE_BYTES, strlen(camber_text(given)));
    text_append(note, camber_text(given));
    text_make_printable(note);
    return true;
}

static bool mark_requests_answer_once_stored(client *sender, mark_reply *reply) {
    reply->ticket = recording_commit(sender->room->recording);
    mark_replies_owe(&sender->room->mark_replies, sender, reply);
    return true;
}

bool mark_requests_mark(client *sender, camber_value message, refusal *why) {
    room *host = sender->room;
    recording *run = host->recording;
    char note[RECORDING_MAX_NOTE_BYTES + 1];
    recording_mark mark;
    if (!mark_requests_read(sender, message, &mark, why) ||
        !mark_requests_read_note(host, message, note, why))
        return false;
    mark.note = camber_get(message, "note").at ? note : NULL;
    mark_reply *reply = calloc(1, sizeof *reply);
    if (!reply)
        return error_no_memory(&why->error);
    if (!(reply->about.mark = mark_quota_add(&host->mark_quota, sender, run, &mark, why))) {
        free(reply);
        return error_prefix(&why->error, "mark");
    }
    snprintf(reply->about.run, sizeof reply->about.run, "%s", recording_id(run));
    reply->about.tick = mark.tick;
    return mark_requests_answer_once_stored(sender, reply);
}

bool mark_requests_note(client *sender, camber_value message, refusal *why) {
    const struct client_mark *last = &sender->marks.last;
    char note[RECORDING_MAX_NOTE_BYTES + 1];
    if (!camber_get(message, "note").at)
        return refuse(why, REFUSAL_INVALID, "note: must be given");
    if (!mark_requests_read_note(sender->room, message, note, why))
        return false;
    if (!last->mark || sender->marks.unanswered)
        return refuse(why, REFUSAL_NOT_NOW,
                      "note: may be sent once after each `marked` of this connection");
    mark_reply *reply = malloc(sizeof *reply);
    if (!reply)
        return error_no_memory(&why->error);
    *reply = (mark_reply){.about = *last, .is_note = true};
    if (recording_set_note(sender->room->recording, last->run, last->mark, note, &why->error))
        return mark_requests_answer_once_stored(sender, reply);
    free(reply);
    return false;
}

/* The client gets its fresh state even when its upload is not stored. */
bool mark_requests_desync(client *sender, camber_value message, refusal *why) {
    room *host = sender->room;
    camber_value state = camber_get(message, "state");
    recording_mark mark;
    if (sender->stream.kind != STREAM_MIRROR)
        return refuse(why, REFUSAL_NOT_NOW, "desync: is for clients of the mirror stream");
    if (!mark_requests_read(sender, message, &mark, why) ||
        !request_check_kind("state", state, CAMBER_BYTES, why))
        return false;
    mark.note = "desync";
    mark.state = camber_bytes(state, &mark.state_size);
    uint32_t number = mark.state_size ? mark_quota_add(&host->mark_quota, sender, host->recording,
                                                       &mark, &(refusal){0})
                                      : 0;
    if (number)
        log_warning("room %s: a client went out of step at tick %" PRIu64 ": mark %u of run %s",
                    host->plan.name, mark.tick, number, recording_id(host->recording));
    metrics_add(&host->loop->metrics, METRIC_DESYNCS, 1);
    stream_restart(sender->subscriber);
    sender->behind = true;
    return true;
}
