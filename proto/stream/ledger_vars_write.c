#include "proto/stream/ledger_row.h"
#include "proto/stream/ledger_vars.h"

/* ---- One entity's ---- */

static bool vars_equal(camber_value a, camber_value b) {
    size_t size = camber_value_size(a);
    return size == camber_value_size(b) && (!size || memcmp(a.at, b.at, size) == 0);
}

static camber_value vars_next_item(camber_item *item) {
    return camber_next(item) ? item->value : (camber_value){0};
}

static size_t vars_length(camber_value variable) {
    return camber_kind_of(variable) == CAMBER_LIST ? camber_count(variable) : 0;
}

static ledger_vars_type vars_type(camber_value variable) {
    camber_item first = camber_items(variable);
    return ledger_vars_type_of(camber_next(&first) ? first.value : variable);
}

static bool vars_same_shape(camber_value old, camber_value fresh) {
    camber_item was = camber_items(old);
    CAMBER_EACH (item, fresh)
        if (!camber_next(&was) || strcmp(was.key, item.key) != 0 ||
            vars_type(was.value) != vars_type(item.value) ||
            vars_length(was.value) != vars_length(item.value))
            return false;
    return !camber_next(&was);
}

static void vars_put_text(bits_writer *bits, const char *text) {
    bits_put_unsigned(bits, strlen(text));
    for (; *text; text++)
        bits_put(bits, (uint8_t)*text, 8);
}

static bool vars_is_small_whole(double number) {
    return fabs(number) <= (double)LEDGER_MAX_VALUE && number == floor(number);
}

static void vars_put_number(bits_writer *bits, double old, double fresh) {
    bool whole = vars_is_small_whole(old) && vars_is_small_whole(fresh);
    bits_put(bits, whole, 1);
    if (whole) {
        bits_put_signed(bits, (int64_t)(fresh - old));
        return;
    }
    bits_put(bits, real_bits(fresh) >> 32, 32);
    bits_put(bits, (uint32_t)real_bits(fresh), 32);
}

/* An absent `old` reads as 0, false or "", and so do its items. */
static void vars_put_change(bits_writer *bits, camber_value old, camber_value fresh) {
    if (camber_kind_of(fresh) >= CAMBER_LIST) {
        camber_item was = camber_items(old);
        CAMBER_EACH (item, fresh)
            vars_put_change(bits, vars_next_item(&was), item.value);
        return;
    }
    bool renumbered = camber_number(old) != camber_number(fresh);
    bool retexted = strcmp(camber_text(old), camber_text(fresh)) != 0;
    bits_put(bits, renumbered || retexted || camber_bool(old) != camber_bool(fresh), 1);
    if (renumbered)
        vars_put_number(bits, camber_number(old), camber_number(fresh));
    if (retexted)
        vars_put_text(bits, camber_text(fresh));
}

/* ---- Edits ---- */

typedef struct vars_writer {
    ledger_editor editor;
    bool edited;
} vars_writer;

static void vars_put_edit(vars_writer *writer, ledger_edit edit) {
    ledger_put_edit(&writer->editor, edit);
    writer->edited = true;
}

static void vars_insert(vars_writer *writer, const camber_item *row) {
    vars_put_edit(writer, LEDGER_INSERT);
    vars_put_text(writer->editor.bits, row->key);
    bits_put_unsigned(writer->editor.bits, camber_count(row->value));
    CAMBER_EACH (variable, row->value) {
        vars_put_text(writer->editor.bits, variable.key);
        bits_put_unsigned(writer->editor.bits, vars_type(variable.value));
        bits_put_unsigned(writer->editor.bits, vars_length(variable.value));
        vars_put_change(writer->editor.bits, (camber_value){0}, variable.value);
    }
}

static void vars_replace(vars_writer *writer, const camber_item *old, const camber_item *fresh) {
    bool same_id = strcmp(old->key, fresh->key) == 0;
    if (same_id && vars_equal(old->value, fresh->value)) {
        writer->editor.skipped++;
    } else if (same_id && vars_same_shape(old->value, fresh->value)) {
        vars_put_edit(writer, LEDGER_CHANGE);
        vars_put_change(writer->editor.bits, old->value, fresh->value);
    } else {
        vars_put_edit(writer, LEDGER_REMOVE);
        vars_insert(writer, fresh);
    }
}

static uint32_t vars_slot(const snapshot_vars *all, const camber_item *row) {
    return ((const uint32_t *)(const void *)all->slots.data)[row->index];
}

static void vars_put_edits(bits_writer *bits, const snapshot_vars *from, const snapshot_vars *to) {
    vars_writer writer = {.editor.bits = bits};
    camber_item old = camber_items(camber_value_in(&from->map));
    bool more = from->slots.size && camber_next(&old);
    CAMBER_EACH (fresh, camber_value_in(&to->map)) {
        for (; more && vars_slot(from, &old) < vars_slot(to, &fresh); more = camber_next(&old))
            vars_put_edit(&writer, LEDGER_REMOVE);
        if (more && vars_slot(from, &old) == vars_slot(to, &fresh)) {
            vars_replace(&writer, &old, &fresh);
            more = camber_next(&old);
        } else {
            vars_insert(&writer, &fresh);
        }
    }
    for (; more; more = camber_next(&old))
        vars_put_edit(&writer, LEDGER_REMOVE);
    if (writer.edited)
        bits_put_unsigned(bits, LEDGER_END);
}

/* ---- The ledger's ---- */

/* Whether the entity is in some table, and near in none. Slots must rise from call to call. */
static bool vars_is_far(const snapshot_tables *now, const camber_entity *centre, uint32_t slot,
                        size_t *cursors) {
    bool listed = false, near = false;
    for (snapshot_table table = 0; snapshot_table_holds_entities(table); table++) {
        const camber_entity *rows = (const void *)now->tables[table].data;
        size_t count = snapshot_tables_count(now, table), *at = &cursors[table];
        while (*at < count && rows[*at].slot < slot)
            ++*at;
        if (*at < count && rows[*at].slot == slot) {
            listed = true;
            near |= ledger_near(centre, table, &rows[*at]);
        }
    }
    return listed && !near;
}

static bool vars_gather(const snapshot_tables *now, const camber_entity *centre,
                        snapshot_vars *out) {
    size_t cursors[TABLE_COUNT] = {0};
    snapshot_vars_clear(out);
    CAMBER_EACH (row, camber_value_in(&now->vars.map)) {
        uint32_t slot = vars_slot(&now->vars, &row);
        if (!centre || !vars_is_far(now, centre, slot, cursors))
            snapshot_vars_add(out, slot, row.key, row.value);
    }
    return snapshot_vars_whole(out);
}

bool ledger_vars_advance(snapshot_vars *held, snapshot_vars *older, const snapshot_tables *now,
                         const camber_entity *centre, bits_writer *bits) {
    if (!now->vars.map.size && !held->map.size)
        return true;
    snapshot_vars spare = *older;
    *older = *held;
    *held = spare;
    if (!vars_gather(now, centre, held))
        return false;
    vars_put_edits(bits, older, held);
    return true;
}

void ledger_vars_write_whole(const ledger *self, bits_writer *bits) {
    vars_put_edits(bits, &(snapshot_vars){0}, &self->vars);
}
