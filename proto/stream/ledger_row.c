#include "proto/stream/ledger_row.h"

/* Which cells are changing is hard to predict, so the usual case does not branch on it. */
static void ledger_guess_cells(ledger_cell *cells, size_t count, int64_t span, int64_t last_span) {
    for (ledger_cell *cell = cells; cell < cells + count; cell++) {
        bool jumped = (uint64_t)(cell->change + LEDGER_MAX_TREND) > 2 * LEDGER_MAX_TREND;
        int64_t change = jumped ? 0 : cell->change;
        if (span != last_span && change)
            change = change * span / last_span;
        cell->change = change;
        cell->value += change;
    }
}

void ledger_guess(ledger *self, uint64_t tick) {
    int64_t span = ledger_span_to(self, tick);
    for (size_t sheet = ledger_first_sheet(self); sheet < ledger_end_sheet(self); sheet++) {
        const snapshot_layout *layout = snapshot_sheets[sheet].layout;
        const camber_buffer *rows = &self->rows[sheet];
        for (size_t at = 0; at < rows->size; at += ledger_row_size(layout))
            ledger_guess_cells(((ledger_row *)(rows->data + at))->cells, layout->number_count, span,
                               self->span);
    }
    self->tick = tick;
    self->span = span;
}
