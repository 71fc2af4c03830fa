/* Prints the verbs' tables as the array that completion.sh reads. */
#include "server/load/scenes.h"
#include "tools/cli/verb.h"

#include <stdio.h>
#include <string.h>

/* What may be typed as a row's value: words, "@file" and "@folder". */
static void completion_values(const option *row) {
    const char *kind = option_is_flag(row) ? option_value_name(row) : row->name;
    bool scene = strcmp(kind, "SCENE") == 0;
    for (const char *const *choice = row->choices; choice && *choice; choice++)
        printf(" %s", *choice);
    for (const scenes_bundled *bundled = scenes_bundle; scene && bundled->name; bundled++)
        printf(" %s", bundled->name);
    if (strcmp(kind, "DIR") == 0)
        fputs(" @folder", stdout);
    else if (strcmp(kind, "FILE") == 0 || scene || !option_is_flag(row))
        fputs(" @file", stdout);
}

static void completion_flag(const char *command, const char *flag, const option *row) {
    printf("    ['%s %s']='", command, flag);
    completion_values(row);
    puts("'");
}

static void completion_verb(const char *command, const verb *about) {
    printf("    ['%s']='--help", command);
    for (const verb *const *inner = about->verbs; inner && *inner; inner++)
        printf(" %s", (*inner)->name);
    for (const option *row = about->options; row && row->name; row++) {
        if (option_is_flag(row))
            printf(" %s", row->name);
        else
            completion_values(row);
    }
    puts("'");

    for (const option *row = about->options; row && row->name; row++) {
        if (option_takes_value(row))
            completion_flag(command, row->name, row);
        if (option_takes_value(row) && row->letter)
            completion_flag(command, (char[]){'-', row->letter, '\0'}, row);
    }
    for (const verb *const *inner = about->verbs; inner && *inner; inner++) {
        char words[VERB_COMMAND_BYTES];
        snprintf(words, sizeof words, "%s %s", command, (*inner)->name);
        completion_verb(words, *inner);
    }
}

int main(void) {
    puts("declare -gA _camber_offers=(");
    completion_verb("camber", &camber_verb);
    puts(")");
    return fflush(stdout) != 0 || ferror(stdout);
}
