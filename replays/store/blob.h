/* The bytes inside rows: compressed, and guarded by a checksum. Failures are sql.h's. */
#ifndef REPLAYS_STORE_BLOB_H
#define REPLAYS_STORE_BLOB_H

#include "replays/store/sql.h"

/* Covers a row's bytes and the numbers beside them. */
uint64_t blob_checksum(sql_value blob, const uint64_t *numbers, size_t count);

/* The first `raw` bytes as they are, then a zstd frame of the rest. It lasts until the next call.
 */
sql_value blob_compress(archive *store, const uint8_t *bytes, size_t size, size_t raw);

/* Undoes that into `out`, which it clears first. Returns false, with no failure noted, unless the
 * blob is well formed and expands to at most `max_size`. */
bool blob_expand(archive *store, sql_value blob, size_t raw, size_t max_size, camber_buffer *out);

#endif
