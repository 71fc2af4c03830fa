#include "proto/stream/bits.h"
#include "proto/stream/ledger_row.h"
#include "proto/stream/ledger_vars.h"

/* The edits of one table, as its rows are walked beside the records that they must come to match.
 * Rows are changed where they lie, and copied only if some come or go. */
typedef struct table_writer {
    const snapshot_layout *layout;
    ledger_editor editor;
    camber_buffer *entries; /* of the journal, or NULL */
    camber_buffer *rows;
    size_t at;            /* the offset in `rows` of the next one */
    camber_buffer *fresh; /* what replaces the first `copied` bytes of `rows` */
    size_t copied;
} table_writer;

static int64_t ledger_quantise(const snapshot_column *column, const void *record) {
    double number = snapshot_column_get(column, record);
    if (column->type != COLUMN_REAL)
        return (int64_t)number;
    const double most = (double)LEDGER_MAX_VALUE;
    return (int64_t)real_round(real_clamp(number * column->scale, -most, most));
}

void ledger_put_row(ledger_editor *editor, const snapshot_layout *layout, const ledger_row *row) {
    ledger_put_edit(editor, LEDGER_INSERT);
    for (size_t i = 0; i < layout->text_count; i++) {
        const char *text = ledger_row_text(layout, row, i);
        bool repeats = i > 0 && strcmp(text, ledger_row_text(layout, row, 0)) == 0;
        bits_put_unsigned(editor->bits, repeats ? 0 : strlen(text) + 1);
        for (; !repeats && *text; text++)
            bits_put(editor->bits, (uint8_t)*text, 8);
    }
    for (size_t i = 0; i < layout->number_count; i++) {
        bits_put_signed(editor->bits, row->cells[i].value);
        if (layout->numbers[i].moves)
            bits_put_signed(editor->bits, row->cells[i].change);
    }
}

static void ledger_note(table_writer *writer, ledger_entry entry) {
    if (writer->entries)
        camber_buffer_append(writer->entries, &entry, sizeof entry);
}

static void ledger_copy_passed(table_writer *writer) {
    if (writer->at > writer->copied)
        camber_buffer_append(writer->fresh, writer->rows->data + writer->copied,
                             writer->at - writer->copied);
    writer->copied = writer->at;
}

static void ledger_insert(table_writer *writer, size_t key, const void *record) {
    const snapshot_layout *layout = writer->layout;
    ledger_copy_passed(writer);
    ledger_row *row = (ledger_row *)camber_buffer_extend(writer->fresh, ledger_row_size(layout));
    if (!row)
        return;
    row->key = key;
    for (size_t i = 0; i < layout->number_count; i++)
        row->cells[i] = (ledger_cell){.value = ledger_quantise(&layout->numbers[i], record)};
    for (size_t i = 0; i < layout->text_count; i++) {
        char *text = ledger_row_text(layout, row, i);
        strncpy(text, snapshot_column_get_text(&layout->texts[i], record), CAMBER_MAX_ID_BYTES);
        text[CAMBER_MAX_ID_BYTES] = '\0';
    }
    ledger_put_row(&writer->editor, layout, row);
    ledger_note(writer, (ledger_entry){(uint32_t)key, .is_new = true});
}

static void ledger_remove(table_writer *writer) {
    ledger_put_edit(&writer->editor, LEDGER_REMOVE);
    ledger_copy_passed(writer);
    writer->at += ledger_row_size(writer->layout);
    writer->copied = writer->at;
}

static void ledger_put_misses(table_writer *writer, ledger_row *row, const int64_t *misses,
                              size_t count) {
    const snapshot_column *columns = writer->layout->numbers;
    ledger_put_edit(&writer->editor, LEDGER_CHANGE);
    size_t first_bit = bits_count(writer->editor.bits);
    bool missed = false;
    for (size_t first = 0, last = 0; last < count; last++) {
        missed |= misses[last] != 0;
        if (!columns[last].ends_group)
            continue;
        bits_put(writer->editor.bits, missed, 1);
        for (size_t i = first; missed && i <= last; i++) {
            bits_put_signed(writer->editor.bits, misses[i]);
            ledger_correct(&row->cells[i], &columns[i], misses[i]);
        }
        first = last + 1;
        missed = false;
    }
    ledger_note(writer,
                (ledger_entry){(uint32_t)row->key, (uint32_t)first_bit,
                               (uint16_t)(bits_count(writer->editor.bits) - first_bit), false});
}

