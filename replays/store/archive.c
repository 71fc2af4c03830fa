#include "replays/store/archive.h"

#include "replays/store/checkpoint.h"
#include "replays/store/lease.h"
#include "replays/store/migration.h"
#include "replays/store/stored_scene.h"
#include "replays/store/tables.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_ROW_BYTES = 256 << 20,
    /* One step of a query may take BASE_WORK units, and one more for each BYTES_PER_UNIT of the
     * file, which is many times what reading all of it takes. */
    INSTRUCTIONS_PER_UNIT = 10000,
    BASE_WORK = 5000,
    BYTES_PER_UNIT = 1000
};

static int archive_overworked(void *context) {
    archive *store = context;
    return !sql_is_wanted(store) || (store->max_work && ++store->work > store->max_work);
}

/* A bug report is a stranger's file, so nothing in it gets to run. */
static void archive_distrust(archive *store) {
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_drop_modules(store->db, NULL);
    sqlite3_limit(store->db, SQLITE_LIMIT_LENGTH, MAX_ROW_BYTES);
    sqlite3_progress_handler(store->db, INSTRUCTIONS_PER_UNIT, archive_overworked, store);
    sql_script(store, "PRAGMA cell_size_check = ON; PRAGMA mmap_size = 0");
}

/* As a URI, so that no name is special: not ":memory:", nor one that starts with "file:". SQLite's
 * %c takes a code point, so it would spoil the bytes of a name that is not ASCII. */
static char *archive_uri(const char *path, const char *query) {
    sqlite3_str *uri = sqlite3_str_new(NULL);
    sqlite3_str_appendall(uri, path[0] == '/' ? "file://" : "file:./");
    for (const char *at = path; *at; at++) {
        if (strchr("%?#", *at))
            sqlite3_str_appendf(uri, "%%%02x", *at);
        else
            sqlite3_str_appendchar(uri, 1, *at);
    }
    sqlite3_str_appendall(uri, query);
    return sqlite3_str_finish(uri);
}

/* Returns NULL only for lack of memory. Any other failure is the archive's. */
static archive *archive_connect(const char *path, const char *query, int mode) {
    archive *store = calloc(1, sizeof *store);
    char *uri = path ? archive_uri(path, query) : sqlite3_mprintf(":memory:");
    if (!store || !uri) {
        free(store);
        sqlite3_free(uri);
        return NULL;
    }
    int code = sqlite3_open_v2(uri, &store->db, mode | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
    sqlite3_free(uri);
    if (code != SQLITE_OK) {
        sql_fail_with_code(store, code);
        return store;
    }
    sql_be_patient(store);
    archive_distrust(store);
    checkpoint_register(store);
    lease_register(store);
    sql_script(store, "PRAGMA cache_size = -512");
    return store;
}

static archive *archive_settle(archive *store, camber_error *error) {
    if (!store)
        error_no_memory(error);
    else if (sql_check(store, error))
        return store;
    archive_close(store);
    return NULL;
}

static bool archive_find(const char *path, struct stat *about, camber_error *error) {
    if (stat(path, about) != 0 || access(path, R_OK) != 0)
        return error_set(error, CAMBER_INVALID, "%s", strerror(errno));
    return S_ISREG(about->st_mode) ||
           error_set(error, CAMBER_INVALID, "not a Camber recording: not a plain file");
}

/* The size of a file that SQLite keeps beside the database, or -1 if there is none. */
static off_t archive_size_beside(const char *real_path, const char *suffix) {
    char name[PATH_MAX + sizeof "-journal"];
    struct stat about;
    snprintf(name, sizeof name, "%s%s", real_path, suffix);
    return stat(name, &about) == 0 ? about.st_size : -1;
}

static bool archive_folder_is_writable(const char *real_path) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s/", (int)(strrchr(real_path, '/') - real_path), real_path);
    return access(folder, W_OK) == 0;
}

/* With a log beside it, only a read-only connection leaves the log unmerged. With none, SQLite
 * makes an empty one that only a writable connection removes again. Where it cannot make one, it
 * must be told that the file is immutable, which would make it ignore a log if there were any. */
static archive *archive_connect_to_read(const char *real_path) {
    off_t log = archive_size_beside(real_path, "-wal");
    off_t journal = archive_size_beside(real_path, "-journal");
    bool writable = access(real_path, W_OK) == 0 && archive_folder_is_writable(real_path);
    if (log <= 0 && journal < 0 && writable)
        return archive_connect(real_path, "", SQLITE_OPEN_READWRITE);
    bool alone = log < 0 && journal < 0;
    return archive_connect(real_path, alone ? "?immutable=1" : "", SQLITE_OPEN_READONLY);
}

/* SQLite reads a log through an index beside it, and says only that a file is missing. */
static bool archive_can_read_log(const char *real_path, camber_error *error) {
    return archive_size_beside(real_path, "-wal") < 0 ||
           archive_size_beside(real_path, "-shm") >= 0 || archive_folder_is_writable(real_path) ||
           error_set(error, CAMBER_ENVIRONMENT,
                     "its -wal file cannot be read in a read-only folder without its -shm file; "
                     "copy the database and the -wal file to a writable one");
}

