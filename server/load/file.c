#include "server/load/file.h"

#include "core/data/error.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_BYTES = 65536 };

static bool file_fail(camber_error *error, camber_status status, const char *doing, int code) {
    char reason[128] = "unknown error";
    strerror_r(code, reason, sizeof reason);
    reason[0] = (char)tolower((unsigned char)reason[0]);
    return error_set(error, status, "cannot %s it: %s", doing, reason);
}

static bool file_fail_reading(camber_error *error, int code) {
    if (code == EISDIR)
        return error_set(error, CAMBER_INVALID, "is a folder, not a file");
    bool named_badly = code == ENOENT || code == ENOTDIR || code == EACCES || code == ELOOP ||
                       code == ENAMETOOLONG;
    return file_fail(error, named_badly ? CAMBER_INVALID : CAMBER_ENVIRONMENT, "read", code);
}

static bool file_drain(int descriptor, size_t max_bytes, camber_buffer *out, camber_error *error) {
    for (size_t start = out->size; out->size - start <= max_bytes;) {
        uint8_t *room = camber_buffer_extend(out, READ_BYTES);
        if (!room)
            return error_no_memory(error);
        ssize_t got = read(descriptor, room, READ_BYTES);
        out->size -= READ_BYTES - (got > 0 ? (size_t)got : 0);
        if (got == 0)
            return true;
        if (got < 0 && errno != EINTR)
            return file_fail_reading(error, errno);
    }
    if (max_bytes % (1 << 20) == 0)
        return error_set(error, CAMBER_LIMIT, "is larger than the limit of %zu MiB (%zu bytes)",
                         max_bytes >> 20, max_bytes);
    return error_set(error, CAMBER_LIMIT, "is larger than the limit of %zu bytes", max_bytes);
}

bool file_read(const char *path, size_t max_bytes, camber_buffer *out, camber_error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return file_fail_reading(error, errno);
    bool drained = file_drain(descriptor, max_bytes, out, error);
    close(descriptor);
    return drained;
}

/* Writes all the bytes and closes. Returns 0 or an errno. */
static int file_fill(int descriptor, const uint8_t *bytes, size_t size) {
    int code = 0;
    for (size_t done = 0; done < size && !code;) {
        ssize_t put = write(descriptor, bytes + done, size - done);
        if (put >= 0)
            done += (size_t)put;
        else if (errno != EINTR)
            code = errno;
    }
    return close(descriptor) != 0 && !code ? errno : code;
}

static int file_write_through(const char *path, const void *bytes, size_t size) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return descriptor < 0 ? errno : file_fill(descriptor, bytes, size);
}

static int file_replace(const char *path, mode_t mode, const void *bytes, size_t size) {
    char draft[PATH_MAX];
    if (snprintf(draft, sizeof draft, "%s.%ld.part", path, (long)getpid()) >= (int)sizeof draft)
        return ENAMETOOLONG;
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0)
        return errno;
    int code = file_fill(descriptor, bytes, size);
    if (!code && rename(draft, path) != 0)
        code = errno;
    if (code)
        unlink(draft);
    return code;
}

bool file_write(const char *path, const void *bytes, size_t size, camber_error *error) {
    struct stat old;
    bool exists = lstat(path, &old) == 0;
    int code = exists && !S_ISREG(old.st_mode)
                   ? file_write_through(path, bytes, size)
                   : file_replace(path, exists ? old.st_mode & 0777 : 0666, bytes, size);
    return !code || file_fail(error, CAMBER_ENVIRONMENT, "write", code);
}
