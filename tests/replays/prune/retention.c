#include "replays/prune/retention.h"
#include "tests/support/test.h"

TEST(a_bound_is_an_age_a_size_or_both) {
    retention keep;
    ck_assert(retention_parse("90m", &keep, NULL) && keep.max_seconds == 5400 && !keep.max_bytes);
    ck_assert(retention_parse("1.5gb", &keep, NULL) && keep.max_bytes == 1500000000);
    ck_assert(retention_parse("2MiB,1w", &keep, NULL));
    ck_assert(keep.max_bytes == 2097152 && keep.max_seconds == 604800);
}

TEST(a_bound_that_could_be_misread_is_refused) {
    static const char *const wrong[] = {"",    "7",     "500M", "0d",     "-1d",  "d",
                                        "7d,", "1d,2d", "nand", "1e99GB", "0.1B", "7 d"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        ck_assert_msg(!retention_parse(wrong[i], &(retention){0}, NULL), "%s", wrong[i]);
}
