#include "server/report/refusal.h"

#include "core/camber.h"

#include <stdarg.h>

static const refusal_kind refusal_kinds[] = {[REFUSAL_INVALID] = {"invalid", 400, false},
                                             [REFUSAL_NOT_NOW] = {"not_now", 409, false},
                                             [REFUSAL_UNAUTHORIZED] = {"unauthorized", 401, false},
                                             [REFUSAL_FORBIDDEN] = {"forbidden", 403, false},
                                             [REFUSAL_NOT_FOUND] = {"not_found", 404, false},
                                             [REFUSAL_BAD_METHOD] = {"invalid", 405, false},
                                             [REFUSAL_ROOM_EXISTS] = {"room_exists", 409, false},
                                             [REFUSAL_ROOM_FULL] = {"room_full", 409, false},
                                             [REFUSAL_SEAT_TAKEN] = {"seat_taken", 409, false},
                                             [REFUSAL_BAD_RESUME] = {"bad_resume", 403, false},
                                             [REFUSAL_BAD_STATE] = {"bad_state", 500, false},
                                             [REFUSAL_OVERLOADED] = {"overloaded", 503, false},
                                             [REFUSAL_QUOTA] = {"quota", 429, false},
                                             [REFUSAL_INTERNAL] = {"internal", 500, false},
                                             [REFUSAL_FRAMING] = {"framing", 400, true},
                                             [REFUSAL_LIMIT] = {"limit", 413, true},
                                             [REFUSAL_CAPACITY] = {"limit", 503, true},
                                             [REFUSAL_SLOW] = {"slow", 408, true},
                                             [REFUSAL_STALLED] = {"stalled", 408, true}};

static const refusal_code refusal_codes_by_status[] = {
    [CAMBER_OK] = REFUSAL_INTERNAL,        [CAMBER_INVALID] = REFUSAL_INVALID,
    [CAMBER_LIMIT] = REFUSAL_LIMIT,        [CAMBER_DAMAGED] = REFUSAL_BAD_STATE,
    [CAMBER_TOO_NEW] = REFUSAL_BAD_STATE,  [CAMBER_MISMATCH] = REFUSAL_BAD_STATE,
    [CAMBER_NO_MEMORY] = REFUSAL_INTERNAL, [CAMBER_ENVIRONMENT] = REFUSAL_INTERNAL};

bool refuse(refusal *why, refusal_code code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_vset(&why->error, CAMBER_INVALID, format, arguments);
    va_end(arguments);
    return refuse_as(why, code);
}

bool refuse_as(refusal *why, refusal_code code) {
    why->code = code;
    return false;
}

const refusal_kind *refusal_kind_of(const refusal *why) {
    return &refusal_kinds[why->code ? why->code : refusal_codes_by_status[why->error.status]];
}

void refusal_write(const refusal *why, camber_buffer *out) {
    camber_put_text(out, "code", refusal_kind_of(why)->name);
    camber_put_text(out, "message", why->error.message);
}
