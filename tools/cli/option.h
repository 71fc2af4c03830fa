/* Tables of command-line options, each row of which fills one member of a verb's struct. */
#ifndef TOOLS_CLI_OPTION_H
#define TOOLS_CLI_OPTION_H

#include "core/camber.h"

/* Each with its member's type, and what that holds when neither the user nor `preset` says. */
typedef enum option_type {
    OPTION_SWITCH,  /* bool; false */
    OPTION_INTEGER, /* int64_t from `min` to `max`; OPTION_ABSENT */
    OPTION_NUMBER,  /* double from `min` to `max`; NAN */
    OPTION_SEED,    /* uint64_t, where "random" picks one and logs it; 0 */
    OPTION_CHOICE,  /* int: an index into `choices`; OPTION_ABSENT */
    OPTION_TEXT,    /* const char *; NULL */
    OPTION_TEXTS,   /* option_texts: a flag that may be repeated, or all the remaining words */
    OPTION_CUSTOM   /* whatever `parse` fills in; zeroes */
} option_type;

enum { OPTION_ABSENT = -1, OPTION_MAX_TEXTS = 1024 };
enum { OPTION_NAME_BYTES = 64, OPTION_CHOICES_BYTES = 200, OPTION_LIST_BYTES = 8192 };

typedef struct option_texts {
    const char *items[OPTION_MAX_TEXTS];
    size_t count;
    char variable[OPTION_LIST_BYTES]; /* holds the items that came from the environment */
} option_texts;

typedef struct option {
    const char *name; /* "--ticks" for a flag, or "SCENE" for a word known by its place */
    option_type type;
    size_t offset;
    const char *value; /* what help calls a flag's value: "N", "FILE" */
    const char *help;
    const char *preset; /* the default, as a user would type it */
    double min, max;
    const char *const *choices; /* ended by NULL */
    /* Fails with "must be ..., got ...", before which the parser puts the option's name. */
    bool (*parse)(const char *text, void *member, camber_error *error);
    char letter; /* 'o' also accepts -o */
    bool required;
} option;

/* OPTION(INTEGER, run_arguments, ticks, "--ticks", .value = "N", .max = 1e9, .help = "...") */
#define OPTION(kind, record, member, ...)                                                          \
    { .type = OPTION_##kind, .offset = offsetof(record, member), .name = __VA_ARGS__ }

static inline bool option_is_flag(const option *row) {
    return row->name[0] == '-';
}

static inline bool option_takes_value(const option *row) {
    return option_is_flag(row) && row->type != OPTION_SWITCH;
}

static inline const char *option_value_name(const option *row) {
    return row->value ? row->value : "VALUE";
}

/* Writes "plain, delta or mirror". */
void option_list_choices(const option *row, char text[OPTION_CHOICES_BYTES]);

/* Fills the zeroed `record` from `words`. Both `options` and `words` end with a NULL (name). Takes
 * "--flag value" and "--flag=value" in any order, and after "--" no more flags. With `environment`,
 * a missing --secret-file comes from CAMBER_SECRET_FILE, and so on. Texts point into `words`. */
bool option_parse(const option *options, char *const *words, bool environment, void *record,
                  camber_error *error);

/* Parses one value as the row `row` would, for a `parse` that is made of parts. */
bool option_parse_value(const option *row, const char *text, void *member, camber_error *error);

#endif