static void ledger_change(table_writer *writer, ledger_row *row, const void *record) {
    const snapshot_layout *layout = writer->layout;
    int64_t misses[TABLE_MAX_NUMBERS];
    bool missed = false;
    for (size_t i = 0; i < layout->number_count; i++) {
        misses[i] = ledger_quantise(&layout->numbers[i], record) - row->cells[i].value;
        missed |= misses[i] != 0;
    }
    if (missed) {
        ledger_put_misses(writer, row, misses, layout->number_count);
    } else {
        writer->editor.skipped++;
        ledger_note(writer, (ledger_entry){.key = (uint32_t)row->key});
    }
    writer->at += ledger_row_size(layout);
}

static bool ledger_same_texts(const snapshot_layout *layout, const ledger_row *row,
                              const void *record) {
    for (size_t i = 0; i < layout->text_count; i++)
        if (strcmp(ledger_row_text(layout, row, i),
                   snapshot_column_get_text(&layout->texts[i], record)) != 0)
            return false;
    return true;
}

static void ledger_match(table_writer *writer, size_t key, const void *record) {
    while (writer->at < writer->rows->size) {
        ledger_row *row = (ledger_row *)(writer->rows->data + writer->at);
        if (row->key > key)
            break;
        if (row->key == key && ledger_same_texts(writer->layout, row, record)) {
            ledger_change(writer, row, record);
            return;
        }
        ledger_remove(writer);
    }
    ledger_insert(writer, key, record);
}

static bool ledger_end(table_writer *writer) {
    while (writer->at < writer->rows->size)
        ledger_remove(writer);
    bits_put_unsigned(writer->editor.bits, LEDGER_END);
    if (writer->copied > 0 || writer->fresh->size > 0) {
        ledger_copy_passed(writer);
        camber_buffer_clear(writer->rows);
        camber_buffer_append(writer->rows, writer->fresh->data, writer->fresh->size);
    }
    return !writer->fresh->failed && !writer->rows->failed &&
           !(writer->entries && writer->entries->failed);
}

static void ledger_match_all(table_writer *writer, const snapshot_tables *now,
                             snapshot_table table) {
    size_t count = snapshot_tables_count(now, table);
    for (size_t i = 0; i < count; i++) {
        const void *record = snapshot_tables_at(now, table, i);
        bool is_entity = snapshot_table_holds_entities(table);
        ledger_match(writer, is_entity ? ((const camber_entity *)record)->slot : i, record);
    }
}

void ledger_journal_free(ledger_journal *self) {
    for (size_t sheet = 0; sheet < COUNT_OF(self->sheets); sheet++)
        camber_buffer_free(&self->sheets[sheet]);
}

bool ledger_advance(ledger *self, const snapshot_tables *now, ledger_journal *journal,
                    camber_buffer *scratch, camber_buffer *out) {
    bits_writer bits = {.out = out};
    bits_put_unsigned(&bits, 0);
    self->rules = now->rules;
    ledger_guess(self, now->tick);
    for (size_t sheet = ledger_first_sheet(self); ledger_sends(self, sheet); sheet++) {
        camber_buffer_clear(scratch);
        table_writer writer = {.layout = snapshot_sheets[sheet].layout,
                               .editor.bits = &bits,
                               .entries = journal ? &journal->sheets[sheet] : NULL,
                               .rows = &self->rows[sheet],
                               .fresh = scratch};
        if (writer.entries)
            camber_buffer_clear(writer.entries);
        ledger_match_all(&writer, now, snapshot_sheets[sheet].table);
        if (!ledger_end(&writer))
            return false;
    }
    if (self->part == LEDGER_WORLD &&
        !ledger_vars_advance(&self->vars, &self->older_vars, now, NULL, &bits))
        return false;
    bits_finish(&bits);
    return !out->failed;
}

bool ledger_rest(ledger *self, uint64_t tick, camber_buffer *out) {
    bits_writer bits = {.out = out};
    bits_put_unsigned(&bits, 0);
    for (size_t sheet = ledger_first_sheet(self); ledger_sends(self, sheet); sheet++)
        bits_put_unsigned(&bits, LEDGER_END);
    bits_finish(&bits);
    self->span = ledger_span_to(self, tick);
    self->tick = tick;
    return !out->failed;
}

void ledger_write_whole(const ledger *self, camber_buffer *out) {
    bits_writer bits = {.out = out};
    bits_put_unsigned(&bits, (uint64_t)self->span);
    for (size_t sheet = ledger_first_sheet(self); ledger_sends(self, sheet); sheet++) {
        const snapshot_layout *layout = snapshot_sheets[sheet].layout;
        const camber_buffer *rows = &self->rows[sheet];
        for (size_t at = 0; at < rows->size; at += ledger_row_size(layout))
            ledger_put_row(&(ledger_editor){.bits = &bits}, layout,
                           (const ledger_row *)(rows->data + at));
        bits_put_unsigned(&bits, LEDGER_END);
    }
    ledger_vars_write_whole(self, &bits);
    bits_finish(&bits);
}
