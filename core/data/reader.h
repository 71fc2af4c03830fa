/* A place in a document that is being read, so that an error can say where it is.
 *
 * Readers live on the stack, each pointing at the one that holds it. The root is (reader){.error,
 * .options, .rules}; `Road.RoadTreadmill.segmentLength` is three reader_key calls further in. */
#ifndef CORE_DATA_READER_H
#define CORE_DATA_READER_H

#include "core/camber.h"
#include "core/data/error.h"
#include "core/data/rules.h"
#include "core/data/text.h"

typedef struct reader {
    camber_error *error;
    const camber_load_options *options; /* NULL: warnings go unheard, and nothing is strict */
    const struct reader *parent;
    const char *key; /* NULL for an item of a list */
    size_t index;
    uint32_t rules;     /* whose names are known; 0 knows no more than rules 1 */
    bool trusting;      /* the document has been validated before, so nested parts need no check */
    bool refuses_typos; /* an unknown name that is nearly a known one is an error */
} reader;

static inline reader reader_key(const reader *parent, const char *key) {
    reader child = *parent;
    child.parent = parent;
    child.key = key;
    return child;
}

static inline reader reader_item(const reader *parent, const camber_item *item) {
    reader child = reader_key(parent, item->key);
    child.index = item->index;
    return child;
}

/* Each sets "PATH: message" and returns false: the first as CAMBER_INVALID, the second as
 * CAMBER_LIMIT. */
PRINTF_LIKE(2) bool reader_fail(const reader *at, const char *format, ...);
PRINTF_LIKE(2) bool reader_limit(const reader *at, const char *format, ...);

/* Fails with "must be WANTED, got" and a short description of `got`. */
bool reader_expected(const reader *at, const char *wanted, camber_value got);

PRINTF_LIKE(2) void reader_warn(const reader *at, const char *format, ...);

/* Reports an unknown `what` with the nearest known name. Returns false when reading is strict. */
bool reader_unknown(const reader *at, const char *what, const text_guess *guess);

#endif
