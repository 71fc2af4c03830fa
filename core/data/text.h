/* Text that users wrote: checking it, and guessing what it was meant to be. */
#ifndef CORE_DATA_TEXT_H
#define CORE_DATA_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* How many bytes at the start of `text` are valid UTF-8 without NUL. */
size_t text_valid_prefix(const char *text, size_t size);

/* Whether it is UTF-8 that shows as one line, and leaves the text around it alone: it has no
 * control character, line separator, mark of direction or space of no width. */
bool text_is_printable(const char *text);

/* Makes it so, with a '?' for each character that is not. */
void text_make_printable(char *text);

/* Each writes at `end`, which must have room, and returns the new end, where the NUL is. */
char *text_append(char *end, const char *text);
char *text_append_number(char *end, unsigned number);

/* Finds the known name nearest to a misspelt one: set `wanted`, offer each name, read `best`. */
typedef struct text_guess {
    const char *wanted;
    const char *best;   /* NULL until a name has been offered */
    size_t distance;    /* edits from `wanted` to `best`, whatever their case */
    bool exact;         /* `wanted` itself has been offered */
    const char *advice; /* for a name that is no slip of the pen; may be NULL */
} text_guess;

void text_guess_offer(text_guess *guess, const char *name);

#endif
