#include "core/data/reader.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { PATH_BYTES = 240, MESSAGE_BYTES = 260 };

static void reader_path(const reader *at, char path[PATH_BYTES]) {
    if (!at->parent) {
        path[0] = '\0';
        return;
    }
    reader_path(at->parent, path);
    size_t used = strlen(path);
    if (at->key)
        snprintf(path + used, PATH_BYTES - used, "%s%.80s", used ? "." : "", at->key);
    else
        snprintf(path + used, PATH_BYTES - used, "[%zu]", at->index);
}

VPRINTF_LIKE(4)
static void reader_report(const reader *at, camber_error *to, camber_status status,
                          const char *format, va_list arguments) {
    char path[PATH_BYTES], message[MESSAGE_BYTES];
    reader_path(at, path);
    vsnprintf(message, sizeof message, format, arguments);
    error_set(to, status, "%s%s%s", path, path[0] ? ": " : "", message);
}

bool reader_fail(const reader *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    reader_report(at, at->error, CAMBER_INVALID, format, arguments);
    va_end(arguments);
    return false;
}

bool reader_limit(const reader *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    reader_report(at, at->error, CAMBER_LIMIT, format, arguments);
    va_end(arguments);
    return false;
}

void reader_warn(const reader *at, const char *format, ...) {
    if (!at->options || !at->options->warn)
        return;
    camber_error warning;
    va_list arguments;
    va_start(arguments, format);
    reader_report(at, &warning, CAMBER_OK, format, arguments);
    va_end(arguments);
    at->options->warn(at->options->context, warning.message);
}

bool reader_expected(const reader *at, const char *wanted, camber_value got) {
    static const char *const kinds[] = {[CAMBER_ABSENT] = "nothing",
                                        [CAMBER_NULL] = "null",
                                        [CAMBER_BYTES] = "bytes",
                                        [CAMBER_MAP] = "a map"};
    switch (camber_kind_of(got)) {
    case CAMBER_BOOL:
        return reader_fail(at, "must be %s, got %s", wanted, camber_bool(got) ? "true" : "false");
    case CAMBER_NUMBER:
        return reader_fail(at, "must be %s, got %.16g", wanted, camber_number(got));
    case CAMBER_TEXT:
        return reader_fail(at, "must be %s, got \"%.64s\"", wanted, camber_text(got));
    case CAMBER_LIST:
        return reader_fail(at, "must be %s, got a list of %zu", wanted, camber_count(got));
    default:
        return reader_fail(at, "must be %s, got %s", wanted, kinds[camber_kind_of(got)]);
    }
}

bool reader_unknown(const reader *at, const char *what, const text_guess *guess) {
    char hint[140] = "";
    bool typo = guess->best && guess->distance <= 2 && 3 * guess->distance <= strlen(guess->wanted);
    if (guess->best)
        snprintf(hint, sizeof hint, "; the nearest known name is \"%s\"%s%s", guess->best,
                 guess->advice && !typo ? ", and " : "",
                 guess->advice && !typo ? guess->advice : "");
    if ((at->options && at->options->strict) || (at->refuses_typos && typo))
        return reader_fail(at, "unknown %s%s", what, hint);
    reader_warn(at, "unknown %s, ignored%s", what, hint);
    return true;
}
