#include "proto/scene/schema.h"

#include "proto/text/json.h"

#include <stdio.h>
#include <string.h>

enum { PREFIX_BYTES = 128 };

/* Appends any number of texts. */
#define PUT(out, ...) reference_put(out, (const char *const[]){__VA_ARGS__, NULL})

static void reference_put(camber_buffer *out, const char *const *texts) {
    for (; *texts; texts++)
        camber_buffer_append(out, *texts, strlen(*texts));
}

static const char *reference_text(camber_value map, const char *key) {
    return camber_text(camber_get(map, key));
}

static void reference_help(camber_value entry, camber_buffer *out) {
    PUT(out, reference_text(entry, "help"));
    if (!camber_get(entry, "since").at)
        return;
    PUT(out, " Since rules ");
    json_write(camber_get(entry, "since"), out);
    PUT(out, ".");
}

static void reference_names(camber_value names, camber_buffer *out) {
    CAMBER_EACH (name, names)
        PUT(out, name.index ? ", `" : "`", camber_text(name.value), "`");
}

static void reference_values(camber_value field, camber_buffer *out) {
    camber_value choices = camber_get(field, "choices"), min = camber_get(field, "min");
    bool nested = camber_get(field, "fields").at;
    reference_names(choices, out);
    PUT(out, choices.at ? "" : reference_text(field, "type"));
    if (!min.at)
        return;
    if (!nested) {
        PUT(out, camber_bool(camber_get(field, "aboveMin")) ? ", above " : ", ");
        json_write(min, out);
    }
    PUT(out, nested ? " of up to " : " to ");
    json_write(camber_get(field, "max"), out);
    if (camber_get(field, "unit").at)
        PUT(out, " ", reference_text(field, "unit"));
}

static void reference_default(camber_value field, camber_buffer *out) {
    camber_value preset = camber_get(field, "default");
    if (camber_bool(camber_get(field, "required")))
        PUT(out, "required");
    if (!preset.at)
        return;
    PUT(out, "`");
    json_write_indented(preset, out);
    PUT(out, "`");
}

/* A row for each field, and under it the fields nested in it, named by their path. */
static void reference_rows(camber_value fields, const char *prefix, bool props,
                           camber_buffer *out) {
    CAMBER_EACH (field, fields) {
        PUT(out, "| `", prefix, field.key, "` | ");
        reference_values(field.value, out);
        PUT(out, " | ");
        reference_default(field.value, out);
        if (props)
            PUT(out, camber_bool(camber_get(field.value, "live")) ? " | yes" : " | no");
        PUT(out, " | ");
        reference_help(field.value, out);
        PUT(out, " |\n");

        const char *type = reference_text(field.value, "type");
        const char *step = strcmp(type, "list") == 0 ? "[]" : strcmp(type, "map") == 0 ? ".*" : "";
        char inner[PREFIX_BYTES];
        snprintf(inner, sizeof inner, "%s%s%s.", prefix, field.key, step);
        reference_rows(camber_get(field.value, "fields"), inner, props, out);
    }
}

static void reference_sections(camber_value entries, bool props, camber_buffer *out) {
    CAMBER_EACH (entry, entries) {
        camber_value fields = camber_get(entry.value, "fields");
        PUT(out, "\n### ", entry.key, "\n\n");
        reference_help(entry.value, out);
        PUT(out,
            camber_bool(camber_get(entry.value, "open")) ? " It takes other keys too.\n" : "\n");
        if (!camber_count(fields))
            continue;
        PUT(out,
            props ? "\n| Prop | Values | Default | Live | Meaning |\n| --- |"
                  : "\n| Key | Values | Default | Meaning |\n|",
            " --- | --- | --- | --- |\n");
        reference_rows(fields, "", props, out);
    }
}

static void reference_drawing(camber_value catalogue, camber_buffer *out) {
    PUT(out, "\n### Drawing\n\nThese load quietly, reach clients with the scene, and never change "
             "a run.\n\n- Components: ");
    reference_names(camber_get(catalogue, "drawingComponents"), out);
    camber_value words = camber_get(catalogue, "drawingComponentWords");
    PUT(out, camber_count(words) ? ".\n- Components whose name holds one of: " : "");
    reference_names(words, out);
    PUT(out, ".\n- Props: ");
    reference_names(camber_get(catalogue, "drawingProps"), out);
    PUT(out, ".\n");
}

static void reference_events(camber_value events, camber_buffer *out) {
    PUT(out,
        "\n## Events\n\nEach is a map with `type`, `tick` and those of its keys that apply.\n\n"
        "| Type | Keys | Meaning |\n| --- | --- | --- |\n");
    CAMBER_EACH (event, events) {
        PUT(out, "| `", event.key, "` | ");
        reference_names(camber_get(event.value, "keys"), out);
        PUT(out, " | ");
        reference_help(event.value, out);
        PUT(out, " |\n");
    }
}

void schema_write_reference(camber_value catalogue, camber_buffer *out) {
    PUT(out, "# Reference\n\nEvery [component](#components), [command](#commands) and "
             "[event](#events). `camber check --reference` prints this page from the tables that "
             "the simulation reads.\n\n## Components\n\nA `vector` is `[x, y, z]` or `{x, y, z}`, "
             "and a `pair` is `[x, z]` or `{x, z}`. The `set` command can change a live prop while "
             "the world runs.\n");
    reference_sections(camber_get(catalogue, "components"), true, out);
    reference_drawing(catalogue, out);
    PUT(out, "\n## Commands\n\nEach is a map with its name under `command`. One that is malformed "
             "is refused before it enters a frame. One that cannot apply when its tick comes emits "
             "`command.refused`.\n");
    reference_sections(camber_get(catalogue, "commands"), false, out);
    reference_events(camber_get(catalogue, "events"), out);
}
