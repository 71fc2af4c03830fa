#include "server/room/script_errors.h"

#include "core/world/event.h"
#include "server/report/log.h"

#include <inttypes.h>
#include <stdio.h>

static bool script_errors_claim_mark(script_errors *self, struct script_place place) {
    for (uint32_t i = 0; i < self->mark_count; i++)
        if (self->marked[i].line == place.line && self->marked[i].column == place.column)
            return false;
    if (self->mark_count == SCRIPT_ERRORS_MARKS)
        return false;
    self->marked[self->mark_count++] = place;
    return true;
}

void script_errors_hear(script_errors *self, const camber_event *event) {
    if (event->code != EVENT_GAME_ERROR)
        return;
    self->unlogged++;
    if (self->owes_mark)
        return;
    struct script_place place = {camber_number(camber_get(event->body, "line")),
                                 camber_number(camber_get(event->body, "column"))};
    self->owes_mark = script_errors_claim_mark(self, place);
    snprintf(self->note, sizeof self->note, "game.error: line %.0f, column %.0f: %s", place.line,
             place.column, camber_text(camber_get(event->body, "message")));
    text_make_printable(self->note);
}

void script_errors_report(script_errors *self, const char *room, recording *run, uint64_t tick,
                          uint64_t now_ms) {
    if (self->owes_mark && run)
        recording_add_mark(run, &(recording_mark){.tick = tick, .note = self->note}, NULL);
    self->owes_mark = false;
    if (!self->unlogged || now_ms < self->quiet_until_ms)
        return;
    if (self->unlogged == 1)
        log_warning("room %s: %s", room, self->note);
    else
        log_warning("room %s: %s (and %" PRIu64 " more)", room, self->note, self->unlogged - 1);
    self->unlogged = 0;
    self->quiet_until_ms = now_ms + SCRIPT_ERRORS_QUIET_MS;
}

void script_errors_begin_run(script_errors *self) {
    self->mark_count = 0;
}