static void archive_refuse_empty(archive *store) {
    sql_fail(store, CAMBER_INVALID, "not a Camber recording: the file is empty");
}

archive *archive_open(const char *path, camber_error *error) {
    struct stat about;
    char real_path[PATH_MAX];
    if (!archive_find(path, &about, error))
        return NULL;
    if (!realpath(path, real_path)) {
        error_set(error, CAMBER_INVALID, "%s", strerror(errno));
        return NULL;
    }
    if (!archive_can_read_log(real_path, error))
        return NULL;
    archive *store = archive_connect_to_read(real_path);
    if (store) {
        store->max_work = BASE_WORK + (uint64_t)about.st_size / BYTES_PER_UNIT;
        int version = tables_version(store);
        if (!version)
            archive_refuse_empty(store);
        else if (version < TABLES_VERSION)
            migration_pretend(store);
        sql_script(store, "PRAGMA query_only = ON");
    }
    return archive_settle(store, error);
}

archive *archive_open_again(archive *store, camber_error *error) {
    return archive_open(sqlite3_db_filename(store->db, "main"), error);
}

/* Changing the journal is the one wait that SQLite may refuse outright, lest two servers that start
 * together wait for each other. */
static void archive_start_log(archive *store) {
    enum { PAUSE_MILLISECONDS = 20 };
    int code = SQLITE_BUSY;
    for (double end = sql_now() + SQL_BUSY_MILLISECONDS / 1e3; sql_now() < end;) {
        code = sqlite3_exec(store->db, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
        if (code != SQLITE_BUSY)
            break;
        sqlite3_sleep(PAUSE_MILLISECONDS);
    }
    if (code != SQLITE_OK)
        sql_fail_with_code(store, code);
}

static void archive_prepare_to_write(archive *store, archive_writing how) {
    bool empty = !tables_version(store);
    if (empty && how == ARCHIVE_EDIT)
        archive_refuse_empty(store);
    if (!sql_failed(store) && sqlite3_db_readonly(store->db, "main"))
        sql_fail_with_code(store, SQLITE_READONLY);
    sql_script(store, "PRAGMA synchronous = EXTRA"); /* a commit outlives a power cut */
    if (empty)                                       /* so that pruning can give space back */
        sql_script(store, "PRAGMA auto_vacuum = INCREMENTAL");
    sql_begin(store);
    int version = tables_version(store);
    if (!version) {
        tables_create(store);
    } else if (version < TABLES_VERSION) {
        migration_apply(store);
        tables_stamp(store);
    }
    tables_index(store);
    sql_commit(store, &store->failure);
    if (!sql_failed(store) && how == ARCHIVE_RECORD)
        archive_start_log(store);
    /* Some builds of SQLite would write zeros over each page that is freed, through the log. */
    sql_script(store, "PRAGMA journal_size_limit = 4194304; PRAGMA secure_delete = FAST");
}

archive *archive_open_to_write(const char *path, archive_writing how, camber_error *error) {
    struct stat about;
    bool exists = stat(path, &about) == 0;
    if ((exists || how == ARCHIVE_EDIT) && !archive_find(path, &about, error))
        return NULL;
    archive *store = archive_connect(path, "", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    if (store && !sql_failed(store))
        archive_prepare_to_write(store, how);
    return archive_settle(store, error);
}

archive *archive_create_compact(const char *path, camber_error *error) {
    archive *store = archive_connect(path, "", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    if (store && !sql_failed(store)) {
        char layout[64];
        snprintf(layout, sizeof layout, "PRAGMA page_size = %d; PRAGMA journal_mode = MEMORY",
                 ARCHIVE_COMPACT_PAGE_BYTES);
        sql_script(store, layout);
        sql_begin(store);
        tables_create(store);
        sql_commit(store, &store->failure);
    }
    return archive_settle(store, error);
}

void archive_heed(archive *store, demand asker) {
    store->demand = asker;
}

bool archive_is_database(const char *path) {
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic];
    struct stat about;
    FILE *file = archive_find(path, &about, NULL) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    bool database = fread(start, sizeof start, 1, file) && memcmp(start, magic, sizeof magic) == 0;
    fclose(file);
    return database;
}

bool archive_check(archive *store, camber_error *error) {
    sqlite3_stmt *row = sql_query(store, "PRAGMA integrity_check(1)", NULL, 0);
    if (sql_next(store, row)) {
        char finding[256];
        sql_get_text(row, 0, finding, sizeof finding);
        const char *last_line = strrchr(finding, '\n');
        if (strcmp(finding, "ok") != 0)
            sql_fail(store, CAMBER_DAMAGED, "the file is damaged: %s",
                     last_line ? last_line + 1 : finding);
        sql_stop(row);
    }
    return sql_check(store, error);
}

void archive_close(archive *store) {
    if (!store)
        return;
    for (size_t i = 0; i < SQL_MAX_STATEMENTS; i++)
        sqlite3_finalize(store->statements[i].prepared);
    sqlite3_close(store->db);
    stored_scene_forget_all(store);
    ZSTD_freeCCtx(store->compressor);
    ZSTD_freeDCtx(store->expander);
    camber_buffer_free(&store->blob);
    free(store);
}
