#include "server/report/log.h"

#include "core/data/text.h"
#include "proto/text/json.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

const char *const log_level_names[] = {"debug", "info", "warning", "error", NULL};
const char *const log_format_names[] = {"text", "json", "brief", NULL};

static _Atomic log_level least_level = LOG_INFO;
static _Atomic log_format line_format = LOG_BRIEF;

enum { TIME_BYTES = 48, FRAME_BYTES = 128 };

void log_configure(log_level least, log_format format) {
    least_level = least;
    line_format = format;
}

static void log_time(char text[TIME_BYTES]) {
    struct timespec now;
    struct tm parts;
    clock_gettime(CLOCK_REALTIME, &now);
    size_t used = strftime(text, TIME_BYTES, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    snprintf(text + used, TIME_BYTES - used, ".%03ldZ", now.tv_nsec / 1000000);
}

/* Allocates nothing, so that running out of memory can be logged. */
static void log_json(const char *time, log_level level, const char *message) {
    uint8_t packed[LOG_MAX_MESSAGE_BYTES + FRAME_BYTES];
    uint8_t text[2 * LOG_MAX_MESSAGE_BYTES + FRAME_BYTES]; /* a printable byte escapes to two */
    camber_buffer entry = {.data = packed, .capacity = sizeof packed, .fixed = true};
    camber_buffer line = {.data = text, .capacity = sizeof text, .fixed = true};
    size_t map = camber_open_map(&entry, NULL);
    camber_put_text(&entry, "time", time);
    camber_put_text(&entry, "level", log_level_names[level]);
    camber_put_text(&entry, "message", message);
    camber_close(&entry, map);
    json_write(camber_value_in(&entry), &line);
    fprintf(stderr, "%.*s\n", (int)line.size, (const char *)text);
}

/* Each entry is one call of stdio, whose lock keeps it whole among threads. */
void log_write(log_level level, const char *format, ...) {
    if (level < least_level)
        return;
    char message[LOG_MAX_MESSAGE_BYTES + 1], time[TIME_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    text_make_printable(message);
    log_time(time);

    log_format form = line_format;
    if (form == LOG_JSON)
        log_json(time, level, message);
    else if (form == LOG_TEXT)
        fprintf(stderr, "%s %s %s\n", time, log_level_names[level], message);
    else
        fprintf(stderr, "camber: %s%s\n", level == LOG_WARNING ? "warning: " : "", message);
}
