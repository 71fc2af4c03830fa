#include "tools/cli/option.h"

#include "core/data/field.h"
#include "server/report/log.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <uv.h>

typedef struct parser {
    const option *options;
    void *record;
    uint64_t given; /* a bit for each row */
    camber_error *error;
} parser;

static bool option_expected(const char *wanted, const char *text, camber_error *error) {
    return error_set(error, CAMBER_INVALID, "must be %s, got \"%.64s\"", wanted, text);
}

static bool option_parse_switch(const char *text, bool *member, camber_error *error) {
    static const char *const words[] = {"false", "true", "0", "1", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *member = i % 2;
            return true;
        }
    }
    return option_expected("true or false", text, error);
}

/* Whole numbers are read as doubles too: none passes 2^53, and 1e6 is a fine count of ticks. */
static bool option_parse_number(const option *row, const char *text, double *number,
                                camber_error *error) {
    bool whole = row->type != OPTION_NUMBER;
    char *end;
    *number = strtod(text, &end);
    if (end != text && !*end && !text[strspn(text, "0123456789+-.eE")] && *number >= row->min &&
        *number <= row->max && (!whole || *number == floor(*number)))
        return true;
    return error_set(error, CAMBER_INVALID,
                     "must be a %snumber from %.16g to %.16g%s, got \"%.64s\"",
                     whole ? "whole " : "", row->min, row->max,
                     row->type == OPTION_SEED ? ", or \"random\"" : "", text);
}

static bool option_parse_seed(const char *text, uint64_t *seed, camber_error *error) {
    static const option range = {.type = OPTION_SEED, .max = (double)CAMBER_MAX_SEED};
    double number;
    if (strcmp(text, "random") != 0) {
        if (!option_parse_number(&range, text, &number, error))
            return false;
        *seed = (uint64_t)number;
        return true;
    }
    int code = uv_random(NULL, NULL, seed, sizeof *seed, 0, NULL);
    if (code)
        return error_set(error, CAMBER_ENVIRONMENT, "cannot pick one: %s", uv_strerror(code));
    *seed &= CAMBER_MAX_SEED;
    log_info("picked seed %" PRIu64, *seed);
    return true;
}

void option_list_choices(const option *row, char text[OPTION_CHOICES_BYTES]) {
    text[0] = '\0';
    for (const char *const *name = row->choices; *name; name++) {
        size_t used = strlen(text);
        const char *joint = name[1] ? ", " : " or ";
        snprintf(text + used, OPTION_CHOICES_BYTES - used, "%s%s", used ? joint : "", *name);
    }
}

static bool option_parse_choice(const option *row, const char *text, int *choice,
                                camber_error *error) {
    char wanted[OPTION_CHOICES_BYTES];
    option_list_choices(row, wanted);
    *choice = field_choice(row->choices, text);
    return *choice >= 0 || option_expected(wanted, text, error);
}

static bool option_add_text(const char *text, option_texts *texts, camber_error *error) {
    if (texts->count == OPTION_MAX_TEXTS)
        return error_set(error, CAMBER_LIMIT, "may be given %d times", OPTION_MAX_TEXTS);
    texts->items[texts->count++] = text;
    return true;
}

bool option_parse_value(const option *row, const char *text, void *member, camber_error *error) {
    double number;
    switch (row->type) {
    case OPTION_SWITCH:
        return option_parse_switch(text, member, error);
    case OPTION_INTEGER:
        if (!option_parse_number(row, text, &number, error))
            return false;
        *(int64_t *)member = (int64_t)number;
        return true;
    case OPTION_NUMBER:
        return option_parse_number(row, text, member, error);
    case OPTION_SEED:
        return option_parse_seed(text, member, error);
    case OPTION_CHOICE:
        return option_parse_choice(row, text, member, error);
    case OPTION_TEXT:
        *(const char **)member = text;
        return text[0] || error_set(error, CAMBER_INVALID, "must not be empty");
    case OPTION_TEXTS:
        return option_add_text(text, member, error);
    default:
        return row->parse(text, member, error);
    }
}

static uint64_t option_bit(const parser *state, const option *row) {
    return UINT64_C(1) << (row - state->options);
}

/* `origin` is what an error calls the place that the text came from. */
static bool option_set(parser *state, const option *row, const char *origin, const char *text) {
    if ((state->given & option_bit(state, row)) && row->type != OPTION_TEXTS)
        return error_set(state->error, CAMBER_INVALID, "%s is given twice", origin);
    state->given |= option_bit(state, row);
    return option_parse_value(row, text, (char *)state->record + row->offset, state->error) ||
           error_prefix(state->error, "%s", origin);
}

