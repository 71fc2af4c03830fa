/* The part of a world's ledger that one client in a crowd holds: what is near its car.
 *
 * A row that two readers hold needs the same edit for both, and one that comes near is inserted as
 * the ledger has it. So a step is encoded once, and each client's edits are cut from those. */
#ifndef PROTO_STREAM_LEDGER_WINDOW_H
#define PROTO_STREAM_LEDGER_WINDOW_H

#include "proto/stream/ledger.h"

/* Start from {0}. All of it is private. */
typedef struct ledger_window {
    camber_buffer keys[SHEET_SLABS]; /* of the rows that it holds, as uint32_t */
    snapshot_vars vars, older_vars;
} ledger_window;

void ledger_window_free(ledger_window *self);

/* A ledger that has just advanced to `now`. */
typedef struct ledger_step {
    const ledger *book;
    const snapshot_tables *now;
    const camber_buffer *edits;    /* that took it there */
    const ledger_journal *journal; /* of those; NULL for a reader that lacks the step before */
} ledger_step;

/* Appends the edits that take the window's reader to what is near `centre`, or with NULL to all of
 * the ledger. `scratch` is memory to work in. Returns false when memory runs out. */
bool ledger_window_advance(ledger_window *self, const ledger_step *step,
                           const camber_entity *centre, camber_buffer *scratch, camber_buffer *out);

#endif
