#include "tools/cli/output.h"

#include "proto/text/json.h"
#include "server/report/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static camber_buffer line;
static int first_failure; /* an errno */

int output_failure(const camber_error *error) {
    log_error("%s", error->message);
    if (error->status == CAMBER_ENVIRONMENT || error->status == CAMBER_NO_MEMORY)
        return STATUS_ENVIRONMENT;
    return error->status == CAMBER_DAMAGED ? STATUS_VERDICT : STATUS_USAGE;
}

int output_misuse(const char *format, ...) {
    camber_error error = {.status = CAMBER_INVALID};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    return output_failure(&error);
}

static bool output_value(camber_value value, void (*format)(camber_value, camber_buffer *)) {
    if (first_failure)
        return false;
    camber_buffer_clear(&line);
    format(value, &line);
    camber_buffer_append(&line, "\n", 1);
    if (!value.at || line.failed)
        first_failure = ENOMEM;
    else if (fwrite(line.data, 1, line.size, stdout) != line.size)
        first_failure = errno;
    return !first_failure;
}

bool output_json(camber_value value) {
    return output_value(value, isatty(STDOUT_FILENO) ? json_write_indented : json_write);
}

bool output_json_line(camber_value value) {
    return output_value(value, json_write);
}

int output_finish(int status) {
    camber_buffer_free(&line);
    if (fflush(stdout) != 0 && !first_failure)
        first_failure = errno;
    if (ferror(stdout) && !first_failure)
        first_failure = EIO;
    /* A reader that has seen enough, such as head, needs no complaint. */
    if (first_failure && first_failure != EPIPE)
        log_error("cannot write to standard output: %s", strerror(first_failure));
    return first_failure ? STATUS_ENVIRONMENT : status;
}
