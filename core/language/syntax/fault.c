#include "core/language/syntax/fault.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_FAULTS_HELD = 8 }; /* bounds the time that hints take */

bool js_fault_would_keep(const js_fault *self, js_place place) {
    bool earlier = place.line < self->place.line ||
                   (place.line == self->place.line && place.column < self->place.column);
    return !self->count || (earlier && self->count < MAX_FAULTS_HELD);
}

void js_fault_note(js_fault *self, js_place place, const char *format, ...) {
    if (!js_fault_would_keep(self, place))
        return;
    char message[sizeof self->error->message];
    va_list rest;
    va_start(rest, format);
    vsnprintf(message, sizeof message, format, rest);
    va_end(rest);
    error_set(self->error, CAMBER_INVALID, "line %u, column %u: %s", place.line, place.column,
              message);
    self->place = place;
    self->count++;
}
