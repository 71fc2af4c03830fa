/* Reading the readable messages that clients send. */
#ifndef SERVER_MESSAGE_REQUEST_H
#define SERVER_MESSAGE_REQUEST_H

#include "core/data/field.h"
#include "server/report/refusal.h"

/* A row for a key that names a tick. Left out, it is 0 unless the row has a preset. */
#define REQUEST_TICK(record, member, ...)                                                          \
    FIELD(INTEGER, record, member, __VA_ARGS__, .max = (double)CAMBER_MAX_SEED)

/* const field_table mark_table = REQUEST_TABLE(mark_request, mark_rows); */
#define REQUEST_TABLE(record, rows)                                                                \
    { FIELD_ROWS(record, rows), .open = true }

enum { REQUEST_MAX_ID_BYTES = 125, REQUEST_IGNORED_BYTES = 120 };

/* What the reply to a request echoes: its `id`, and as many of its ignored keys as fit. */
typedef struct request_id {
    uint16_t size; /* of the map in `bytes`; 0 if there is nothing to echo */
    uint8_t bytes[REQUEST_MAX_ID_BYTES + REQUEST_IGNORED_BYTES + 32];
} request_id;

/* `ignored` is a list within REQUEST_IGNORED_BYTES, or absent. */
bool request_read_id(camber_value message, camber_value ignored, request_id *id, refusal *why);
void request_write_id(const request_id *id, camber_buffer *out); /* into an open map */

bool request_read(const field_table *table, camber_value message, void *record, refusal *why);

/* Checks a FIELD_ANY, which may be absent. */
bool request_check_kind(const char *key, camber_value value, camber_kind kind, refusal *why);

/* Reads `tick`, moved into [first, last]. If it is left out, `tick` stays as it is. */
bool request_read_tick(camber_value message, uint64_t first, uint64_t last, uint64_t *tick,
                       refusal *why);

/* Reads a seed, which may be "random". An absent one leaves `seed` alone. */
bool request_read_seed(camber_value value, uint64_t *seed, refusal *why);

/* Copies a map, less its nil values and the keys in `left_out`, a list ended by NULL. */
void request_copy(camber_value map, const char *const *left_out, camber_buffer *out);

#endif
