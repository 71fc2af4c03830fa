/* Both ways rest on one thing: the exact digits of the midpoint between two doubles. */
#include "core/language/numeral.h"

#include "core/data/text.h"
#include "core/math/real.h"

enum { MAX_DIGITS = 792, LIMB_DIGITS = 9, LIMB = 1000000000 }; /* a midpoint has up to 768 */

#define HIDDEN_BIT (UINT64_C(1) << 52)
#define INFINITE_BITS (UINT64_C(0x7ff) << 52)

/* 0.DIGITS × 10^point, with no zero at either end. Zero has no digits. */
typedef struct digit_string {
    int count, point;
    char digits[MAX_DIGITS + 1];
} digit_string;

static void numeral_trim(digit_string *n) {
    while (n->count && n->digits[n->count - 1] == '0')
        n->count--;
}

/* The digits of whole × 2^twos. Halving is multiplying by 5 and moving the point. */
static void numeral_expand(digit_string *n, uint64_t whole, int twos) {
    uint32_t limbs[MAX_DIGITS / LIMB_DIGITS] = {(uint32_t)(whole % LIMB), (uint32_t)(whole / LIMB)};
    int used = 2;
    for (int left = twos < 0 ? -twos : twos; left > 0;) {
        uint64_t factor = 1, carry = 0;
        for (; left > 0 && factor < LIMB / 5; left--)
            factor *= twos < 0 ? 5 : 2;
        for (int i = 0; i < used; i++) {
            carry += limbs[i] * factor;
            limbs[i] = (uint32_t)(carry % LIMB);
            carry /= LIMB;
        }
        if (carry)
            limbs[used++] = (uint32_t)carry;
    }
    n->count = 0;
    while (used--)
        for (uint32_t unit = LIMB / 10; unit; unit /= 10)
            if (n->count || limbs[used] / unit)
                n->digits[n->count++] = (char)('0' + limbs[used] / unit % 10);
    n->point = n->count + (twos < 0 ? twos : 0);
    numeral_trim(n);
}

/* The digits of the double with these bits, or of the midpoint between it and the next. */
static void numeral_of_bits(digit_string *n, uint64_t bits, bool midpoint) {
    int exponent = (int)(bits >> 52);
    uint64_t whole = (bits & (HIDDEN_BIT - 1)) | (exponent ? HIDDEN_BIT : 0);
    numeral_expand(n, 2 * whole + midpoint, (exponent ? exponent : 1) - 1076);
}

/* Neither may be zero. */
static int numeral_compare(const digit_string *a, const digit_string *b) {
    if (a->point != b->point)
        return a->point - b->point;
    int order = memcmp(a->digits, b->digits, (size_t)(a->count < b->count ? a->count : b->count));
    return order ? order : a->count - b->count;
}

/* The first `count` digits of `from`, which has more, and `up` more in the last of them. */
static void numeral_cut(digit_string *to, const digit_string *from, int count, bool up) {
    to->point = from->point;
    to->count = count;
    memcpy(to->digits, from->digits, (size_t)count);
    while (up && to->count && to->digits[to->count - 1] == '9')
        to->count--;
    if (up && to->count) {
        to->digits[to->count - 1]++;
    } else if (up) {
        to->digits[to->count++] = '1';
        to->point++;
    }
    numeral_trim(to);
}

/* The fewest digits that read back as these bits, and of those the nearest. */
static void numeral_shortest(digit_string *found, uint64_t bits) {
    digit_string low, exact, high, up;
    numeral_of_bits(&low, bits - 1, true);
    numeral_of_bits(&exact, bits, false);
    numeral_of_bits(&high, bits, true);
    int odd = (int)(bits & 1); /* a midpoint reads as its even neighbour */
    for (int count = 1; count < exact.count; count++) {
        numeral_cut(found, &exact, count, false);
        numeral_cut(&up, &exact, count, true);
        bool down_fits = numeral_compare(found, &low) >= odd;
        bool tie = exact.count == count + 1 && exact.digits[count] == '5';
        bool up_is_nearer = tie ? exact.digits[count - 1] & 1 : exact.digits[count] >= '5';
        if (numeral_compare(&high, &up) >= odd && (up_is_nearer || !down_fits)) {
            *found = up;
            return;
        }
        if (down_fits)
            return;
    }
    *found = exact;
}

/* Writes the digits with the point after `whole` of them, and at least `places` after that. */
static char *numeral_lay_out(char *to, const digit_string *n, int whole, int places) {
    if (whole <= 0)
        *to++ = '0';
    for (int i = whole < 0 ? whole : 0; i < n->count || i < whole + places; i++) {
        if (i == whole)
            *to++ = '.';
        *to++ = (char)(i >= 0 && i < n->count ? n->digits[i] : '0');
    }
    *to = '\0';
    return to;
}

