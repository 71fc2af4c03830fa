/* Whole files in and out. These block. Their errors do not name the file: add error_prefix. */
#ifndef SERVER_LOAD_FILE_H
#define SERVER_LOAD_FILE_H

#include "core/camber.h"

/* Appends the file, which may be a pipe, to `out`. One that is missing, forbidden or a folder is
 * CAMBER_INVALID, and one of more than `max_bytes` is CAMBER_LIMIT. */
bool file_read(const char *path, size_t max_bytes, camber_buffer *out, camber_error *error);

/* Replaces the file all at once, so that a failure (CAMBER_ENVIRONMENT) leaves the old one whole.
 * A pipe, a device or a link is written through instead. */
bool file_write(const char *path, const void *bytes, size_t size, camber_error *error);

#endif
