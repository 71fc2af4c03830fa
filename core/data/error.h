/* Filling in a camber_error. Each returns false, so that `return error_set(...)` fails a call. */
#ifndef CORE_DATA_ERROR_H
#define CORE_DATA_ERROR_H

#include "core/camber/base.h"

#include <stdarg.h>

/* To MinGW's gcc, `printf` means the dialect of Windows's old library, which Camber does not use.
 */
#if defined(_WIN32) && !defined(__clang__)
#define PRINTF_DIALECT gnu_printf
#else
#define PRINTF_DIALECT printf
#endif
#define PRINTF_LIKE(format_at) __attribute__((format(PRINTF_DIALECT, (format_at), (format_at) + 1)))
#define VPRINTF_LIKE(format_at) __attribute__((format(PRINTF_DIALECT, (format_at), 0)))

/* The message is made printable, so it may quote what a user wrote. `error` may be NULL. */
PRINTF_LIKE(3) bool error_set(camber_error *error, camber_status status, const char *format, ...);
VPRINTF_LIKE(3)
bool error_vset(camber_error *error, camber_status status, const char *format, va_list arguments);

/* Puts "WHERE: " before the message of an error that is already set. */
PRINTF_LIKE(2) bool error_prefix(camber_error *error, const char *format, ...);

bool error_no_memory(camber_error *error);

#endif