void numeral_write(double number, char text[NUMERAL_MAX_BYTES]) {
    char *to = text_append(text, number < 0 ? "-" : "");
    number = fabs(number);
    if (!real_finite(number)) {
        text_append(to, number > 0 ? "Infinity" : "NaN");
        return;
    }
    if (number < 0x1p32 && number == floor(number)) {
        text_append_number(to, (unsigned)number);
        return;
    }
    digit_string n;
    numeral_shortest(&n, real_bits(number));
    bool scientific = n.point < -5 || n.point > 21;
    to = numeral_lay_out(to, &n, scientific ? 1 : n.point, 0);
    if (scientific)
        text_append_number(text_append(to, n.point > 0 ? "e+" : "e-"),
                           (unsigned)(n.point > 0 ? n.point - 1 : 1 - n.point));
}

void numeral_write_fixed(double number, int places, char text[NUMERAL_MAX_BYTES]) {
    if (!(fabs(number) < 1e21)) {
        numeral_write(number, text);
        return;
    }
    digit_string exact, n = {0};
    numeral_of_bits(&exact, real_bits(fabs(number)), false);
    int kept = exact.point + places;
    if (kept >= exact.count)
        n = exact;
    else if (kept >= 0)
        numeral_cut(&n, &exact, kept, exact.digits[kept] >= '5');
    numeral_lay_out(text_append(text, number < 0 ? "-" : ""), &n, n.count ? n.point : 0, places);
}

/* Right if there are few digits and a small exponent, and otherwise within a few doubles. */
static double numeral_guess(const digit_string *n, bool *is_right) {
    int count = n->count < 19 ? n->count : 19, tens = n->point - count;
    uint64_t whole = 0;
    for (int i = 0; i < count; i++)
        whole = whole * 10 + (uint64_t)(n->digits[i] - '0');
    *is_right = count <= 15 && tens >= -22 && tens <= 22;
    double guess = (double)whole;
    for (int left = tens < 0 ? -tens : tens; left > 0;) {
        double power = 1;
        for (; left > 0 && power < 1e22; left--)
            power *= 10;
        guess = tens < 0 ? guess / power : guess * power;
    }
    return guess;
}

static bool numeral_rounds_above(const digit_string *n, uint64_t bits) {
    digit_string midpoint;
    numeral_of_bits(&midpoint, bits, true);
    return numeral_compare(n, &midpoint) >= (bits & 1 ? 0 : 1);
}

static double numeral_value(const digit_string *n, int64_t *work) {
    if (!n->count || n->point < -330 || n->point > 310)
        return n->count && n->point > 0 ? INFINITY : 0;
    bool is_right;
    uint64_t bits = real_bits(numeral_guess(n, &is_right));
    *work += is_right ? 0 : 200 + n->point * n->point / 4;
    while (!is_right && bits < INFINITE_BITS && numeral_rounds_above(n, bits))
        bits++;
    while (!is_right && bits > 0 && !numeral_rounds_above(n, bits - 1))
        bits--;
    return real_from_bits(bits);
}

static size_t numeral_read_exponent(const uint16_t *units, size_t count, int *exponent) {
    if (count < 2 || (units[0] | 0x20) != 'e')
        return 0;
    size_t start = units[1] == '+' || units[1] == '-' ? 2 : 1;
    double size;
    size_t digits = numeral_read_whole(units + start, count - start, 10, &size);
    *exponent = (int)real_min(size, 1e8) * (units[1] == '-' ? -1 : 1);
    return digits ? start + digits : 0;
}

size_t numeral_read(const uint16_t *units, size_t count, double *number, int64_t *work) {
    digit_string n;
    n.count = n.point = 0;
    bool fraction = false;
    size_t at = 0;
    for (; at < count; at++) {
        if (units[at] == '.' && !fraction) {
            fraction = true;
            continue;
        }
        if (units[at] < '0' || units[at] > '9')
            break;
        bool leading_zero = !n.count && units[at] == '0';
        n.point += leading_zero ? -fraction : !fraction;
        if (!leading_zero && n.count < MAX_DIGITS)
            n.digits[n.count++] = (char)units[at];
        else if (units[at] != '0') /* past any midpoint's last digit, only this much matters */
            n.digits[MAX_DIGITS - 1] = '1';
    }
    if (at == (size_t)fraction)
        return 0;
    int exponent = 0;
    at += numeral_read_exponent(units + at, count - at, &exponent);
    n.point += exponent;
    numeral_trim(&n);
    *number = numeral_value(&n, work);
    return at;
}

size_t numeral_read_whole(const uint16_t *units, size_t count, int radix, double *number) {
    size_t at = 0;
    for (*number = 0; at < count; at++) {
        int letter = units[at] | 0x20;
        int digit = units[at] >= '0' && units[at] <= '9' ? units[at] - '0'
                    : letter >= 'a' && letter <= 'z'     ? letter - 'a' + 10
                                                         : radix;
        if (digit >= radix)
            break;
        *number = *number * radix + digit;
    }
    return at;
}

int numeral_radix(const uint16_t *units, size_t count) {
    int letter = count > 1 && units[0] == '0' ? units[1] | 0x20 : 0;
    return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

int64_t numeral_work(double number) {
    if (!real_finite(number) || (fabs(number) < 0x1p32 && number == floor(number)))
        return 1;
    int64_t twos = (int64_t)(real_bits(fabs(number)) >> 52) - 1023;
    return 200 + twos * twos / 128;
}
