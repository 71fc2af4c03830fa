#include "core/data/error.h"
#include "core/data/text.h"
#include "proto/stream/bits.h"
#include "proto/stream/ledger_row.h"
#include "proto/stream/ledger_vars.h"

/* More than any table of any world has, so that edits cannot take memory without end. */
enum { LEDGER_MAX_ROWS = 1 << 18 };

static void ledger_check(bits_reader *bits, bool holds) {
    bits->in.failed |= !holds;
}

static void ledger_get_text(bits_reader *bits, const snapshot_layout *layout, ledger_row *row,
                            size_t index) {
    char *text = ledger_row_text(layout, row, index);
    uint64_t code = bits_get_unsigned(bits);
    ledger_check(bits, code <= sizeof(ledger_text) && (code > 0 || index > 0));
    if (bits->in.failed)
        return;
    if (code == 0) {
        memcpy(text, ledger_row_text(layout, row, 0), sizeof(ledger_text));
        return;
    }
    size_t size = (size_t)code - 1;
    for (size_t i = 0; i < size; i++)
        text[i] = (char)bits_get(bits, 8);
    ledger_check(bits, text_valid_prefix(text, size) == size);
}

static void ledger_check_cell(bits_reader *bits, const ledger_cell *cell) {
    ledger_check(bits, cell->value >= -LEDGER_MAX_VALUE && cell->value <= LEDGER_MAX_VALUE);
}

static void ledger_get_row(bits_reader *bits, const snapshot_layout *layout, camber_buffer *rows) {
    ledger_row *row = (ledger_row *)camber_buffer_extend(rows, ledger_row_size(layout));
    if (!row)
        return;
    memset(row, 0, ledger_row_size(layout));
    for (size_t i = 0; i < layout->text_count; i++)
        ledger_get_text(bits, layout, row, i);
    for (size_t i = 0; i < layout->number_count; i++) {
        row->cells[i].value = bits_get_signed(bits);
        if (layout->numbers[i].moves)
            row->cells[i].change = bits_get_signed(bits);
        ledger_check_cell(bits, &row->cells[i]);
    }
}

static void ledger_get_misses(bits_reader *bits, const snapshot_layout *layout, ledger_row *row) {
    bool missed = false;
    for (size_t i = 0; i < layout->number_count; i++) {
        if (i == 0 || layout->numbers[i - 1].ends_group)
            missed = bits_get(bits, 1);
        if (!missed)
            continue;
        ledger_correct(&row->cells[i], &layout->numbers[i], bits_get_signed(bits));
        ledger_check_cell(bits, &row->cells[i]);
    }
}

static void ledger_keep(const camber_buffer *rows, size_t from, size_t to, camber_buffer *fresh) {
    if (to > from)
        camber_buffer_append(fresh, rows->data + from, to - from);
}

/* Returns false when memory runs out. */
static bool ledger_get_table(bits_reader *bits, const snapshot_layout *layout, camber_buffer *rows,
                             camber_buffer *fresh) {
    size_t size = ledger_row_size(layout);
    size_t at = 0;
    size_t copied = 0;
    camber_buffer_clear(fresh);
    for (uint64_t edit; !fresh->failed && (edit = bits_get_unsigned(bits)) != LEDGER_END;) {
        uint64_t skipped = bits_get_unsigned(bits);
        ledger_check(bits, edit <= LEDGER_REMOVE && fresh->size < LEDGER_MAX_ROWS * size &&
                               skipped + (edit != LEDGER_INSERT) <= (rows->size - at) / size);
        if (bits->in.failed)
            return true;
        at += (size_t)skipped * size;
        if (edit == LEDGER_CHANGE) {
            ledger_get_misses(bits, layout, (ledger_row *)(rows->data + at));
            at += size;
            continue;
        }
        ledger_keep(rows, copied, at, fresh);
        if (edit == LEDGER_INSERT)
            ledger_get_row(bits, layout, fresh);
        else
            at += size;
        copied = at;
    }
    if (copied > 0 || fresh->size > 0) {
        ledger_keep(rows, copied, rows->size, fresh);
        ledger_check(bits, fresh->size <= LEDGER_MAX_ROWS * size);
        camber_buffer_clear(rows);
        ledger_keep(fresh, 0, fresh->size, rows);
    }
    return !fresh->failed && !rows->failed;
}

