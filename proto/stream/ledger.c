#include "proto/stream/ledger.h"

void ledger_free(ledger *self) {
    for (size_t sheet = 0; sheet < SHEET_COUNT; sheet++)
        camber_buffer_free(&self->rows[sheet]);
}

void ledger_clear(ledger *self) {
    for (size_t sheet = 0; sheet < SHEET_COUNT; sheet++)
        camber_buffer_clear(&self->rows[sheet]);
    self->span = 0;
}
