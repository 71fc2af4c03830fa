#include "core/data/envelope.h"

#include "core/data/error.h"
#include "core/math/mix.h"

#include <string.h>

enum { MAGIC_BYTES = 4, HEAD_BYTES = MAGIC_BYTES + 1, CHECKSUM_BYTES = 8 };

static uint64_t envelope_checksum(const uint8_t *bytes, size_t size) {
    return mix_finish(mix_bytes(0, bytes, size));
}

size_t envelope_begin(const envelope *kind, camber_buffer *out) {
    size_t mark = out->size;
    camber_buffer_append(out, kind->magic, MAGIC_BYTES);
    bytes_put(out, kind->version, 1);
    return mark;
}

void envelope_end(camber_buffer *out, size_t mark) {
    if (!out->failed)
        bytes_put(out, envelope_checksum(out->data + mark, out->size - mark), CHECKSUM_BYTES);
}

uint8_t envelope_open(const envelope *kind, const void *bytes, size_t size, bytes_reader *contents,
                      camber_error *error) {
    const uint8_t *at = bytes;
    if (size < HEAD_BYTES + CHECKSUM_BYTES || memcmp(at, kind->magic, MAGIC_BYTES) != 0 ||
        !at[MAGIC_BYTES])
        return error_set(error, CAMBER_DAMAGED, "these %zu bytes are no %s", size, kind->what);
    size -= CHECKSUM_BYTES;
    if (bytes_load(at + size, CHECKSUM_BYTES) != envelope_checksum(at, size))
        return error_set(error, CAMBER_DAMAGED, "the %s is damaged: its checksum is wrong",
                         kind->what);
    if (at[MAGIC_BYTES] > kind->version)
        return error_set(error, CAMBER_TOO_NEW,
                         "the %s needs a newer Camber: it has format %u, and Camber " CAMBER_VERSION
                         " reads up to format %u",
                         kind->what, at[MAGIC_BYTES], kind->version);
    *contents = (bytes_reader){.at = at + HEAD_BYTES, .left = size - HEAD_BYTES};
    return at[MAGIC_BYTES];
}
