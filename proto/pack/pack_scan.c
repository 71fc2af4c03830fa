/* msgpack-c reserves memory for whatever a header announces, so five bytes can cost it 512 MiB.
 * This reads the headers first. */
#include "proto/pack/pack.h"

#include "core/data/error.h"

typedef enum counted { COUNTS_BYTES, COUNTS_ITEMS, COUNTS_PAIRS } counted;

/* What a first byte says: a count of `width` bytes follows it, to which `fixed` is added. */
typedef struct format {
    uint8_t width, fixed;
    counted counts;
} format;

enum { NEVER_USED = 0xc1 };

static format pack_format(uint8_t first) {
    /* clang-format off */
    static const format formats[32] = {
        [0x04] = {.width = 1}, {.width = 2}, {.width = 4},                              /* bin */
        [0x07] = {1, .fixed = 1}, {2, .fixed = 1}, {4, .fixed = 1},                     /* ext */
        [0x0a] = {.fixed = 4}, {.fixed = 8},                                            /* float */
        [0x0c] = {.fixed = 1}, {.fixed = 2}, {.fixed = 4}, {.fixed = 8},                /* uint */
        [0x10] = {.fixed = 1}, {.fixed = 2}, {.fixed = 4}, {.fixed = 8},                /* int */
        [0x14] = {.fixed = 2}, {.fixed = 3}, {.fixed = 5}, {.fixed = 9}, {.fixed = 17}, /* fixext */
        [0x19] = {.width = 1}, {.width = 2}, {.width = 4},                              /* str */
        [0x1c] = {2, 0, COUNTS_ITEMS}, {4, 0, COUNTS_ITEMS},                            /* array */
        [0x1e] = {2, 0, COUNTS_PAIRS}, {4, 0, COUNTS_PAIRS},                            /* map */
    };
    /* clang-format on */
    if (first < 0x80 || first >= 0xe0)
        return (format){0};
    if (first < 0xa0)
        return (format){0, first & 0x0f, first < 0x90 ? COUNTS_PAIRS : COUNTS_ITEMS};
    if (first < 0xc0)
        return (format){.fixed = first & 0x1f};
    return formats[first - 0xc0];
}

static pack_verdict pack_advance(pack_scanner *scanner, size_t size, uint32_t items) {
    scanner->scanned += size;
    scanner->items += items;
    if (items)
        scanner->left[scanner->depth++] = items;
    else
        while (scanner->depth && --scanner->left[scanner->depth - 1] == 0)
            scanner->depth--;
    return PACK_COMPLETE;
}

/* Passes one header with its payload, or leaves the scanner as it was. */
static pack_verdict pack_scan_one(pack_scanner *scanner, const uint8_t *at, size_t left,
                                  size_t max_bytes, camber_error *error) {
    if (at[0] == NEVER_USED) {
        error_set(error, CAMBER_INVALID, "byte %zu is 0xc1, which is not msgpack",
                  scanner->scanned);
        return PACK_BAD;
    }
    format form = pack_format(at[0]);
    if (left <= form.width)
        return PACK_INCOMPLETE;
    uint64_t count = 0;
    for (size_t i = 1; i <= form.width; i++)
        count = count << 8 | at[i];
    count += form.fixed;

    bool nests = form.counts != COUNTS_BYTES;
    uint64_t items = form.counts == COUNTS_PAIRS ? 2 * count : nests ? count : 0;
    uint64_t size = 1U + form.width + (nests ? 0 : count);
    uint64_t least = scanner->scanned + size + items;
    if (least > max_bytes)
        error_set(error, CAMBER_LIMIT, "a message may have %zu bytes, got at least %llu", max_bytes,
                  (unsigned long long)least);
    else if (scanner->items + items > PACK_MAX_ITEMS)
        error_set(error, CAMBER_LIMIT, "a message may hold %d values and keys", PACK_MAX_ITEMS);
    else if (nests && scanner->depth == CAMBER_MAX_DEPTH)
        error_set(error, CAMBER_LIMIT, "lists and maps may nest %d deep", CAMBER_MAX_DEPTH);
    else if (size > left)
        return PACK_INCOMPLETE;
    else
        return pack_advance(scanner, (size_t)size, (uint32_t)items);
    return PACK_TOO_BIG;
}

pack_verdict pack_scan(pack_scanner *scanner, const void *bytes, size_t size, size_t max_bytes,
                       size_t *length, camber_error *error) {
    while (scanner->scanned < size) {
        pack_verdict verdict = pack_scan_one(scanner, (const uint8_t *)bytes + scanner->scanned,
                                             size - scanner->scanned, max_bytes, error);
        if (verdict == PACK_INCOMPLETE)
            break;
        if (verdict == PACK_COMPLETE && scanner->depth)
            continue;
        if (verdict == PACK_COMPLETE)
            *length = scanner->scanned;
        scanner->scanned = scanner->items = scanner->depth = 0;
        return verdict;
    }
    return PACK_INCOMPLETE;
}
