/* The Vars of a world's ledger. They are exact, so they have edits of their own, which follow the
 * last sheet and are left out when there are none. docs/protocol.md gives the bits. */
#ifndef PROTO_STREAM_LEDGER_VARS_H
#define PROTO_STREAM_LEDGER_VARS_H

#include "proto/stream/bits.h"
#include "proto/stream/ledger.h"

/* Moves `held` on to those of `now`, and writes the edits. With a `centre`, those of entities that
 * are far from it are left out. `older` is memory to work in. Returns false if that runs out. */
bool ledger_vars_advance(snapshot_vars *held, snapshot_vars *older, const snapshot_tables *now,
                         const camber_entity *centre, bits_writer *bits);

void ledger_vars_write_whole(const ledger *self, bits_writer *bits);

/* Applies edits. Damage sets `bits->in.failed`. Returns false when memory runs out. */
bool ledger_vars_read(ledger *self, bits_reader *bits, camber_buffer *scratch);

/* A variable's type, as an insertion gives it. */
typedef enum ledger_vars_type {
    LEDGER_VARS_NUMBER,
    LEDGER_VARS_FLAG,
    LEDGER_VARS_TEXT
} ledger_vars_type;

static inline ledger_vars_type ledger_vars_type_of(camber_value item) {
    camber_kind kind = camber_kind_of(item);
    return kind == CAMBER_BOOL   ? LEDGER_VARS_FLAG
           : kind == CAMBER_TEXT ? LEDGER_VARS_TEXT
                                 : LEDGER_VARS_NUMBER;
}

#endif
