/* What to tell someone who has used an unknown name: the name that it is a slip for, or else all
 * the known ones if they are few. Set `wanted`, offer each name, and read hint_text. */
#ifndef CORE_DATA_HINT_H
#define CORE_DATA_HINT_H

#include <stdbool.h>
#include <stddef.h>

enum { HINT_NAME_BYTES = 136, HINT_LIST_BYTES = 160 };

/* It keeps copies, so a name need not outlast its offer. */
typedef struct hint {
    const char *wanted;
    size_t offers, distance;
    char nearest[HINT_NAME_BYTES];
    char related[HINT_NAME_BYTES]; /* the first that holds `wanted`, or is part of it */
    char list[HINT_LIST_BYTES];
    bool exact, too_many;
    char text[HINT_LIST_BYTES + 32];
} hint;

void hint_offer(hint *self, const char *name);

/* Whether `wanted` is unknown, and a slip of the pen away from `nearest`. */
bool hint_is_slip(const hint *self);

/* A clause such as `the nearest known name is "fire"`. It lasts as long as the hint. */
const char *hint_text(hint *self);

#endif
