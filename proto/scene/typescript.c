#include "proto/scene/typescript.h"

#include "proto/text/print.h"

#include <string.h>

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

static bool typescript_lists(camber_value list, const char *text) {
    CAMBER_EACH (item, list)
        if (strcmp(camber_text(item.value), text) == 0)
            return true;
    return false;
}

static void typescript_help(const char *indent, camber_value entry, camber_buffer *out) {
    const char *help = camber_text(camber_get(entry, "help"));
    if (help[0])
        print_into(out, "%s/** %s */\n", indent, help);
}

/* Its type is one of `choices`, if there are any. */
static void typescript_member(const char *key, bool required, camber_value type,
                              camber_value choices, camber_buffer *out) {
    print_into(out, "    %s%s: ", key, required ? "" : "?");
    CAMBER_EACH (choice, choices)
        print_into(out, "%s\"%s\"", choice.index ? " | " : "", camber_text(choice.value));
    print_into(out, "%s;\n", camber_count(choices) ? "" : typescript_of(type));
}

static void typescript_event(const char *name, camber_value event, camber_buffer *out) {
    print_into(out, "    type: \"%s\";\n    tick: number;\n", name);
    CAMBER_EACH (key, camber_get(event, "types"))
        typescript_member(
            key.key, !typescript_lists(camber_get(event, "optional"), key.key), key.value,
            strcmp(key.key, "reason") == 0 ? camber_get(event, "reasons") : (camber_value){0}, out);
}

static void typescript_fields(camber_value owner, bool all_there, camber_buffer *out) {
    CAMBER_EACH (row, camber_get(owner, "fields")) {
        bool required = camber_bool(camber_get(row.value, "required")) ||
                        (all_there && camber_get(row.value, "default").at);
        typescript_help("    ", row.value, out);
        typescript_member(row.key, required, camber_get(row.value, "type"),
                          camber_get(row.value, "choices"), out);
    }
}

static void typescript_command(const char *name, camber_value command, camber_buffer *out) {
    (void)name;
    typescript_fields(command, false, out);
}

static void typescript_component(const char *name, camber_value component, camber_buffer *out) {
    (void)name;
    typescript_fields(component, true, out);
}

static void typescript_section(camber_value section,
                               void (*write_members)(const char *name, camber_value entry,
                                                     camber_buffer *out),
                               camber_buffer *out) {
    print_into(out, " {\n");
    CAMBER_EACH (entry, section) {
        typescript_help("  ", entry.value, out);
        print_into(out, "  \"%s\": {\n", entry.key);
        write_members(entry.key, entry.value, out);
        if (camber_bool(camber_get(entry.value, "open")))
            print_into(out, "    [key: string]: unknown;\n");
        print_into(out, "  };\n");
    }
    print_into(out, "}\n");
}

void typescript_write_messages(camber_value catalogue, const char *prefix, camber_buffer *out) {
    print_into(out, "\n/** The simulation's events, by name. */\n%sinterface WorldEvents", prefix);
    typescript_section(camber_get(catalogue, "events"), typescript_event, out);
    print_into(out, "\n/** The arguments of each command. */\n%sinterface Commands", prefix);
    typescript_section(camber_get(catalogue, "commands"), typescript_command, out);
}

void typescript_write_components(camber_value catalogue, camber_buffer *out) {
    print_into(out, "\n/** The props of each component. */\ninterface Components");
    typescript_section(camber_get(catalogue, "components"), typescript_component, out);
}
