/* A script's texts: making and comparing them, and their way to and from UTF-8. */
#ifndef CORE_LANGUAGE_TEXT_H
#define CORE_LANGUAGE_TEXT_H

#include "core/language/machine.h"

/* For the caller to fill in. */
js_text *js_text_make(js_machine *m, double length);

const js_text *js_text_from(js_machine *m, const char *utf8);
const js_text *js_text_part(js_machine *m, const js_text *text, uint32_t from, uint32_t to);

/* Each value must be a text, unless the machine has failed. `between` may be NULL. */
const js_text *js_text_join(js_machine *m, const js_value *texts, uint32_t count,
                            const js_text *between);

static inline bool js_text_same(const js_text *a, const js_text *b) {
    return a == b || (a->length == b->length && !(a->atom && b->atom) &&
                      memcmp(a->units, b->units, 2 * (size_t)a->length) == 0);
}

bool js_text_is(const js_text *text, const char *ascii);

/* Below 0, 0 or above 0, by code units. */
int js_text_compare(const js_text *a, const js_text *b);

/* The index that a key such as "12" stands for, or -1. */
int64_t js_text_index(const js_text *key);

/* The units that the character at `at` takes: 1 or 2. */
uint32_t js_text_character_size(const js_text *text, uint32_t at);

bool js_is_space(uint32_t character);

/* Takes the character at `*utf8`, which must be valid. */
uint32_t js_utf8_take(const char **utf8);

/* Writes a character as one or two units, and returns how many. */
uint32_t js_units_put(uint16_t *units, uint32_t character);

/* Writes as much as fits, with U+FFFD for NUL and for half a pair. Returns whether that was all. */
bool js_text_to_utf8(const js_text *text, char *out, size_t size);

/* The start of a text, for a message or as a name. One that is too long for a name ends in "...".
 */
typedef struct js_name {
    char utf8[72];
} js_name;

js_name js_name_of(const js_text *text);

#endif
