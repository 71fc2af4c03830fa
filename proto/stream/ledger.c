#include "proto/stream/ledger.h"

void ledger_free(ledger *self) {
    for (snapshot_table table = 0; table < TABLE_COUNT; table++)
        camber_buffer_free(&self->rows[table]);
}

void ledger_clear(ledger *self) {
    for (snapshot_table table = 0; table < TABLE_COUNT; table++)
        camber_buffer_clear(&self->rows[table]);
    self->span = 0;
}
