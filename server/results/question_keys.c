#include "server/results/question_keys.h"

#include "replays/store/timestamp.h"
#include "server/message/request.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { QUESTION_KEYS_WORD_SIZE = 64, QUESTION_KEYS_MAX_DIGITS = 19 };

bool question_keys_text(camber_value given, const char *key, char *text, size_t size,
                        refusal *why) {
    camber_value value = camber_get(given, key);
    if (!request_check_kind(key, value, CAMBER_TEXT, why))
        return false;
    if (strlen(camber_text(value)) >= size)
        return refuse(why, REFUSAL_INVALID, "%s: may have %zu bytes", key, size - 1);
    if (value.at)
        snprintf(text, size, "%s", camber_text(value));
    return true;
}

/* Gives a number as a query would have it, and "" for a key that is left out. */
static bool question_keys_word(camber_value given, const char *key,
                               char word[QUESTION_KEYS_WORD_SIZE], refusal *why) {
    camber_value value = camber_get(given, key);
    reader root = {.error = &why->error}, at = reader_key(&root, key);
    word[0] = '\0';
    if (camber_kind_of(value) == CAMBER_NUMBER)
        return snprintf(word, QUESTION_KEYS_WORD_SIZE, "%.17g", camber_number(value)) > 0;
    if (value.at && camber_kind_of(value) != CAMBER_TEXT)
        return reader_expected(&at, "a number or text", value);
    return question_keys_text(given, key, word, QUESTION_KEYS_WORD_SIZE, why);
}

bool question_keys_whole(camber_value given, const char *key, uint64_t least, uint64_t most,
                         uint64_t *number, refusal *why) {
    char word[QUESTION_KEYS_WORD_SIZE];
    if (!question_keys_word(given, key, word, why))
        return false;
    if (!word[0])
        return true;
    size_t digits = strspn(word, "0123456789");
    *number = strtoull(word, NULL, 10);
    return (!word[digits] && digits <= QUESTION_KEYS_MAX_DIGITS && *number >= least &&
            *number <= most) ||
           refuse(why, REFUSAL_INVALID,
                  "%s: must be a whole number from %" PRIu64 " to %" PRIu64 ", got \"%s\"", key,
                  least, most, word);
}

bool question_keys_seconds(camber_value given, const char *key, double most, double *seconds,
                           refusal *why) {
    char word[QUESTION_KEYS_WORD_SIZE], *end;
    if (!question_keys_word(given, key, word, why))
        return false;
    if (!word[0])
        return true;
    *seconds = strtod(word, &end);
    return (!*end && *seconds >= 0 && *seconds <= most) ||
           refuse(why, REFUSAL_INVALID, "%s: must be a number from 0 to %g, got \"%s\"", key, most,
                  word);
}

bool question_keys_time(camber_value given, const char *key, double *seconds, refusal *why) {
    char word[QUESTION_KEYS_WORD_SIZE];
    return question_keys_word(given, key, word, why) &&
           (!word[0] || timestamp_parse(word, seconds, &why->error) ||
            error_prefix(&why->error, "%s", key));
}
