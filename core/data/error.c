#include "core/data/error.h"

#include "core/data/text.h"

#include <stdarg.h>
#include <stdio.h>

bool error_vset(camber_error *error, camber_status status, const char *format, va_list arguments) {
    if (!error)
        return false;
    /* Formatted aside, since an argument may be the old message. */
    camber_error fresh = {.status = status};
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    text_make_printable(fresh.message);
    *error = fresh;
    return false;
}

bool error_set(camber_error *error, camber_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_vset(error, status, format, arguments);
    va_end(arguments);
    return false;
}

bool error_prefix(camber_error *error, const char *format, ...) {
    if (!error)
        return false;
    char where[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(where, sizeof where, format, arguments);
    va_end(arguments);
    return error_set(error, error->status, "%s: %s", where, error->message);
}

bool error_no_memory(camber_error *error) {
    return error_set(error, CAMBER_NO_MEMORY, "out of memory");
}
