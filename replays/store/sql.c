#include "replays/store/sql.h"

#include "core/data/field.h"
#include "core/data/text.h"
#include "proto/text/json.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

enum { MAX_KEY_SIZE = 32, MAX_TEXT_SIZE = 4096 /* of a name or a note that is handed on */ };
enum { MAX_JSON_DEPTH = 16 };

static double sql_read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double sql_now(void) {
    return sql_read_clock(CLOCK_REALTIME);
}

double sql_steady_now(void) {
    return sql_read_clock(CLOCK_MONOTONIC);
}

bool sql_fail(archive *store, camber_status status, const char *format, ...) {
    if (sql_failed(store))
        return false;
    va_list arguments;
    va_start(arguments, format);
    error_vset(&store->failure, status, format, arguments);
    va_end(arguments);
    return false;
}

bool sql_fail_with_code(archive *store, int code) {
    const char *said = sqlite3_errmsg(store->db);
    int cause = sqlite3_system_errno(store->db);
    switch (code & 0xff) {
    case SQLITE_NOMEM:
        return sql_fail(store, CAMBER_NO_MEMORY, "out of memory");
    case SQLITE_NOTADB:
        return sql_fail(store, CAMBER_INVALID, "not a Camber recording: not a SQLite database");
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
    case SQLITE_PROTOCOL:
        return sql_fail(store, CAMBER_ENVIRONMENT, "the database is locked by another program");
    case SQLITE_FULL:
        return sql_fail(store, CAMBER_ENVIRONMENT, "the disk is full");
    case SQLITE_READONLY:
    case SQLITE_PERM:
        if (sqlite3_extended_errcode(store->db) == SQLITE_READONLY_ROLLBACK)
            return sql_fail(store, CAMBER_ENVIRONMENT,
                            "a write to it was cut short, and only a writer may undo that: keep "
                            "its -journal file, and run the verb that wrote it again");
        return sql_fail(store, CAMBER_ENVIRONMENT, "the database or its folder is read-only");
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        return sql_fail(store, CAMBER_ENVIRONMENT, "%s%s%s", said, cause ? ": " : "",
                        cause ? strerror(cause) : "");
    case SQLITE_INTERRUPT:
        return sql_fail(store, CAMBER_DAMAGED, "the file is damaged: a query on it does not end");
    default: /* Our statements are sound, so any other complaint is about the file. */
        return sql_fail(store, CAMBER_DAMAGED, "the file is damaged: %s", said);
    }
}

bool sql_is_wanted(archive *store) {
    const demand *asker = &store->demand;
    return !asker->is_wanted || asker->is_wanted(asker->context) ||
           sql_fail(store, CAMBER_ENVIRONMENT, "the work was called off");
}

bool sql_check(archive *store, camber_error *error) {
    if (!sql_failed(store))
        return true;
    camber_error failure = store->failure;
    store->failure.status = CAMBER_OK;
    if (error)
        *error = failure;
    return false;
}

sql_value sql_of_value(camber_value value) {
    size_t size;
    const uint8_t *bytes = camber_bytes(value, &size);
    switch (camber_kind_of(value)) {
    case CAMBER_BOOL:
        return sql_int(camber_bool(value));
    case CAMBER_NUMBER: /* An INTEGER column makes a whole one of it. */
        return sql_real(camber_number(value));
    case CAMBER_TEXT:
        return sql_text(camber_text(value));
    case CAMBER_BYTES:
        return sql_blob(bytes, size);
    default:
        return sql_text(NULL);
    }
}

sql_value sql_of_column(sqlite3_stmt *row, int column) {
    sql_value value = {.type = sqlite3_column_type(row, column)};
    if (value.type == SQLITE_INTEGER || value.type == SQLITE_FLOAT) {
        value.integer = sqlite3_column_int64(row, column);
        value.real = sqlite3_column_double(row, column);
    } else {
        const void *bytes = sqlite3_column_blob(row, column);
        value.bytes = bytes ? bytes : "";
        value.size = bytes ? (size_t)sqlite3_column_bytes(row, column) : 0;
    }
    return value;
}

static int sql_bind(sqlite3_stmt *statement, int place, const sql_value *value) {
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, place, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, place, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text64(statement, place, value->bytes, value->size, SQLITE_STATIC,
                                   SQLITE_UTF8);
    case SQLITE_BLOB:
        return sqlite3_bind_blob64(statement, place, value->bytes, value->size, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, place);
    }
}

