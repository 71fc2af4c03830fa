/* printf into a buffer. */
#ifndef PROTO_TEXT_PRINT_H
#define PROTO_TEXT_PRINT_H

#include "core/data/error.h"

/* Appends the text without a NUL; check `out->failed`. */
PRINTF_LIKE(2) void print_into(camber_buffer *out, const char *format, ...);

#endif
