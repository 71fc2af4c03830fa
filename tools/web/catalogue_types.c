/* Prints src/catalogue.ts: the TypeScript types of the catalogue's events and commands. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/camber.h"

static const char *typescript_of(camber_value type) {
    static const char *const pairs[][2] = {{"text", "string"},
                                           {"color", "string"},
                                           {"number", "number"},
                                           {"integer", "number"},
                                           {"boolean", "boolean"},
                                           {"list of text", "string[]"},
                                           {"map of number", "Record<string, number>"},
                                           {"map", "Record<string, unknown>"}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if (strcmp(pairs[i][0], camber_text(type)) == 0)
            return pairs[i][1];
    return "unknown";
}

static bool list_has(camber_value list, const char *text) {
    CAMBER_EACH (item, list)
        if (strcmp(camber_text(item.value), text) == 0)
            return true;
    return false;
}

static void print_help(const char *indent, camber_value entry) {
    const char *help = camber_text(camber_get(entry, "help"));
    if (help[0])
        printf("%s/** %s */\n", indent, help);
}

/* Its type is one of `choices`, if there are any. */
static void print_member(const char *key, bool required, camber_value type, camber_value choices) {
    printf("    %s%s: ", key, required ? "" : "?");
    CAMBER_EACH (choice, choices)
        printf("%s\"%s\"", choice.index ? " | " : "", camber_text(choice.value));
    printf("%s;\n", camber_count(choices) ? "" : typescript_of(type));
}

static void print_event(const char *name, camber_value event) {
    printf("    type: \"%s\";\n    tick: number;\n", name);
    CAMBER_EACH (key, camber_get(event, "types"))
        print_member(key.key, !list_has(camber_get(event, "optional"), key.key), key.value,
                     strcmp(key.key, "reason") == 0 ? camber_get(event, "reasons")
                                                    : (camber_value){0});
}

static void print_command(const char *name, camber_value command) {
    (void)name;
    CAMBER_EACH (field, camber_get(command, "fields")) {
        print_help("    ", field.value);
        print_member(field.key, camber_bool(camber_get(field.value, "required")),
                     camber_get(field.value, "type"), camber_get(field.value, "choices"));
    }
}

static void print_interface(const char *name, const char *help, camber_value section,
                            void (*print_members)(const char *name, camber_value entry)) {
    printf("\n/** %s */\nexport interface %s {\n", help, name);
    CAMBER_EACH (entry, section) {
        print_help("  ", entry.value);
        printf("  \"%s\": {\n", entry.key);
        print_members(entry.key, entry.value);
        if (camber_bool(camber_get(entry.value, "open")))
            printf("    [key: string]: unknown;\n");
        printf("  };\n");
    }
    printf("}\n");
}

int main(void) {
    camber_buffer bytes = {0};
    camber_catalogue(&bytes);
    camber_value catalogue = camber_value_in(&bytes);
    printf("// The build writes this file with catalogue_types.c.\n");
    print_interface("WorldEvents", "The simulation's events, by name.",
                    camber_get(catalogue, "events"), print_event);
    print_interface("Commands", "The arguments of each command.", camber_get(catalogue, "commands"),
                    print_command);
    bool whole = !bytes.failed && fflush(stdout) == 0 && !ferror(stdout);
    camber_buffer_free(&bytes);
    return whole ? EXIT_SUCCESS : EXIT_FAILURE;
}
