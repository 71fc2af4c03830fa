#include "proto/text/decimal.h"

#include "core/math/random.h"
#include "core/math/real.h"
#include "tests/support/test.h"

#include <stdio.h>
#include <stdlib.h>

static int significant_digits(const char *text) {
    int count = 0, zeroes = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        count += *text != '.';
        zeroes = *text == '0' ? zeroes + 1 : *text == '.' ? zeroes : 0;
    }
    return count - zeroes;
}

/* libc is the judge: the text reads back, one digit fewer does not, and of the texts that long it
 * is the nearest whenever the nearest reads back. */
static void assert_shortest(double number) {
    char text[DECIMAL_MAX_BYTES], other[40];
    size_t length = decimal_format(number, text);
    int digits = significant_digits(text);
    bool fine = length == strlen(text) && real_bits(strtod(text, NULL)) == real_bits(number);
    snprintf(other, sizeof other, "%.*e", digits - 2, number);
    fine &= digits < 2 || strtod(other, NULL) != number;
    snprintf(other, sizeof other, "%.*e", digits - 1, number);
    fine &= strtod(other, NULL) != number || strtold(other, NULL) == strtold(text, NULL);
    if (!fine)
        ck_abort_msg("%a became %s", number, text);
}

TEST(numbers_are_laid_out_as_javascript_does) {
    static const struct {
        double number;
        const char *text;
    } cases[] = {{0, "0"},
                 {-0.0, "-0.0"},
                 {-12, "-12"},
                 {1200, "1200"},
                 {0.1, "0.1"},
                 {0.1 + 0.2, "0.30000000000000004"},
                 {-34.9, "-34.9"},
                 {0.000001, "0.000001"},
                 {1.5e-7, "1.5e-7"},
                 {0x1p-44, "5.684341886080802e-14"},
                 {0x1p53, "9007199254740992"},
                 {1e20, "100000000000000000000"},
                 {1e21, "1e+21"},
                 {1e23, "1e+23"},
                 {DBL_MAX, "1.7976931348623157e+308"},
                 {-DBL_MIN, "-2.2250738585072014e-308"},
                 {0x1p-1074, "5e-324"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[DECIMAL_MAX_BYTES];
        decimal_format(cases[i].number, text);
        ck_assert_str_eq(text, cases[i].text);
    }
}

TEST(powers_of_two_and_their_neighbours_are_shortest) {
    for (uint64_t exponent = 1; exponent < 2047; exponent++)
        for (uint64_t step = 0; step < 3; step++)
            assert_shortest(real_from_bits((exponent << 52) + step - 1));
}

TEST(random_numbers_are_shortest) {
    uint64_t stream = 1;
    for (int i = 0; i < 20000; i++) {
        double any = real_from_bits(random_next(&stream));
        double usual = random_between(&stream, -1, 1);
        int exponent = (int)random_below(&stream, 110) - 52;
        assert_shortest(real_finite(any) ? any : 1);
        assert_shortest(ldexp(usual, exponent));
        assert_shortest(floor(usual * 1e6) / 1000 + 0.5);
        assert_shortest(ldexp(floor(usual * 1e6) + 0.5, exponent / 2));
    }
}