/* `record` starts as zeroes. */
static void ledger_show_numbers(const snapshot_column *columns, size_t count,
                                const ledger_cell *cells, char *record) {
    for (size_t i = 0; i < count; i++) {
        if (cells[i].value == 0)
            continue;
        if (columns[i].type == COLUMN_REAL)
            *(double *)(record + columns[i].offset) = (double)cells[i].value / columns[i].scale;
        else
            snapshot_column_set(&columns[i], record, (double)cells[i].value);
    }
}

/* A table's first sheet makes its records, and a later one adds to them. */
static bool ledger_show(const ledger *self, size_t sheet, snapshot_tables *now) {
    const snapshot_sheet *shown = &snapshot_sheets[sheet];
    const snapshot_layout *layout = shown->layout;
    size_t count = self->rows[sheet].size / ledger_row_size(layout);
    if (!shown->since)
        camber_buffer_clear(&now->tables[shown->table]);
    else if (count > snapshot_tables_count(now, shown->table))
        count = snapshot_tables_count(now, shown->table);
    for (size_t index = 0; index < count; index++) {
        const ledger_row *row =
            (const ledger_row *)(self->rows[sheet].data + index * ledger_row_size(layout));
        void *record = shown->since ? snapshot_tables_at(now, shown->table, index)
                                    : snapshot_tables_add(now, shown->table);
        if (!record)
            return false;
        for (size_t i = 0; i < layout->text_count; i++)
            snapshot_column_set_text(&layout->texts[i], record, ledger_row_text(layout, row, i));
        ledger_show_numbers(layout->numbers, layout->number_count, row->cells, record);
    }
    return true;
}

static bool ledger_apply_vars(ledger *self, bits_reader *bits, camber_buffer *scratch,
                              snapshot_tables *now, camber_error *error) {
    if (!bits_are_spent(bits) && !ledger_vars_read(self, bits, scratch))
        return error_no_memory(error);
    if (bits->in.failed)
        return error_set(error, CAMBER_DAMAGED, "vars: the edits are damaged");
    snapshot_vars_set(&now->vars, camber_value_in(&self->vars.map));
    return snapshot_vars_whole(&now->vars) || error_no_memory(error);
}

static bool ledger_apply(ledger *self, bits_reader *bits, camber_buffer *scratch,
                         snapshot_tables *now, camber_error *error) {
    uint64_t whole_span = bits_get_unsigned(bits);
    ledger_check(bits, whole_span <= LEDGER_MAX_SPAN);
    if (whole_span > 0) {
        ledger_clear(self);
        self->tick = now->tick;
        self->span = (int64_t)whole_span;
    } else if (self->span > 0) {
        ledger_guess(self, now->tick);
    } else {
        return error_set(error, CAMBER_DAMAGED, "edits came before the ledger that they change");
    }
    for (size_t sheet = ledger_first_sheet(self); sheet < ledger_end_sheet(self); sheet++) {
        const snapshot_layout *layout = snapshot_sheets[sheet].layout;
        if (snapshot_sheets[sheet].since && bits_are_spent(bits))
            break;
        if (!ledger_get_table(bits, layout, &self->rows[sheet], scratch))
            return error_no_memory(error);
        if (bits->in.failed)
            return error_set(error, CAMBER_DAMAGED, "%s: the edits are damaged", layout->key);
        if (!ledger_show(self, sheet, now))
            return error_no_memory(error);
    }
    return self->part != LEDGER_WORLD || ledger_apply_vars(self, bits, scratch, now, error);
}

bool ledger_read(ledger *self, const uint8_t *bytes, size_t size, camber_buffer *scratch,
                 snapshot_tables *now, camber_error *error) {
    bits_reader bits = {.in = {.at = bytes, .left = size}};
    if (ledger_apply(self, &bits, scratch, now, error))
        return true;
    ledger_clear(self);
    return false;
}
