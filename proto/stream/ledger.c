#include "proto/stream/ledger.h"

void ledger_free(ledger *self) {
    for (size_t sheet = 0; sheet < SHEET_COUNT; sheet++)
        camber_buffer_free(&self->rows[sheet]);
    snapshot_vars_free(&self->vars);
    snapshot_vars_free(&self->older_vars);
}

void ledger_clear(ledger *self) {
    for (size_t sheet = 0; sheet < SHEET_COUNT; sheet++)
        camber_buffer_clear(&self->rows[sheet]);
    snapshot_vars_clear(&self->vars);
    self->span = 0;
}
