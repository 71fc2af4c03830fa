/* The delta codec. A ledger is some of a snapshot's tables, in whole numbers. The server and the
 * client each hold one, and each guesses its next state in the same way, so only the surprises are
 * sent. docs/protocol.md gives the bits. */
#ifndef PROTO_STREAM_LEDGER_H
#define PROTO_STREAM_LEDGER_H

#include "proto/stream/snapshot_tables.h"

/* Slabs stand apart because each driver has its own, while a room can share the rest. */
typedef enum ledger_part { LEDGER_WORLD, LEDGER_SLABS, LEDGER_PARTS } ledger_part;

/* How far around the followed car a client is sent things, where it is not sent them all. */
#define LEDGER_NEAR_M 300.0

/* Start from {.part = PART}. The rest is private. */
typedef struct ledger {
    ledger_part part;
    uint64_t tick;
    int64_t span;   /* the ticks over which its cells last changed; 0 until it has a state */
    uint32_t rules; /* the writer's own, which say what sheets it sends */
    camber_buffer rows[SHEET_COUNT];
    snapshot_vars vars, older_vars; /* the second is the writer's memory to work in */
} ledger;

void ledger_free(ledger *self);

/* Empties it, but keeps the memory. */
void ledger_clear(ledger *self);

/* What one step did to a row. */
typedef struct ledger_entry {
    uint32_t key;
    uint32_t first_bit; /* of its misses in the step's edits */
    uint16_t bits;      /* 0 if it had none */
    bool is_new;
} ledger_entry;

/* An entry for each row of a world's ledger. Start from {0}. */
typedef struct ledger_journal {
    camber_buffer sheets[SHEET_SLABS];
} ledger_journal;

void ledger_journal_free(ledger_journal *self);

/* Moves on to `now`, and appends the edits that take a reader there too. `journal` may be NULL.
 * `scratch` is memory to work in. Returns false when memory runs out. */
bool ledger_advance(ledger *self, const snapshot_tables *now, ledger_journal *journal,
                    camber_buffer *scratch, camber_buffer *out);

/* Does the same more cheaply, for a ledger whose last step changed nothing, and a tick in which
 * nothing has changed either. */
bool ledger_rest(ledger *self, uint64_t tick, camber_buffer *out);

/* Appends the edits that take a reader to this ledger's state from any other. */
void ledger_write_whole(const ledger *self, camber_buffer *out);

/* Applies edits that may come from anywhere, and fills in the ledger's tables of `now`, whose tick
 * must be set. Their texts last until the ledger next changes. Failure leaves the ledger empty. */
bool ledger_read(ledger *self, const uint8_t *bytes, size_t size, camber_buffer *scratch,
                 snapshot_tables *now, camber_error *error);

#endif
