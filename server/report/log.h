/* The process's log: one printable line on standard error for each entry, from any thread.
 *
 *     2026-03-14T09:26:53.589Z warning room main: the disk is full
 *     {"time":"2026-03-14T09:26:53.589Z","level":"warning","message":"room main: the disk is full"}
 */
#ifndef SERVER_REPORT_LOG_H
#define SERVER_REPORT_LOG_H

#include "core/data/error.h"

typedef enum log_level { LOG_DEBUG, LOG_INFO, LOG_WARNING, LOG_ERROR } log_level;

typedef enum log_format {
    LOG_TEXT,
    LOG_JSON,
    LOG_BRIEF /* "camber: warning: ...", for commands that soon end */
} log_format;

/* In the order of the enums, and ended by NULL, so that they can be a flag's choices. */
extern const char *const log_level_names[], *const log_format_names[];

enum { LOG_MAX_MESSAGE_BYTES = 1024 }; /* a longer one is cut */

/* Until this is called, the log is LOG_BRIEF from LOG_INFO up. */
void log_configure(log_level least, log_format format);

/* The message may quote what a user wrote. */
PRINTF_LIKE(2) void log_write(log_level level, const char *format, ...);

#define log_debug(...) log_write(LOG_DEBUG, __VA_ARGS__)
#define log_info(...) log_write(LOG_INFO, __VA_ARGS__)
#define log_warning(...) log_write(LOG_WARNING, __VA_ARGS__)
#define log_error(...) log_write(LOG_ERROR, __VA_ARGS__)

#endif
