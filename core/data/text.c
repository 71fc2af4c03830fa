#include "core/data/text.h"

#include <stdint.h>
#include <string.h>

enum { GUESS_MAX_BYTES = 64 };

/* Characters that steer a terminal, break a line, turn text round or cannot be seen. The joiners,
 * variation selectors and tags are not among them, since emoji and some scripts need those. */
static const struct {
    uint32_t first, last;
} text_unprintable[] = {{0x0000, 0x001f}, {0x007f, 0x009f}, {0x061c, 0x061c},
                        {0x200b, 0x200b}, {0x200e, 0x200f}, {0x2028, 0x202e},
                        {0x2060, 0x206f}, {0xfeff, 0xfeff}, {0xfff9, 0xfffb}};

/* The length of the character at `at`, or 0 for NUL and for what UTF-8 forbids. */
static size_t text_character_size(const uint8_t *at, size_t left, uint32_t *character) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *character = at[0];
    if (at[0] < 0x80)
        return at[0] != 0;
    size_t size = at[0] >= 0xf0 ? 4 : at[0] >= 0xe0 ? 3 : 2;
    if (at[0] < 0xc0 || at[0] > 0xf4 || size > left)
        return 0;
    uint32_t point = at[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        point = point << 6 | (at[i] & 0x3fU);
    }
    *character = point;
    bool surrogate = point >= 0xd800 && point <= 0xdfff;
    return point < least[size] || point > 0x10ffff || surrogate ? 0 : size;
}

size_t text_valid_prefix(const char *text, size_t size) {
    size_t done = 0;
    while (done < size) {
        uint32_t character;
        size_t step = text_character_size((const uint8_t *)text + done, size - done, &character);
        if (!step)
            break;
        done += step;
    }
    return done;
}

/* Passes one character, or one byte that starts none, and says if that may be shown. */
static bool text_pass_printable(const char **at, const char *end) {
    uint32_t character;
    size_t size = text_character_size((const uint8_t *)*at, (size_t)(end - *at), &character);
    *at += size ? size : 1;
    for (size_t i = 0; i < sizeof text_unprintable / sizeof *text_unprintable; i++)
        if (character >= text_unprintable[i].first && character <= text_unprintable[i].last)
            return false;
    return size > 0;
}

bool text_is_printable(const char *text) {
    for (const char *end = text + strlen(text); text < end;)
        if (!text_pass_printable(&text, end))
            return false;
    return true;
}

void text_make_printable(char *text) {
    for (const char *at = text, *end = text + strlen(text); at < end;) {
        const char *start = at;
        if (!text_pass_printable(&at, end))
            *text++ = '?';
        else
            while (start < at)
                *text++ = *start++;
    }
    *text = '\0';
}

char *text_append(char *end, const char *text) {
    size_t size = strlen(text);
    memcpy(end, text, size + 1);
    return end + size;
}

char *text_append_number(char *end, unsigned number) {
    if (number >= 10)
        end = text_append_number(end, number / 10);
    *end++ = (char)('0' + number % 10);
    *end = '\0';
    return end;
}

static int text_lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static size_t text_edit_distance(const char *a, const char *b) {
    size_t row[GUESS_MAX_BYTES + 1], length = 0;
    for (row[0] = 0; length < GUESS_MAX_BYTES && b[length]; length++)
        row[length + 1] = length + 1;
    for (size_t i = 0; i < GUESS_MAX_BYTES && a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replace = diagonal + (text_lower(a[i]) != text_lower(b[j - 1]));
            size_t skip = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replace < skip ? replace : skip;
        }
    }
    return row[length];
}

void text_guess_offer(text_guess *guess, const char *name) {
    guess->exact |= strcmp(guess->wanted, name) == 0;
    size_t distance = text_edit_distance(guess->wanted, name);
    if (!guess->best || distance < guess->distance) {
        guess->best = name;
        guess->distance = distance;
    }
}
