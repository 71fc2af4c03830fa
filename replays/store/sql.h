/* The inside of an archive, and how the modules of replays/ talk to it.
 *
 * Failure is sticky, as a buffer's is: after one, statements do nothing and queries have no rows,
 * until sql_check reports it.
 *
 *     sqlite3_stmt *row = SQL_QUERY(store, "SELECT tick FROM marks WHERE run = ?", sql_int(key));
 *     while (sql_next(store, row))
 *         use(sql_get_u64(row, 0));
 *     return sql_check(store, error);
 *
 * Statements are prepared once and found again by address, so their text must be static. */
#ifndef REPLAYS_STORE_SQL_H
#define REPLAYS_STORE_SQL_H

#include "core/camber.h"
#include "core/data/error.h"
#include "core/math/real.h"
#include "replays/store/demand.h"

#include <sqlite3.h>
#include <zstd.h>

enum { SQL_BUSY_MILLISECONDS = 3000, SQL_RETRY_MILLISECONDS = 1 }; /* for another's lock */
enum { SQL_MAX_STATEMENTS = 128, SQL_KNOWN_SCENES = 4, SQL_DIGEST_SIZE = 33 };

typedef struct archive {
    sqlite3 *db;
    camber_error failure; /* CAMBER_OK while there is none */
    struct {
        const char *text;
        sqlite3_stmt *prepared;
    } statements[SQL_MAX_STATEMENTS];
    uint64_t work, max_work; /* of one step of a query, in calls of the progress handler */
    demand demand;

    int log_pages;   /* checkpoint.c's: as of this connection's last commit */
    bool pretending; /* migration.c's */
    double busy_since;

    /* blob.c's */
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *expander;
    camber_buffer blob;

    /* stored_scene.c's: the scenes that were last stored or loaded */
    struct {
        camber_scene *scene;
        char digest[SQL_DIGEST_SIZE];
    } scenes[SQL_KNOWN_SCENES];
    size_t next_scene;
} archive;

/* Times are stored as ISO 8601 text in UTC. This is SQL for the time that `seconds` is SQL for. */
#define SQL_TIME(seconds) "strftime('%Y-%m-%dT%H:%M:%fZ', " seconds ", 'unixepoch')"

/* Seconds: since 1970, and on a clock that is never set. */
double sql_now(void);
double sql_steady_now(void);

/* ---- Parameters: what they point to must last until the statement is done ---- */

typedef struct sql_value {
    int type; /* SQLITE_INTEGER and so on */
    int64_t integer;
    double real;
    const void *bytes;
    size_t size;
} sql_value;

static inline sql_value sql_int(int64_t integer) {
    return (sql_value){.type = SQLITE_INTEGER, .integer = integer};
}

/* Ticks and seeds fit as they are. Hashes wrap around, and come back from sql_get_u64. */
static inline sql_value sql_u64(uint64_t bits) {
    return sql_int((int64_t)bits);
}

static inline sql_value sql_real(double real) {
    return (sql_value){.type = SQLITE_FLOAT, .real = real};
}

static inline sql_value sql_text(const char *text) {
    return (sql_value){text ? SQLITE_TEXT : SQLITE_NULL, 0, 0, text, text ? strlen(text) : 0};
}

static inline sql_value sql_blob(const void *bytes, size_t size) {
    return (sql_value){bytes ? SQLITE_BLOB : SQLITE_NULL, 0, 0, bytes, size};
}

/* Null for a list, a map or nothing. */
sql_value sql_of_value(camber_value value);
sql_value sql_of_column(sqlite3_stmt *row, int column);

/* ---- Statements ---- */

#define SQL_VALUES(...) (const sql_value[]){__VA_ARGS__}, COUNT_OF(((sql_value[]){__VA_ARGS__}))
#define SQL_QUERY(store, text, ...) sql_query(store, text, SQL_VALUES(__VA_ARGS__))
#define SQL_RUN(store, text, ...) sql_run(store, text, SQL_VALUES(__VA_ARGS__))

sqlite3_stmt *sql_query(archive *store, const char *text, const sql_value *values, size_t count);
bool sql_next(archive *store, sqlite3_stmt *row);

/* Ends a query that has rows left, which would otherwise hold back writers. Takes NULL. */
void sql_stop(sqlite3_stmt *row);

/* Runs a statement to its end. Returns the first column of its last row, or 0 without one. */
int64_t sql_run(archive *store, const char *text, const sql_value *values, size_t count);

/* Runs statements without parameters, and keeps none of them. */
void sql_script(archive *store, const char *text);

/* Has the connection wait for locks. It tries often, to get in between another's short steps. */
void sql_be_patient(archive *store);

void sql_begin(archive *store);

/* Commits, or after any failure rolls back. Then does sql_check. */
bool sql_commit(archive *store, camber_error *error);
void sql_rollback(archive *store);

/* Whether the file's path no longer leads to it. */
bool sql_has_moved(archive *store);

/* ---- Columns ---- */

static inline uint64_t sql_get_u64(sqlite3_stmt *row, int column) {
    return (uint64_t)sqlite3_column_int64(row, column);
}

/* Copies as much as is valid and fits. Null gives "". */
void sql_get_text(sqlite3_stmt *row, int column, char *text, size_t size);

/* Writes the columns into an open map, under their names. Signs after a name ask for more: "bot?"
 * for a boolean, "data{" for the value that its JSON holds, and "class~" to be left out if null. */
void sql_put_columns(sqlite3_stmt *row, camber_buffer *out);

/* ---- Failure ---- */

static inline bool sql_failed(const archive *store) {
    return store->failure.status != CAMBER_OK;
}

/* Notes a failure, unless there is one already. Each returns false. */
PRINTF_LIKE(3) bool sql_fail(archive *store, camber_status status, const char *format, ...);
bool sql_fail_with_code(archive *store, int code);

/* Asks the archive's demand, and notes a failure if that says no. */
bool sql_is_wanted(archive *store);

/* Returns false if there has been a failure, which it moves to `error`. That may be the archive's
 * own, to keep it for a later check. */
bool sql_check(archive *store, camber_error *error);

#endif
