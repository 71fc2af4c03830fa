/* Check, with tests that register themselves. Each file is a suite, named for its path under
 * tests/:
 *
 *     CK_RUN_SUITE=core/road/treadmill build/camber-tests
 */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <check.h>
#include <string.h>

void test_register(const char *file, const TTest *test);

/* TEST(reversing_wraps_slabs_backward) { ... } */
#define TEST(name)                                                                                 \
    static void name(int iteration);                                                               \
    __attribute__((constructor)) static void name##_register(void) {                               \
        static const TTest test = {#name, name, __FILE__, __LINE__};                               \
        test_register(__FILE__, &test);                                                            \
    }                                                                                              \
    static void name(int iteration __attribute__((unused)))

/* The two arguments `bytes, size` for a string literal, which may hold NUL. */
#define LITERAL(text) (text), sizeof(text) - 1

/* Fails unless `text` holds `part`. */
#define assert_contains(text, part)                                                                \
    ck_assert_msg(strstr((text), (part)), "\"%s\" lacks \"%s\"", (text), (part))

#endif
