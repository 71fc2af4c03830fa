#include "server/room/realtime/results.h"

#include "server/message/put.h"
#include "server/room/send/roster.h"

void results_open(results *self, room *host) {
    self->state = RESULTS_NONE;
    self->trouble.status = CAMBER_OK;
    host->owes_results = false;
}

static void results_store(results *self, room *host) {
    self->races++;
    self->state = host->recording ? RESULTS_STORING : RESULTS_UNSTORED;
    if (host->recording)
        self->ticket = recording_commit(host->recording);
}

/* A disk that has failed may recover, and those who come later are told so. */
void results_follow(results *self, room *host) {
    if (self->state == RESULTS_NONE && scoreboard_outcome_of(host->scoreboard) > SCOREBOARD_RACING)
        results_store(self, host);
    if (self->state == RESULTS_NONE || self->state == RESULTS_STORED || !host->recording)
        return;
    recorder_verdict verdict =
        recorder_redeem(host->service->recorder, self->ticket, &self->trouble);
    if (verdict != RECORDER_PENDING)
        self->state = verdict == RECORDER_STORED ? RESULTS_STORED : RESULTS_UNSTORED;
    if (host->owes_results != (self->state == RESULTS_STORING)) {
        host->owes_results = !host->owes_results;
        room_relist(host);
    }
}

bool results_are_due(const results *self, const client *member) {
    return self->state > RESULTS_STORING && member->results_seen != self->races;
}

static void results_write_row(const scoreboard_row *row, const client *member, camber_buffer *out) {
    const camber_standing *standing = &row->standing;
    size_t map = camber_open_map(out, NULL);
    camber_put_number(out, "position", row->position);
    roster_write_driver(&(recording_driver){row->car, row->driver.name, row->driver.account,
                                            .bot = row->driver.bot},
                        roster_reader_of(member), out);
    camber_put_bool(out, "finished", standing->finished);
    put_number_or_null(out, "seconds", standing->finished, standing->finish_seconds);
    camber_put_number(out, "laps", standing->laps);
    put_number_or_null(out, "bestLapSeconds", standing->best_lap_seconds > 0,
                       standing->best_lap_seconds);
    put_number_or_null(out, "score", standing->scored, standing->score);
    camber_put_text(out, "ending", scoreboard_ending_name(row->ending));
    if (row->class_name[0])
        camber_put_text(out, "class", row->class_name);
    if (row->handover.lap) {
        size_t handover = camber_open_map(out, "tookOver");
        put_text_or_null(out, "from", row->handover.from);
        camber_put_number(out, "seconds", row->handover.seconds);
        camber_close(out, handover);
    }
    camber_close(out, map);
}

void results_send(const results *self, client *member) {
    if (!results_are_due(self, member))
        return;
    member->results_seen = self->races;
    const room *host = member->room;
    camber_buffer *out = client_message(member, "results", NULL);
    put_text_or_null(out, "run", recording_id(host->recording));
    camber_put_text(out, "outcome",
                    scoreboard_outcome_name(scoreboard_outcome_of(host->scoreboard)));
    camber_put_bool(out, "stored", self->state == RESULTS_STORED);
    if (self->state == RESULTS_UNSTORED && self->trouble.status)
        camber_put_text(out, "trouble", self->trouble.message);
    size_t rows = camber_open_list(out, "results");
    const scoreboard_row *row;
    for (uint32_t position = 1; (row = scoreboard_placed(host->scoreboard, position)); position++)
        results_write_row(row, member, out);
    camber_close(out, rows);
    client_send(member);
}
