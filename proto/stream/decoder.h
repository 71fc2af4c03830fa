/* The client's end of all three streams: messages in, tables and events out. No sockets. */
#ifndef PROTO_STREAM_DECODER_H
#define PROTO_STREAM_DECODER_H

#include "core/camber/rollback.h"
#include "proto/stream/compact.h"
#include "proto/stream/event_names.h"
#include "proto/stream/ledger.h"

/* Make one with decoder_init. It belongs to one thread at a time. */
typedef struct decoder {
    const char *car; /* the caller's: the id of the seat that a mirror predicts for, or NULL */
    camber_rollback_listener predictions; /* the caller's: it hears each mirror's predictions */

    /* What the last snapshot said. It may point into the message, which must be kept. */
    snapshot_tables snapshot;
    camber_value events; /* a list */
    camber_value own;    /* a map, or absent */
    bool has_hash;       /* not on the delta stream */
    uint64_t hash;
    bool has_feedback;
    compact_feedback feedback;
    camber_rollback *rollback; /* on the mirror stream; made anew by each state */
    int followed;              /* the seat whose slabs the mirror has */
    bool desynced;             /* the mirror has failed a check since its last state */

    /* Private. */
    ledger ledgers[LEDGER_PARTS];
    event_names names;
    camber_buffer heard, scratch;
} decoder;

void decoder_init(decoder *self);
void decoder_free(decoder *self);

/* Whether an unpacked message is a snapshot of any stream. */
bool decoder_accepts(camber_value message);

/* Takes the next such message, which may come from anywhere. After a failure the tables are empty,
 * and the stream must start again. */
bool decoder_read(decoder *self, camber_value message, camber_error *error);

#endif
