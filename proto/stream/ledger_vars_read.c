#include "core/data/text.h"
#include "proto/stream/ledger_row.h"
#include "proto/stream/ledger_vars.h"

#include <string.h>

enum { VARS_MOST_BYTES = 1 << 16 }; /* of one entity; far more than a world allows */

static bool vars_require(bits_reader *bits, bool sound) {
    bits->in.failed |= !sound;
    return !bits->in.failed;
}

static void vars_get_text(bits_reader *bits, ledger_text text) {
    uint64_t size = bits_get_unsigned(bits);
    size = vars_require(bits, size <= CAMBER_MAX_ID_BYTES) ? size : 0;
    for (size_t i = 0; i < size; i++)
        text[i] = (char)bits_get(bits, 8);
    text[vars_require(bits, text_valid_prefix(text, (size_t)size) == size) ? size : 0] = '\0';
}

static double vars_get_number(bits_reader *bits, double old) {
    if (bits_get(bits, 1))
        return old + (double)bits_get_signed(bits);
    uint64_t high = bits_get(bits, 32), pattern = high << 32 | bits_get(bits, 32);
    double number;
    memcpy(&number, &pattern, sizeof number);
    return vars_require(bits, real_finite(number)) ? number : 0;
}

/* An absent `old` reads as 0, false or "". */
static void vars_get_item(bits_reader *bits, ledger_vars_type type, camber_value old,
                          const char *key, camber_buffer *out) {
    bool changed = bits_get(bits, 1);
    if (type == LEDGER_VARS_FLAG) {
        camber_put_bool(out, key, camber_bool(old) != changed);
    } else if (type == LEDGER_VARS_NUMBER) {
        double number = camber_number(old);
        camber_put_number(out, key, changed ? vars_get_number(bits, number) : number);
    } else {
        ledger_text text;
        if (changed)
            vars_get_text(bits, text);
        camber_put_text(out, key, changed ? text : camber_text(old));
    }
}

static void vars_get_change(bits_reader *bits, const camber_item *old, camber_buffer *out) {
    camber_kind kind = camber_kind_of(old->value);
    if (kind < CAMBER_LIST) {
        vars_get_item(bits, ledger_vars_type_of(old->value), old->value, old->key, out);
        return;
    }
    size_t mark = (kind == CAMBER_MAP ? camber_open_map : camber_open_list)(out, old->key);
    CAMBER_EACH (item, old->value)
        vars_get_change(bits, &item, out);
    camber_close(out, mark);
}

static void vars_get_variable(bits_reader *bits, camber_buffer *out) {
    ledger_text name;
    vars_get_text(bits, name);
    uint64_t type = bits_get_unsigned(bits);
    uint64_t length = bits_get_unsigned(bits);
    if (!vars_require(bits, type <= LEDGER_VARS_TEXT && length <= VARS_MOST_BYTES))
        return;
    if (!length) {
        vars_get_item(bits, (ledger_vars_type)type, (camber_value){0}, name, out);
        return;
    }
    size_t list = camber_open_list(out, name);
    while (length--)
        vars_get_item(bits, (ledger_vars_type)type, (camber_value){0}, NULL, out);
    camber_close(out, list);
}

static void vars_get_insertion(bits_reader *bits, camber_buffer *out) {
    ledger_text id;
    vars_get_text(bits, id);
    size_t map = camber_open_map(out, id), start = out->size;
    for (uint64_t left = bits_get_unsigned(bits); left && !bits->in.failed; left--) {
        vars_get_variable(bits, out);
        vars_require(bits, out->size - start <= VARS_MOST_BYTES);
    }
    camber_close(out, map);
}

static void vars_get_edits(bits_reader *bits, camber_value rows, camber_buffer *out) {
    camber_item old = camber_items(rows);
    for (uint64_t edit; (edit = bits_get_unsigned(bits)) != LEDGER_END && !bits->in.failed;) {
        for (uint64_t kept = bits_get_unsigned(bits); kept && vars_require(bits, camber_next(&old));
             kept--)
            camber_put(out, old.key, old.value);
        if (edit == LEDGER_INSERT)
            vars_get_insertion(bits, out);
        else if (vars_require(bits, edit <= LEDGER_REMOVE && camber_next(&old)) &&
                 edit == LEDGER_CHANGE)
            vars_get_change(bits, &old, out);
    }
    while (!bits->in.failed && camber_next(&old))
        camber_put(out, old.key, old.value);
}

bool ledger_vars_read(ledger *self, bits_reader *bits, camber_buffer *scratch) {
    camber_buffer *held = &self->vars.map;
    camber_buffer_clear(scratch);
    size_t map = camber_open_map(scratch, NULL);
    vars_get_edits(bits, camber_value_in(held), scratch);
    camber_close(scratch, map);
    size_t rows = camber_count(camber_value_in(scratch));
    camber_buffer_clear(held);
    if (rows && vars_require(bits, rows <= CAMBER_MAX_ENTITIES))
        camber_put(held, NULL, camber_value_in(scratch));
    return !scratch->failed && !held->failed;
}
