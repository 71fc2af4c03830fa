#include "server/report/log.h"

#include "server/load/file.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

#include <pthread.h>
#include <regex.h>
#include <stdio.h>

enum { THREADS = 4, LINES_EACH = 200 };

static camber_buffer logged;

static void capture(log_level least, log_format format) {
    ck_assert_ptr_nonnull(freopen(fixture_path("log"), "w", stderr));
    log_configure(least, format);
}

static char *captured(void) {
    fflush(stderr);
    ck_assert(file_read(fixture_path("log"), 4 << 20, &logged, NULL));
    camber_buffer_append(&logged, "", 1);
    return (char *)logged.data;
}

TEST(an_entry_is_one_printable_line_if_its_level_is_high_enough) {
    capture(LOG_WARNING, LOG_TEXT);
    log_info("unseen");
    log_warning("driver %s", "Ann\nerror \x1b[2J\xff");
    regex_t line;
    regcomp(&line, "^[0-9-]{10}T[0-9:]{8}\\.[0-9]{3}Z warning driver Ann\\?error \\?\\[2J\\?\n$",
            REG_EXTENDED);
    ck_assert_int_eq(regexec(&line, captured(), 0, NULL, 0), 0);
    regfree(&line);
}

static void *log_long_lines(void *quotes) {
    for (int i = 0; i < LINES_EACH; i++)
        log_error("%s", (char *)quotes);
    return NULL;
}

TEST(json_entries_from_many_threads_stay_whole_and_are_cut_to_length) {
    char quotes[2 * LOG_MAX_MESSAGE_BYTES] = "";
    memset(quotes, '"', sizeof quotes - 1);
    capture(LOG_INFO, LOG_JSON);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, log_long_lines, quotes), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);

    int count = 0;
    for (char *line = strtok(captured(), "\n"); line; line = strtok(NULL, "\n"), count++) {
        camber_value entry = fixture_value("%s", line);
        ck_assert_str_eq(camber_text(camber_get(entry, "level")), "error");
        ck_assert_uint_eq(strlen(camber_text(camber_get(entry, "message"))), LOG_MAX_MESSAGE_BYTES);
    }
    ck_assert_int_eq(count, THREADS * LINES_EACH);
}
