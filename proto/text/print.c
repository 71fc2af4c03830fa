#include "proto/text/print.h"

#include <stdarg.h>
#include <stdio.h>

void print_into(camber_buffer *out, const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = (char *)camber_buffer_extend(out, size);
    if (text) {
        vsnprintf(text, size, format, again);
        out->size--;
    }
    va_end(again);
    va_end(arguments);
}
