#include "proto/stream/ledger_window.h"

#include "proto/stream/ledger_row.h"
#include "proto/stream/ledger_vars.h"

void ledger_window_free(ledger_window *self) {
    for (size_t sheet = 0; sheet < COUNT_OF(self->keys); sheet++)
        camber_buffer_free(&self->keys[sheet]);
    snapshot_vars_free(&self->vars);
    snapshot_vars_free(&self->older_vars);
}

/* The edits of one sheet, as the keys that the reader holds are walked beside the ledger's rows. */
typedef struct window_writer {
    ledger_editor editor;
    const uint32_t *held;
    size_t left; /* of those */
} window_writer;

static void window_remove_before(window_writer *writer, size_t key) {
    for (; writer->left && *writer->held < key; writer->held++, writer->left--)
        ledger_put_edit(&writer->editor, LEDGER_REMOVE);
}

/* Returns false if the reader does not hold that row. */
static bool window_change(window_writer *writer, const ledger_entry *entry,
                          const camber_buffer *edits) {
    window_remove_before(writer, entry->key + entry->is_new);
    if (!writer->left || *writer->held != entry->key)
        return false;
    writer->held++, writer->left--;
    if (entry->bits) {
        ledger_put_edit(&writer->editor, LEDGER_CHANGE);
        bits_copy(writer->editor.bits, edits, entry->first_bit, entry->bits);
    } else {
        writer->editor.skipped++;
    }
    return true;
}

static bool window_advance_sheet(camber_buffer *keys, const ledger_step *step, size_t sheet,
                                 const camber_entity *centre, camber_buffer *scratch,
                                 bits_writer *bits) {
    const snapshot_layout *layout = snapshot_sheets[sheet].layout;
    snapshot_table table = snapshot_sheets[sheet].table;
    size_t count = snapshot_tables_count(step->now, table), kept = 0;
    const camber_entity *entities = (const void *)step->now->tables[table].data;
    const ledger_entry *entries =
        step->journal ? (const void *)step->journal->sheets[sheet].data : NULL;
    window_writer writer = {{.bits = bits},
                            (const void *)keys->data,
                            step->journal ? keys->size / sizeof(uint32_t) : 0};
    camber_buffer_clear(scratch);
    uint32_t *fresh = (void *)camber_buffer_extend(scratch, count * sizeof *fresh);
    for (size_t i = 0; fresh && i < count; i++) {
        if (centre && snapshot_table_holds_entities(table) &&
            !ledger_near(centre, table, &entities[i]))
            continue;
        const ledger_row *row =
            (const void *)(step->book->rows[sheet].data + i * ledger_row_size(layout));
        if (!entries || !window_change(&writer, &entries[i], step->edits))
            ledger_put_row(&writer.editor, layout, row);
        fresh[kept++] = entries ? entries[i].key : (uint32_t)row->key;
    }
    window_remove_before(&writer, SIZE_MAX);
    bits_put_unsigned(bits, LEDGER_END);
    camber_buffer_clear(keys);
    camber_buffer_append(keys, fresh, kept * sizeof *fresh);
    return !scratch->failed && !keys->failed;
}

bool ledger_window_advance(ledger_window *self, const ledger_step *step,
                           const camber_entity *centre, camber_buffer *scratch,
                           camber_buffer *out) {
    bits_writer bits = {.out = out};
    bits_put_unsigned(&bits, step->journal ? 0 : (uint64_t)step->book->span);
    for (size_t sheet = 0; ledger_sends(step->book, sheet); sheet++)
        if (!window_advance_sheet(&self->keys[sheet], step, sheet, centre, scratch, &bits))
            return false;
    if (!step->journal)
        snapshot_vars_clear(&self->vars);
    if (!ledger_vars_advance(&self->vars, &self->older_vars, step->now, centre, &bits))
        return false;
    bits_finish(&bits);
    return !out->failed;
}
