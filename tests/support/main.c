#include "tests/support/fixture.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_SUITES = 256, TIMEOUT_SECONDS = 120 };

static struct {
    const char *file;
    char name[128];
    Suite *suite;
    TCase *tests;
} suites[MAX_SUITES];
static size_t suite_count;

void test_register(const char *file, const TTest *test) {
    size_t i = 0;
    while (i < suite_count && strcmp(suites[i].file, file) != 0)
        i++;
    if (i == MAX_SUITES)
        abort();
    if (i == suite_count) {
        const char *path = file + strlen("tests/");
        suite_count++;
        suites[i].file = file;
        snprintf(suites[i].name, sizeof suites[i].name, "%.*s", (int)(strlen(path) - 2), path);
        suites[i].suite = suite_create(suites[i].name);
        suites[i].tests = tcase_create("all");
        tcase_set_timeout(suites[i].tests, TIMEOUT_SECONDS);
        tcase_add_checked_fixture(suites[i].tests, NULL, fixture_clean_up);
        suite_add_tcase(suites[i].suite, suites[i].tests);
    }
    tcase_add_test(suites[i].tests, test);
}

/* `camber-tests 2 4` runs the second of every four suites, so that four programs share the work. */
int main(int argc, char **argv) {
    size_t part = argc == 3 ? strtoul(argv[1], NULL, 10) : 1;
    size_t parts = argc == 3 ? strtoul(argv[2], NULL, 10) : 1;
    if ((argc != 1 && argc != 3) || part < 1 || part > parts) {
        fputs("usage: camber-tests [PART PARTS]\n", stderr);
        return EXIT_FAILURE;
    }

    SRunner *runner = srunner_create(NULL);
    for (size_t i = part - 1; i < suite_count; i += parts)
        srunner_add_suite(runner, suites[i].suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner), run = srunner_ntests_run(runner);
    srunner_free(runner);
    return failed || !run ? EXIT_FAILURE : EXIT_SUCCESS;
}
