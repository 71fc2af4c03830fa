#include "core/data/field.h"
#include "core/data/numbers.h"

#include <stdio.h>

static void write_axes(const char *key, const void *member, size_t count, camber_buffer *out) {
    double axes[3];
    memcpy(axes, member, count * sizeof(double));
    numbers_put(out, key, axes, count);
}

static void write_record(const char *key, const field_table *table, camber_value given,
                         uint32_t rules, camber_buffer *out) {
    _Alignas(8) char record[FIELD_MAX_RECORD];
    field_unpack(table, given, record, rules);
    size_t map = camber_open_map(out, key);
    field_write(table, record, given, rules, out);
    camber_close(out, map);
}

static void write_nested(const field *row, camber_value value, uint32_t rules, camber_buffer *out) {
    if (row->type == FIELD_ANY || !value.at) {
        camber_put(out, row->name, value);
    } else if (row->type == FIELD_RECORD) {
        write_record(row->name, row->table, value, rules, out);
    } else {
        size_t mark = row->type == FIELD_LIST ? camber_open_list(out, row->name)
                                              : camber_open_map(out, row->name);
        CAMBER_EACH (item, value)
            write_record(item.key, row->table, item.value, rules, out);
        camber_close(out, mark);
    }
}

static void write_member(const char *key, const field *row, const void *member,
                         camber_buffer *out) {
    char hex[17];
    switch (row->type) {
    case FIELD_NUMBER:
        camber_put_number(out, key, *(const double *)member);
        break;
    case FIELD_INTEGER:
        camber_put_number(out, key, (double)*(const int64_t *)member);
        break;
    case FIELD_BOOL:
        camber_put_bool(out, key, *(const field_flag *)member);
        break;
    case FIELD_CHOICE:
        camber_put_text(out, key, row->choices[*(const int64_t *)member]);
        break;
    case FIELD_BITS:
        snprintf(hex, sizeof hex, "%016llx", (unsigned long long)*(const uint64_t *)member);
        camber_put_text(out, key, hex);
        break;
    case FIELD_TEXT:
        camber_put_text(out, key, member);
        break;
    case FIELD_VECTOR:
    case FIELD_PAIR:
        write_axes(key, member, row->type == FIELD_VECTOR ? 3 : 2, out);
        break;
    default:
        camber_put(out, key, (camber_value){*(const uint8_t *)member ? member : NULL});
    }
}

void field_write_one(const field *row, const void *record, camber_buffer *out) {
    write_member(row->name, row, field_of(row, record), out);
}

void field_write(const field_table *table, const void *record, camber_value given, uint32_t rules,
                 camber_buffer *out) {
    if (table->write) {
        table->write(record, out);
        return;
    }
    FIELD_EACH (row, table, rules) {
        if (row->optional && !camber_get(given, row->name).at)
            continue;
        if (row->type < FIELD_RECORD)
            field_write_one(row, record, out);
        else
            write_nested(row, *(const camber_value *)field_of(row, record), rules, out);
    }
    CAMBER_EACH (item, given)
        if (!field_find(table, item.key, rules))
            camber_put(out, item.key, item.value);
}

static void describe_row(const field *row, const void *presets, bool live, uint32_t rules,
                         camber_buffer *out) {
    static const char *const types[] = {"number", "integer", "boolean", "choice", "bits",
                                        "text",   "vector",  "pair",    "color",  "record",
                                        "list",   "map",     "any"};
    camber_put_text(out, "type", types[row->type]);
    camber_put_text(out, "help", row->help);
    camber_put_bool(out, "live", live && !row->fixed);
    camber_put_bool(out, "required", row->required);
    if (row->yaw)
        camber_put_bool(out, "yaw", true);
    if (row->unit)
        camber_put_text(out, "unit", row->unit);
    if (!row->required && !row->derived && !row->optional && row->type < FIELD_COLOR)
        write_member("default", row, field_of(row, presets), out);
    if (row->min < row->max) {
        camber_put_number(out, "min", row->min);
        camber_put_number(out, "max", row->max);
        camber_put_bool(out, "aboveMin", row->above_min);
    }
    if (row->choices) {
        size_t list = camber_open_list(out, "choices");
        for (int i = 0; i < field_choice_count(row, rules); i++)
            camber_put_text(out, NULL, row->choices[i]);
        camber_close(out, list);
    }
    if (row->table)
        field_describe(row->table, false, rules, out);
}

void field_describe(const field_table *table, bool live, uint32_t rules, camber_buffer *out) {
    _Alignas(8) char presets[FIELD_MAX_RECORD];
    field_preset(table, presets, rules);
    size_t fields = camber_open_map(out, "fields");
    FIELD_EACH (row, table, rules) {
        size_t map = camber_open_map(out, row->name);
        describe_row(row, presets, live, rules, out);
        uint32_t since = row->since; /* a new default or range is a new row for an old name */
        while (since > 1 && field_find(table, row->name, since - 1))
            since--;
        if (since > 1)
            camber_put_number(out, "since", since);
        camber_close(out, map);
    }
    camber_close(out, fields);
    camber_put_bool(out, "open", table->open);
    camber_put_bool(out, "drawn", table->drawn);
}
