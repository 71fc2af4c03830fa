/* msgpack to and from values. Each struct belongs to one thread at a time.
 *
 *     size_t length;
 *     while (pack_scan(&scanner, at, left, limit, &length, &error) == PACK_COMPLETE) {
 *         camber_buffer_clear(&message);
 *         if (pack_read(&reader, at, length, &message, &error))
 *             handle(camber_value_in(&message));
 *         at += length, left -= length;
 *     }
 */
#ifndef PROTO_PACK_PACK_H
#define PROTO_PACK_PACK_H

#include "core/camber.h"
#include "core/math/real.h"

#include <msgpack.h>

/* Values and keys in one message. msgpack-c takes 24 bytes for each. */
enum { PACK_MAX_ITEMS = 2 << 20 };

typedef enum pack_verdict { PACK_INCOMPLETE, PACK_COMPLETE, PACK_BAD, PACK_TOO_BIG } pack_verdict;

/* How far the search for the end of a message has come. Start from {0}. All of it is private. */
typedef struct pack_scanner {
    size_t scanned;
    uint32_t items; /* that lists and maps have announced */
    uint32_t depth;
    uint32_t left[CAMBER_MAX_DEPTH];
} pack_scanner;

/* Looks for the end of the message that starts at `bytes`, and allocates nothing. After
 * PACK_INCOMPLETE, call again with the same bytes and more, which may have moved: it goes on where
 * it stopped. Any other verdict leaves the scanner ready for a new message. PACK_COMPLETE sets
 * `length`. PACK_BAD and PACK_TOO_BIG set `error`; the second comes as soon as a header promises
 * more than `max_bytes`, PACK_MAX_ITEMS or CAMBER_MAX_DEPTH. */
pack_verdict pack_scan(pack_scanner *scanner, const void *bytes, size_t size, size_t max_bytes,
                       size_t *length, camber_error *error);

/* Memory that reading uses again and again, so that small messages allocate nothing. One serves a
 * whole thread. Start from {0}. */
typedef struct pack_reader {
    msgpack_zone *zone;
} pack_reader;

void pack_reader_free(pack_reader *unpacker);

/* Appends the one message that fills `bytes` to `out` as a value. It scans them first, so they may
 * come from anywhere. Refuses, with their path, text that is not UTF-8 or holds NUL, and keys that
 * are not text. Integers past 2^53 are rounded. An extension becomes null if it stands for
 * `undefined`, and otherwise its bytes.
 * `unpacker` may be NULL. On failure `out` holds what it held. */
bool pack_read(pack_reader *unpacker, const void *bytes, size_t size, camber_buffer *out,
               camber_error *error);

/* Appends `value` as msgpack; check `out->failed`. A number whose key makes it a measurement is
 * always a float, so that its type does not depend on its value. Other whole ones are integers. */
void pack_write(camber_value value, camber_buffer *out);

/* The same for a value that stands under `key` in a message. The key is not written. */
void pack_write_under(const char *key, camber_value value, camber_buffer *out);

/* Whether a count travels as an integer. Negative zero does not, so that it keeps its sign. */
static inline bool pack_is_whole(double number) {
    return fabs(number) <= 0x1p53 && real_bits((double)(int64_t)number) == real_bits(number);
}

/* A packer that appends to `out`, for hot paths. Ignore what msgpack_pack_* return, and check
 * `out->failed` at the end. */
msgpack_packer pack_into(camber_buffer *out);
void pack_text(msgpack_packer *packer, const char *text);
void pack_number(msgpack_packer *packer, double number); /* an integer if it is whole */

#endif
