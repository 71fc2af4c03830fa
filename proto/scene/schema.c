#include "proto/scene/schema.h"

#include "proto/text/json.h"

#include <string.h>

/* All that does not come from the catalogue, which supplies the definitions. */
static const char outline[] =
    "{\"$schema\": \"http://json-schema.org/draft-07/schema#\","
    " \"title\": \"Camber scene\","
    " \"type\": \"object\","
    " \"if\": {\"required\": [\"entities\"],"
    "          \"properties\": {\"entities\": {\"type\": \"object\"}}},"
    " \"then\": {\"properties\": {\"entities\": {\"$ref\": \"#/definitions/entities\"}}},"
    " \"else\": {\"$ref\": \"#/definitions/entities\"}}";

static const char entities_definition[] =
    "{\"entities\": {\"type\": \"object\","
    "                \"properties\": {\"$schema\": {\"type\": \"string\"}},"
    "                \"additionalProperties\": {\"$ref\": \"#/definitions/entity\"}}}";

static const char entity_outline[] =
    "{\"type\": \"object\","
    " \"properties\": {\"tags\": {\"type\": \"array\", \"items\": {\"type\": \"string\"}},"
    "                  \"active\": {\"type\": \"boolean\", \"default\": true},"
    "                  \"components\": {\"$ref\": \"#/definitions/components\"}},"
    " \"additionalProperties\": false}";

static bool schema_is(camber_value field, const char *type) {
    return strcmp(camber_text(camber_get(field, "type")), type) == 0;
}

/* Writes the entries of a JSON map into an open one. */
static void schema_put_entries(const char *json, camber_buffer *out) {
    camber_buffer map = {0};
    out->failed |= !json_read(json, strlen(json), &map, NULL);
    CAMBER_EACH (item, camber_value_in(&map))
        camber_put(out, item.key, item.value);
    camber_buffer_free(&map);
}

/* Lets through every key that is one of `names`, or holds one of `words`. */
static void schema_put_pattern(camber_value names, camber_value words, camber_buffer *out) {
    camber_buffer pattern = {0};
    camber_buffer_append(&pattern, "^(", 2);
    CAMBER_EACH (name, names) {
        camber_buffer_append(&pattern, "|", name.index > 0);
        camber_buffer_append(&pattern, camber_text(name.value), strlen(camber_text(name.value)));
    }
    camber_buffer_append(&pattern, ")$", 2);
    CAMBER_EACH (word, words) {
        camber_buffer_append(&pattern, "|", 1);
        camber_buffer_append(&pattern, camber_text(word.value), strlen(camber_text(word.value)));
    }
    camber_buffer_append(&pattern, "", 1);
    out->failed |= pattern.failed;
    size_t map = camber_open_map(out, "patternProperties");
    camber_put_bool(out, (const char *)pattern.data, true);
    camber_close(out, map);
    camber_buffer_free(&pattern);
}

static void schema_put_range(camber_value field, camber_buffer *out) {
    bool above = camber_bool(camber_get(field, "aboveMin"));
    camber_put(out, above ? "exclusiveMinimum" : "minimum", camber_get(field, "min"));
    camber_put(out, "maximum", camber_get(field, "max"));
}

static void schema_put_axis(const char *key, camber_value field, camber_buffer *out) {
    size_t map = camber_open_map(out, key);
    camber_put_text(out, "type", "number");
    schema_put_range(field, out);
    camber_close(out, map);
}

/* A list with a number for each letter of `axes`, or a map of them, or for a yaw just a number. */
static void schema_put_axes(camber_value field, const char *axes, camber_buffer *out) {
    size_t types = camber_open_list(out, "type");
    camber_put_text(out, NULL, "array");
    camber_put_text(out, NULL, "object");
    if (camber_bool(camber_get(field, "yaw")))
        camber_put_text(out, NULL, "number");
    camber_close(out, types);
    schema_put_axis("items", field, out);
    camber_put_number(out, "minItems", (double)strlen(axes));
    camber_put_number(out, "maxItems", (double)strlen(axes));
    size_t properties = camber_open_map(out, "properties");
    for (; *axes; axes++)
        schema_put_axis((char[]){*axes, '\0'}, field, out);
    camber_close(out, properties);
    camber_put_bool(out, "additionalProperties", false);
}

