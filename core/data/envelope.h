/* The wrapping of a binary form that stands alone: four letters that say what it is, a version
 * byte, the contents, and an 8-byte checksum of all that. */
#ifndef CORE_DATA_ENVELOPE_H
#define CORE_DATA_ENVELOPE_H

#include "core/data/bytes.h"

typedef struct envelope {
    const char *magic;
    uint8_t version;  /* the one to write, or the newest to read */
    const char *what; /* for messages */
} envelope;

/* Returns a mark to hand to envelope_end after the contents. */
size_t envelope_begin(const envelope *kind, camber_buffer *out);
void envelope_end(camber_buffer *out, size_t mark);

/* Points `contents` inside `bytes` and returns their version, or 0 with CAMBER_DAMAGED or
 * CAMBER_TOO_NEW. */
uint8_t envelope_open(const envelope *kind, const void *bytes, size_t size, bytes_reader *contents,
                      camber_error *error);

#endif
