#include "core/language/syntax/fault.h"

#include <stdarg.h>

enum { MAX_FAULTS_HELD = 8 }; /* bounds the time that hints take */

bool js_fault_would_keep(const js_fault *self, js_place place) {
    bool earlier = place.line < self->place.line ||
                   (place.line == self->place.line && place.column < self->place.column);
    return !self->count || (earlier && self->count < MAX_FAULTS_HELD);
}

void js_fault_note(js_fault *self, js_place place, const char *format, ...) {
    if (!js_fault_would_keep(self, place))
        return;
    va_list arguments;
    va_start(arguments, format);
    error_vset(self->error, CAMBER_INVALID, format, arguments);
    va_end(arguments);
    error_prefix(self->error, "line %u, column %u", place.line, place.column);
    self->place = place;
    self->count++;
}