sqlite3_stmt *sql_query(archive *store, const char *text, const sql_value *values, size_t count) {
    if (sql_failed(store))
        return NULL;
    size_t at = 0;
    while (store->statements[at].text && store->statements[at].text != text)
        at++;
    assert(at < SQL_MAX_STATEMENTS - 1);
    sqlite3_stmt **prepared = &store->statements[at].prepared;
    store->statements[at].text = text;
    sql_stop(*prepared);

    int code = SQLITE_OK;
    if (!*prepared)
        code = sqlite3_prepare_v3(store->db, text, -1, SQLITE_PREPARE_PERSISTENT, prepared, NULL);
    for (size_t i = 0; i < count && code == SQLITE_OK; i++)
        code = sql_bind(*prepared, (int)i + 1, &values[i]);
    if (code != SQLITE_OK)
        sql_fail_with_code(store, code);
    return *prepared;
}

bool sql_next(archive *store, sqlite3_stmt *row) {
    store->work = 0;
    int code = sql_failed(store) || !sql_is_wanted(store) ? SQLITE_DONE : sqlite3_step(row);
    if (code == SQLITE_ROW)
        return true;
    if (code != SQLITE_DONE)
        sql_fail_with_code(store, code);
    sql_stop(row);
    return false;
}

void sql_stop(sqlite3_stmt *row) {
    sqlite3_reset(row);
}

int64_t sql_run(archive *store, const char *text, const sql_value *values, size_t count) {
    int64_t result = 0;
    for (sqlite3_stmt *row = sql_query(store, text, values, count); sql_next(store, row);)
        result = sqlite3_column_int64(row, 0);
    return result;
}

void sql_script(archive *store, const char *text) {
    int code = sql_failed(store) ? SQLITE_OK : sqlite3_exec(store->db, text, NULL, NULL, NULL);
    if (code != SQLITE_OK)
        sql_fail_with_code(store, code);
}

static int sql_on_busy(void *context, int tries) {
    archive *store = context;
    if (!tries)
        store->busy_since = sql_steady_now();
    sqlite3_sleep(SQL_RETRY_MILLISECONDS);
    return sql_steady_now() - store->busy_since < SQL_BUSY_MILLISECONDS / 1e3;
}

void sql_be_patient(archive *store) {
    sqlite3_busy_handler(store->db, sql_on_busy, store);
}

/* Taking the lock at once means that waiting for it can succeed. A reader that turns into a writer
 * is refused outright if another has committed in between. */
void sql_begin(archive *store) {
    sql_run(store, "BEGIN IMMEDIATE", NULL, 0);
}

void sql_rollback(archive *store) {
    if (!sqlite3_get_autocommit(store->db))
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
}

bool sql_commit(archive *store, camber_error *error) {
    sql_run(store, "COMMIT", NULL, 0);
    sql_rollback(store);
    return sql_check(store, error);
}

bool sql_has_moved(archive *store) {
    int moved = 0;
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved;
}

void sql_get_text(sqlite3_stmt *row, int column, char *text, size_t size) {
    const char *found = (const char *)sqlite3_column_text(row, column);
    size_t length = found ? text_valid_prefix(found, strnlen(found, size - 1)) : 0;
    if (length)
        memcpy(text, found, length);
    text[length] = '\0';
}

/* A stranger's file may hold anything, which then reads as null. */
static void sql_put_json(const char *key, const char *text, camber_buffer *out) {
    camber_buffer parsed = {0};
    camber_error error = {0};
    if (json_read(text, strlen(text), &parsed, &error) &&
        field_nests_within(camber_value_in(&parsed), MAX_JSON_DEPTH))
        camber_put(out, key, camber_value_in(&parsed));
    else
        camber_put_null(out, key);
    out->failed |= error.status == CAMBER_NO_MEMORY;
    camber_buffer_free(&parsed);
}

static void sql_put_column(sqlite3_stmt *row, int column, const char *name, camber_buffer *out) {
    int type = sqlite3_column_type(row, column);
    char key[MAX_KEY_SIZE], text[MAX_TEXT_SIZE];
    snprintf(key, sizeof key, "%.*s", (int)strcspn(name, "?{~"), name);
    if (type == SQLITE_NULL || type == SQLITE_BLOB) {
        if (!strchr(name, '~'))
            camber_put_null(out, key);
    } else if (strchr(name, '?')) {
        camber_put_bool(out, key, sqlite3_column_int(row, column));
    } else if (type != SQLITE_TEXT) {
        camber_put_number(out, key, sqlite3_column_double(row, column));
    } else {
        sql_get_text(row, column, text, sizeof text);
        if (strchr(name, '{'))
            sql_put_json(key, text, out);
        else
            camber_put_text(out, key, text);
    }
}

void sql_put_columns(sqlite3_stmt *row, camber_buffer *out) {
    for (int column = 0; column < sqlite3_column_count(row); column++) {
        const char *name = sqlite3_column_name(row, column);
        if (name)
            sql_put_column(row, column, name, out);
        else
            out->failed = true;
    }
}
