#include "tests/replays/disk.h"

#include <sqlite3.h>
#include <stdbool.h>
#include <stddef.h>

enum { WRITE_LOCK, CHECKPOINT_LOCK }; /* as sqlite.org/walformat.html numbers them */

static disk watched;
static sqlite3_vfs *real_vfs;
static atomic_int writers;
static _Thread_local bool checkpointing;

/* A database and a log have different methods, and each is patched once. */
static struct disk_methods { sqlite3_io_methods real, patched; } database, log_file;

static int disk_write_log(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 at) {
    if (watched.max_log_bytes && at + size > watched.max_log_bytes)
        return SQLITE_FULL;
    if (at + size > watched.longest_log_bytes)
        watched.longest_log_bytes = at + size;
    watched.unsynced_log_writes++;
    return log_file.real.xWrite(file, bytes, size, at);
}

static int disk_sync_log(sqlite3_file *file, int flags) {
    watched.unsynced_log_writes = 0;
    return log_file.real.xSync(file, flags);
}

static int disk_lock(sqlite3_file *file, int lock, int count, int flags) {
    int code = database.real.xShmLock(file, lock, count, flags);
    bool taken = flags & SQLITE_SHM_LOCK;
    if (code == SQLITE_OK && lock == WRITE_LOCK)
        writers += taken ? 1 : -1;
    if (code == SQLITE_OK && lock == CHECKPOINT_LOCK && count == 1) {
        checkpointing = taken;
        watched.checkpoints += taken;
        watched.unguarded_checkpoints += taken && !writers;
    }
    return code;
}

/* SQLite calls this just after it has found that the log's header has changed. */
static int disk_unfetch(sqlite3_file *file, sqlite3_int64 at, void *page) {
    if (checkpointing && watched.in_checkpoint) {
        void (*call)(void) = watched.in_checkpoint;
        watched.in_checkpoint = NULL;
        call();
    }
    return database.real.xUnfetch(file, at, page);
}

static int disk_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *got) {
    (void)vfs;
    int code = real_vfs->xOpen(real_vfs, name, file, flags, got);
    if (code != SQLITE_OK || !(flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_WAL)))
        return code;
    struct disk_methods *methods = flags & SQLITE_OPEN_WAL ? &log_file : &database;
    if (!methods->real.iVersion) {
        methods->real = methods->patched = *file->pMethods;
        log_file.patched.xWrite = disk_write_log;
        log_file.patched.xSync = disk_sync_log;
        database.patched.xShmLock = disk_lock;
        database.patched.xUnfetch = disk_unfetch;
    }
    file->pMethods = &methods->patched;
    return code;
}

disk *disk_watch(void) {
    static sqlite3_vfs vfs;
    real_vfs = sqlite3_vfs_find("unix");
    vfs = *real_vfs;
    vfs.zName = "watched";
    vfs.xOpen = disk_open;
    sqlite3_vfs_register(&vfs, true);
    return &watched;
}
