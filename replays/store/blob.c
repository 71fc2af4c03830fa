#include "replays/store/blob.h"

#include "core/math/mix.h"

#include <xxhash.h>

enum { LEVEL = 6 };

uint64_t blob_checksum(sql_value blob, const uint64_t *numbers, size_t count) {
    uint64_t sum = XXH3_64bits(blob.bytes, blob.size);
    for (size_t i = 0; i < count; i++)
        sum = mix_word(sum, numbers[i]);
    return sum;
}

sql_value blob_compress(archive *store, const uint8_t *bytes, size_t size, size_t raw) {
    if (!store->compressor)
        store->compressor = ZSTD_createCCtx();
    size_t room = ZSTD_compressBound(size - raw);
    camber_buffer_clear(&store->blob);
    camber_buffer_append(&store->blob, bytes, raw);
    uint8_t *to = camber_buffer_extend(&store->blob, room);
    if (to && store->compressor) {
        size_t used =
            ZSTD_compressCCtx(store->compressor, to, room, bytes + raw, size - raw, LEVEL);
        if (!ZSTD_isError(used))
            return sql_blob(store->blob.data, raw + used);
    }
    sql_fail_with_code(store, SQLITE_NOMEM);
    return sql_blob(NULL, 0);
}

bool blob_expand(archive *store, sql_value blob, size_t raw, size_t max_size, camber_buffer *out) {
    if (blob.type != SQLITE_BLOB || blob.size < raw)
        return false;
    const uint8_t *frame = (const uint8_t *)blob.bytes + raw;
    /* The codes for an unknown size and for no frame are both past any bound. */
    unsigned long long size = ZSTD_getFrameContentSize(frame, blob.size - raw);
    if (size > max_size)
        return false;
    if (!store->expander)
        store->expander = ZSTD_createDCtx();
    camber_buffer_clear(out);
    camber_buffer_append(out, blob.bytes, raw);
    uint8_t *to = camber_buffer_extend(out, (size_t)size);
    if (!to || !store->expander)
        return sql_fail_with_code(store, SQLITE_NOMEM);
    return ZSTD_decompressDCtx(store->expander, to, (size_t)size, frame, blob.size - raw) == size;
}
