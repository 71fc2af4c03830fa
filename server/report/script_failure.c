#include "server/report/script_failure.h"

#include "core/world/event.h"

#include <stdio.h>

void script_failure_hear(void *failure, const camber_event *event) {
    script_failure *self = failure;
    if (event->code != EVENT_GAME_ERROR || self->count++)
        return;
    self->tick = (uint64_t)camber_number(camber_get(event->body, "tick"));
    self->line = (uint32_t)camber_number(camber_get(event->body, "line"));
    self->column = (uint32_t)camber_number(camber_get(event->body, "column"));
    snprintf(self->message, sizeof self->message, "%s",
             camber_text(camber_get(event->body, "message")));
    text_make_printable(self->message);
}

void script_failure_write(const script_failure *self, camber_buffer *out) {
    camber_put_number(out, "tick", (double)self->tick);
    camber_put_text(out, "message", self->message);
    camber_put_number(out, "line", self->line);
    camber_put_number(out, "column", self->column);
    camber_put_number(out, "count", (double)self->count);
}
