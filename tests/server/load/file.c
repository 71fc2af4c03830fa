#include "server/load/file.h"

#include "tests/support/fixture.h"
#include "tests/support/test.h"

#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

static void assert_holds(const char *path, const char *text) {
    camber_buffer bytes = {0};
    ck_assert(file_read(path, strlen(text), &bytes, NULL));
    ck_assert_uint_eq(bytes.size, strlen(text));
    ck_assert_mem_eq(bytes.data, text, bytes.size);
    camber_buffer_free(&bytes);
}

static void assert_unreadable(const char *path, camber_status status, const char *reason) {
    camber_buffer bytes = {0};
    camber_error error;
    ck_assert(!file_read(path, 3, &bytes, &error));
    ck_assert_int_eq(error.status, status);
    assert_contains(error.message, reason);
    camber_buffer_free(&bytes);
}

TEST(reading_says_why_it_cannot) {
    assert_unreadable(fixture_path("missing"), CAMBER_INVALID, "no such file");
    assert_unreadable(fixture_path(""), CAMBER_INVALID, "is a folder");
    assert_unreadable(fixture_file("four", LITERAL("1234")), CAMBER_LIMIT, "limit of 3 bytes");
    assert_unreadable("/dev/zero", CAMBER_LIMIT, "limit of 3 bytes");
}

TEST(a_failed_write_leaves_the_old_file_and_nothing_else) {
    static const char large[1 << 17];
    const char *path = fixture_file("kept", LITERAL("old"));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){sizeof large / 2, usual.rlim_max});
    camber_error error;
    bool written = file_write(path, large, sizeof large, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert(!written && error.status == CAMBER_ENVIRONMENT);
    assert_holds(path, "old");
    glob_t found;
    ck_assert_int_eq(glob(fixture_path("*"), 0, NULL, &found), 0);
    ck_assert_uint_eq(found.gl_pathc, 1);
    globfree(&found);
}

TEST(writing_goes_through_a_link) {
    const char *target = fixture_file("target", LITERAL("a longer text"));
    ck_assert_int_eq(symlink(target, fixture_path("link")), 0);
    fixture_file("link", LITERAL("new"));
    assert_holds(target, "new");
}