static const option *option_find_flag(const parser *state, const char *name) {
    text_guess guess = {.wanted = name};
    text_guess_offer(&guess, "--help");
    for (const option *row = state->options; row->name; row++) {
        if (!option_is_flag(row))
            continue;
        if (strcmp(row->name, name) == 0 || (row->letter == name[1] && name[1] && !name[2]))
            return row;
        text_guess_offer(&guess, row->name);
    }
    error_set(state->error, CAMBER_INVALID, "unknown flag %s; the nearest is %s", name, guess.best);
    return NULL;
}

/* Takes the flag at `*words`, and moves on to its value if that is the next word. */
static bool option_take_flag(parser *state, char *const **words) {
    const char *word = **words, *equals = strchr(word, '='), *next = (*words)[1];
    char name[OPTION_NAME_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    const option *row = option_find_flag(state, name);
    if (!row)
        return false;
    if (equals || row->type == OPTION_SWITCH)
        return option_set(state, row, row->name, equals ? equals + 1 : "true");
    if (!next || strncmp(next, "--", 2) == 0)
        return error_set(state->error, CAMBER_INVALID, "%s needs a value: %s %s", row->name,
                         row->name, option_value_name(row));
    ++*words;
    return option_set(state, row, row->name, next);
}

static bool option_take_word(parser *state, const char *word) {
    for (const option *row = state->options; row->name; row++)
        if (!option_is_flag(row) &&
            (row->type == OPTION_TEXTS || !(state->given & option_bit(state, row))))
            return option_set(state, row, row->name, word);
    return error_set(state->error, CAMBER_INVALID, "unexpected argument \"%.200s\"", word);
}

/* A variable cannot be repeated as a flag can, so it holds "a,b". */
static bool option_take_list(parser *state, const option *row, const char *origin,
                             const char *text) {
    option_texts *texts = (option_texts *)((char *)state->record + row->offset);
    if (snprintf(texts->variable, OPTION_LIST_BYTES, "%s", text) >= OPTION_LIST_BYTES)
        return error_set(state->error, CAMBER_LIMIT, "%s: may have %d bytes", origin,
                         OPTION_LIST_BYTES - 1);
    char *rest;
    for (char *item = strtok_r(texts->variable, ", ", &rest); item;
         item = strtok_r(NULL, ", ", &rest))
        if (!option_set(state, row, origin, item))
            return false;
    return true;
}

static bool option_take_variable(parser *state, const option *row) {
    char variable[OPTION_NAME_BYTES];
    snprintf(variable, sizeof variable, "CAMBER_%s", row->name + strspn(row->name, "-"));
    for (char *at = variable; *at; at++)
        *at = (char)(*at == '-' ? '_' : toupper((unsigned char)*at));
    const char *text = getenv(variable);
    if (!text || !text[0])
        return true;
    return row->type == OPTION_TEXTS ? option_take_list(state, row, variable, text)
                                     : option_set(state, row, variable, text);
}

static bool option_take_default(parser *state, const option *row) {
    void *member = (char *)state->record + row->offset;
    if (row->required)
        return error_set(state->error, CAMBER_INVALID, "%s is needed", row->name);
    if (row->preset)
        return option_set(state, row, row->name, row->preset);
    if (row->type == OPTION_INTEGER)
        *(int64_t *)member = OPTION_ABSENT;
    else if (row->type == OPTION_CHOICE)
        *(int *)member = OPTION_ABSENT;
    else if (row->type == OPTION_NUMBER)
        *(double *)member = NAN;
    return true;
}

bool option_parse(const option *options, char *const *words, bool environment, void *record,
                  camber_error *error) {
    parser state = {.options = options, .record = record, .error = error};
    for (bool flags = true; *words; words++) {
        const char *word = *words;
        if (flags && strcmp(word, "--") == 0)
            flags = false;
        else if (flags && word[0] == '-' && word[1] ? !option_take_flag(&state, &words)
                                                    : !option_take_word(&state, word))
            return false;
    }
    for (const option *row = options; row->name; row++) {
        uint64_t bit = option_bit(&state, row);
        if (environment && !(state.given & bit) && !option_take_variable(&state, row))
            return false;
        if (!(state.given & bit) && !option_take_default(&state, row))
            return false;
    }
    return true;
}
