#include "proto/text/decimal.h"

#include "core/math/real.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* digits × 10^exponent */
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

/* Finds the shortest decimal between the midpoints to the neighbouring doubles, in exact integer
 * arithmetic. It takes fractions from 2^-47 up, for which 128 bits are enough. The midpoints have
 * more digits than the number itself, so it never matters whether they count as inside. */
static bool decimal_by_arithmetic(double number, decimal *found) {
#ifdef __SIZEOF_INT128__
    __extension__ typedef unsigned __int128 wide;
    const uint64_t hidden_bit = UINT64_C(1) << 52;
    uint64_t mantissa = (real_bits(number) & (hidden_bit - 1)) | hidden_bit;
    int halvings = 1075 - (int)(real_bits(number) >> 52);
    if (halvings < 1 || halvings > 99)
        return false;

    /* At this many decimal places, neighbouring doubles are 10 to 100 apart. */
    int places = (halvings * 78913 >> 18) + 2, shift = halvings + 2 - places;
    wide fives = 1, square = 5;
    for (int bits = places; bits; bits >>= 1, square *= square)
        fives *= bits & 1 ? square : 1;
    wide exact = fives * 4 * mantissa;
    uint64_t low = (uint64_t)((exact - (mantissa == hidden_bit ? fives : 2 * fives)) >> shift);
    uint64_t high = (uint64_t)((exact + 2 * fives) >> shift), unit = 1;
    for (; high / 10 > low / 10; high /= 10, low /= 10, unit *= 10)
        places--;

    uint64_t digits = (uint64_t)(exact >> shift) / unit;
    wide step = (wide)unit << shift, rest = exact - step * digits;
    digits += digits == low || 2 * rest > step || (2 * rest == step && digits % 2);
    *found = (decimal){digits, -places};
    return true;
#else
    (void)number, (void)found;
    return false;
#endif
}

static bool decimal_reads_as(decimal guess, double number) {
    char text[DECIMAL_MAX_BYTES + 8];
    snprintf(text, sizeof text, "%" PRIu64 "e%d", guess.digits, guess.exponent);
    return strtod(text, NULL) == number;
}

/* For the rest, asks libc for ever more digits. Fifteen always come back as they went in, so fewer
 * need no try of their own, except in subnormals. */
static decimal decimal_by_trial(double number) {
    for (int places = number < DBL_MIN ? 0 : DBL_DIG - 1;; places++) {
        char text[DECIMAL_MAX_BYTES + 8];
        snprintf(text, sizeof text, "%.*e", places, number);
        decimal guess = {0};
        const char *at = text;
        for (; *at != 'e'; at++)
            if (*at >= '0' && *at <= '9')
                guess.digits = guess.digits * 10 + (uint64_t)(*at - '0');
        guess.exponent = (int)strtol(at + 1, NULL, 10) - places;
        if (places == DBL_DECIMAL_DIG - 1 || decimal_reads_as(guess, number))
            return guess;
        /* The gap above a power of two is the wider, so the farther guess may still fall in it. */
        guess.digits++;
        if (decimal_reads_as(guess, number))
            return guess;
    }
}

static decimal decimal_shortest(double number) {
    decimal found;
    if (number < 0x1p53 && number == floor(number))
        return (decimal){(uint64_t)number, 0};
    if (decimal_by_arithmetic(number, &found))
        return found;
    for (found = decimal_by_trial(number); found.digits % 10 == 0; found.digits /= 10)
        found.exponent++;
    return found;
}

/* Writes the digits with a point after the first `whole` of them, and zeroes where they lack. */
static char *decimal_lay_out(char *to, const char *digits, int count, int whole) {
    if (whole <= 0)
        *to++ = '0';
    for (int i = whole < 0 ? whole : 0; i < count || i < whole; i++) {
        if (i == whole)
            *to++ = '.';
        *to++ = (char)(i >= 0 && i < count ? digits[i] : '0');
    }
    return to;
}

size_t decimal_format(double number, char text[DECIMAL_MAX_BYTES]) {
    if (number == 0 && signbit(number))
        return (size_t)snprintf(text, DECIMAL_MAX_BYTES, "-0.0");
    decimal shortest = decimal_shortest(fabs(number));
    char digits[20], *first = digits + sizeof digits, *to = text;
    do
        *--first = (char)('0' + shortest.digits % 10);
    while (shortest.digits /= 10);

    int count = (int)(digits + sizeof digits - first), whole = count + shortest.exponent;
    bool scientific = whole < -5 || whole > 21;
    if (number < 0)
        *to++ = '-';
    to = decimal_lay_out(to, first, count, scientific ? 1 : whole);
    *to = '\0';
    if (scientific)
        to += snprintf(to, sizeof "e-324", "e%+d", (whole - 1) % 1000);
    return (size_t)(to - text);
}
