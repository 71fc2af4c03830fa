#include "core/data/hint.h"

#include "core/data/text.h"

#include <stdio.h>
#include <string.h>

enum { HINT_LEAST_PART_BYTES = 3 };

static bool hint_holds(const char *whole, const char *part) {
    return strlen(part) >= HINT_LEAST_PART_BYTES && strstr(whole, part);
}

static void hint_list(hint *self, const char *name) {
    char quoted[HINT_NAME_BYTES + 2];
    snprintf(quoted, sizeof quoted, "\"%s\"", name);
    if (self->too_many || strstr(self->list, quoted))
        return;
    size_t used = strlen(self->list);
    self->too_many = used + strlen(", ") + strlen(quoted) >= sizeof self->list;
    if (!self->too_many)
        text_append(text_append(self->list + used, used ? ", " : ""), quoted);
}

/* Whether two neighbouring letters have changed places, which is one slip but two edits. */
static bool hint_is_swap(const char *a, const char *b) {
    for (; *a && *a == *b; a++)
        b++;
    return a[0] && b[0] && a[0] == b[1] && a[1] == b[0] && strcmp(a + 2, b + 2) == 0;
}

void hint_offer(hint *self, const char *name) {
    text_guess guess = {.wanted = self->wanted};
    text_guess_offer(&guess, name);
    if (guess.distance == 2 && hint_is_swap(self->wanted, name))
        guess.distance = 1;
    self->exact |= guess.exact;
    if (!self->offers++ || guess.distance < self->distance) {
        self->distance = guess.distance;
        snprintf(self->nearest, sizeof self->nearest, "%s", name);
    }
    if (!self->related[0] && (hint_holds(name, self->wanted) || hint_holds(self->wanted, name)))
        snprintf(self->related, sizeof self->related, "%s", name);
    hint_list(self, name);
}

bool hint_is_slip(const hint *self) {
    size_t length = strlen(self->wanted);
    size_t allowed = length < 6 ? 1 : length < 12 ? 2 : 3;
    return self->offers && !self->exact && self->distance <= allowed && self->distance < length;
}

const char *hint_text(hint *self) {
    if (!self->offers)
        return "there is none";
    if (hint_is_slip(self) || (self->too_many && self->related[0]))
        snprintf(self->text, sizeof self->text, "the nearest known name is \"%s\"",
                 hint_is_slip(self) ? self->nearest : self->related);
    else if (self->too_many)
        return "no known name is like it";
    else
        snprintf(self->text, sizeof self->text, "the known names are %s", self->list);
    return self->text;
}
