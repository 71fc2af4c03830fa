/* The tables of components, commands and events, written out as data. */
#include "core/command/command.h"
#include "core/scene/entity_document.h"
#include "core/world/event.h"

/* Returns the mark of the entry's map, which is left open. */
static size_t catalogue_open_entry(const char *name, const char *help, uint16_t since,
                                   camber_buffer *out) {
    size_t map = camber_open_map(out, name);
    camber_put_text(out, "help", help);
    if (since)
        camber_put_number(out, "since", since);
    return map;
}

static void catalogue_components(uint32_t rules, camber_buffer *out) {
    size_t section = camber_open_map(out, "components");
    for (const component *kind = components; kind < components + COMPONENT_COUNT; kind++) {
        if (!IN_RULES(kind, rules))
            continue;
        size_t entry = catalogue_open_entry(kind->name, kind->help, kind->since, out);
        field_describe(kind->props, kind < components + PART_COUNT, rules, out);
        camber_close(out, entry);
    }
    camber_close(out, section);
}

static void catalogue_commands(uint32_t rules, camber_buffer *out) {
    size_t section = camber_open_map(out, "commands");
    for (const command_type *type = command_types; type->name; type++) {
        if (!IN_RULES(type, rules))
            continue;
        size_t entry = catalogue_open_entry(type->name, type->help, type->since, out);
        field_describe(&type->arguments, false, rules, out);
        camber_close(out, entry);
    }
    camber_close(out, section);
}

static void catalogue_words(const char *key, const char *const *words, camber_buffer *out) {
    size_t list = camber_open_list(out, key);
    for (; *words; words++)
        camber_put_text(out, NULL, *words);
    camber_close(out, list);
}

static void catalogue_event_keys(const event_type *type, camber_buffer *out) {
    catalogue_words("keys", type->keys, out);
    size_t types = camber_open_map(out, "types");
    const char *const *key = type->keys;
    for (; *key; key++)
        camber_put_text(out, *key, event_key_type(*key));
    camber_close(out, types);
    catalogue_words("optional", key - type->optional, out);
    if (type->reasons)
        catalogue_words("reasons", type->reasons, out);
    camber_put_bool(out, "open", type->open);
}

/* An event's place is its code, so one that later rules no longer emit stays. */
static void catalogue_events(uint32_t rules, camber_buffer *out) {
    size_t section = camber_open_map(out, "events");
    for (const event_type *type = event_types;
         type < event_types + EVENT_COUNT && type->since <= rules; type++) {
        size_t entry = catalogue_open_entry(type->name, type->help, type->since, out);
        catalogue_event_keys(type, out);
        camber_close(out, entry);
    }
    camber_close(out, section);
}

static void catalogue_names(const char *key, const rules_name *names, uint32_t rules,
                            camber_buffer *out) {
    size_t list = camber_open_list(out, key);
    for (; names->name; names++)
        if (IN_RULES(names, rules))
            camber_put_text(out, NULL, names->name);
    camber_close(out, list);
}

void camber_catalogue_under(uint32_t rules, camber_buffer *out) {
    rules = rules && rules < CAMBER_RULES ? rules : CAMBER_RULES;
    size_t whole = camber_open_map(out, NULL);
    camber_put_number(out, "rules", rules);
    catalogue_components(rules, out);
    catalogue_commands(rules, out);
    catalogue_events(rules, out);
    catalogue_names("entityKeys", entity_keys, rules, out);
    catalogue_names("drawingComponents", component_drawing_names, rules, out);
    catalogue_names("drawingComponentWords", component_drawing_words, rules, out);
    catalogue_names("drawingProps", field_drawing_props, rules, out);
    camber_close(out, whole);
}

void camber_catalogue(camber_buffer *out) {
    camber_catalogue_under(CAMBER_RULES, out);
}
