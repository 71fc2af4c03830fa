#include "replays/store/checkpoint.h"

enum {
    LONG_LOG_PAGES = 1000,
    PATIENCE_MILLISECONDS = 50 /* the next commit tries again */
};

static int checkpoint_merge(sqlite3 *db) {
    int pages, merged;
    int code = sqlite3_wal_checkpoint_v2(db, "main", SQLITE_CHECKPOINT_PASSIVE, &pages, &merged);
    return code == SQLITE_OK && merged < pages ? SQLITE_BUSY : code;
}

int checkpoint_run(archive *store) {
    if (sql_has_moved(store)) /* The guard would lock some other file. */
        return SQLITE_CANTOPEN;
    sqlite3 *guard;
    int code = sqlite3_open_v2(sqlite3_db_filename(store->db, "main"), &guard,
                               SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    if (code == SQLITE_OK) {
        sqlite3_busy_timeout(guard, PATIENCE_MILLISECONDS);
        code = sqlite3_exec(guard, "BEGIN IMMEDIATE", NULL, NULL, NULL);
    }
    if (code == SQLITE_OK)
        code = checkpoint_merge(store->db);
    sqlite3_close(guard);
    return code;
}

bool checkpoint_is_due(const archive *store) {
    return store->log_pages >= LONG_LOG_PAGES;
}

/* The commit has happened, so it must not seem to fail with the checkpoint. */
static int checkpoint_after_commit(void *context, sqlite3 *db, const char *name, int pages) {
    (void)db, (void)name;
    archive *store = context;
    store->log_pages = pages;
    if (checkpoint_is_due(store))
        checkpoint_run(store);
    return SQLITE_OK;
}

void checkpoint_register(archive *store) {
    sqlite3_wal_hook(store->db, checkpoint_after_commit, store);
}