static void schema_put_record(camber_value catalogue, camber_value record, camber_buffer *out);

static void schema_put_records(camber_value catalogue, camber_value field, camber_buffer *out) {
    bool list = schema_is(field, "list");
    camber_put_text(out, "type", list ? "array" : "object");
    camber_put(out, list ? "maxItems" : "maxProperties", camber_get(field, "max"));
    size_t each = camber_open_map(out, list ? "items" : "additionalProperties");
    schema_put_record(catalogue, field, out);
    camber_close(out, each);
}

static void schema_put_field(camber_value catalogue, camber_value field, camber_buffer *out) {
    camber_put(out, "description", camber_get(field, "help"));
    camber_put(out, "default", camber_get(field, "default"));
    if (schema_is(field, "number") || schema_is(field, "integer") || schema_is(field, "boolean")) {
        camber_put(out, "type", camber_get(field, "type"));
        schema_put_range(field, out);
    } else if (schema_is(field, "choice")) {
        camber_put(out, "enum", camber_get(field, "choices"));
    } else if (schema_is(field, "text")) {
        schema_put_entries("{\"type\": [\"string\", \"null\"]}", out);
        camber_put_number(out, "maxLength", CAMBER_MAX_ID_BYTES);
    } else if (schema_is(field, "color")) {
        schema_put_entries("{\"not\": {\"type\": \"boolean\"}}", out);
    } else if (schema_is(field, "vector") || schema_is(field, "pair")) {
        schema_put_axes(field, schema_is(field, "pair") ? "xz" : "xyz", out);
    } else if (schema_is(field, "record")) {
        schema_put_record(catalogue, field, out);
    } else if (schema_is(field, "list") || schema_is(field, "map")) {
        schema_put_records(catalogue, field, out);
    }
}

static void schema_put_record(camber_value catalogue, camber_value record, camber_buffer *out) {
    camber_value fields = camber_get(record, "fields");
    camber_put_text(out, "type", "object");
    size_t properties = camber_open_map(out, "properties");
    CAMBER_EACH (field, fields) {
        size_t map = camber_open_map(out, field.key);
        schema_put_field(catalogue, field.value, out);
        camber_close(out, map);
    }
    camber_close(out, properties);

    size_t required = camber_open_list(out, "required");
    CAMBER_EACH (field, fields)
        if (camber_bool(camber_get(field.value, "required")))
            camber_put_text(out, NULL, field.key);
    camber_close(out, required);
    if (camber_bool(camber_get(record, "drawn")))
        schema_put_pattern(camber_get(catalogue, "drawingProps"), (camber_value){0}, out);
    camber_put_bool(out, "additionalProperties", camber_bool(camber_get(record, "open")));
}

static void schema_put_components(camber_value catalogue, camber_buffer *out) {
    size_t whole = camber_open_map(out, "components");
    camber_put_text(out, "type", "object");
    size_t properties = camber_open_map(out, "properties");
    CAMBER_EACH (component, camber_get(catalogue, "components")) {
        size_t map = camber_open_map(out, component.key);
        camber_put(out, "description", camber_get(component.value, "help"));
        schema_put_record(catalogue, component.value, out);
        camber_close(out, map);
    }
    camber_close(out, properties);
    schema_put_pattern(camber_get(catalogue, "drawingComponents"),
                       camber_get(catalogue, "drawingComponentWords"), out);
    camber_put_bool(out, "additionalProperties", false);
    camber_close(out, whole);
}

void schema_write(camber_value catalogue, camber_buffer *out) {
    size_t whole = camber_open_map(out, NULL);
    schema_put_entries(outline, out);
    size_t definitions = camber_open_map(out, "definitions");
    schema_put_entries(entities_definition, out);
    size_t entity = camber_open_map(out, "entity");
    schema_put_entries(entity_outline, out);
    schema_put_pattern(camber_get(catalogue, "entityKeys"), (camber_value){0}, out);
    camber_close(out, entity);
    schema_put_components(catalogue, out);
    camber_close(out, definitions);
    camber_close(out, whole);
}
