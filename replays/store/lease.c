#define _GNU_SOURCE /* for locks that belong to a descriptor, not to a process */
#include "replays/store/lease.h"

#include "replays/store/run.h"

#include <fcntl.h>
#include <unistd.h>

static int lease_open(sqlite3 *db, int mode) {
    const char *path = sqlite3_db_filename(db, "main");
    return path && *path ? open(sqlite3_filename_wal(path), mode | O_CLOEXEC) : -1;
}

static struct flock lease_byte(int64_t number) {
    return (struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = number, .l_len = 1};
}

lease lease_take(archive *store) {
    lease held = {lease_open(store->db, O_RDWR), (int64_t)(run_entropy() >> 33)};
    struct flock byte = lease_byte(held.number);
    if (held.file >= 0 && fcntl(held.file, F_OFD_SETLK, &byte) != 0)
        lease_release(&held);
    return held;
}

void lease_release(lease *held) {
    if (held->file >= 0)
        close(held->file);
    held->file = -1;
}

static void lease_held(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    lease probe = {lease_open(sqlite3_context_db_handle(call), O_RDONLY),
                   sqlite3_value_int(arguments[0])};
    struct flock byte = lease_byte(probe.number);
    bool asked = probe.file >= 0 && fcntl(probe.file, F_OFD_GETLK, &byte) == 0;
    sqlite3_result_int(call, asked && byte.l_type != F_UNLCK);
    lease_release(&probe);
}

void lease_register(archive *store) {
    int code = sqlite3_create_function(store->db, "lease_held", 1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                       NULL, lease_held, NULL, NULL);
    if (code != SQLITE_OK)
        sql_fail_with_code(store, code);
}
