/* A chunk: about a second of a run's frames, which can be read without any other chunk. It takes a
 * world from tick `from` to tick `to`. docs/replays.md gives the bytes. */
#ifndef REPLAYS_STORE_CHUNK_H
#define REPLAYS_STORE_CHUNK_H

#include "core/data/bytes.h"
#include "replays/store/sql.h"

enum { CHUNK_MAX_TICKS = 255, CHUNK_FULL_COMMAND_BYTES = 256 << 10 };

typedef struct chunk_span {
    uint64_t from, to;
    uint64_t hash; /* of the world at `to` */
} chunk_span;

/* What is kept of each seat's network, outside the hash. */
typedef struct chunk_links {
    uint16_t round_trip_ms[CAMBER_MAX_SEATS]; /* over the chunk */
    uint8_t late_inputs[CAMBER_MAX_SEATS];    /* in one tick */
    bool any_late;
} chunk_links;

static inline uint16_t chunk_check_of(uint64_t hash) {
    return (uint16_t)hash;
}

/* ---- Gathering one. Start from {.seats, .rules}; memory is kept from each chunk to the next. ----
 */

typedef struct chunk_draft {
    uint32_t seats, rules;
    chunk_span span;
    camber_buffer checks, inputs, commands, lateness;
} chunk_draft;

/* About how large the body of so many ticks is, without commands. */
size_t chunk_usual_bytes(const chunk_draft *draft, uint32_t ticks);

/* Makes room for so many ticks without commands. Returns false when memory runs out. */
bool chunk_reserve(chunk_draft *draft, uint32_t ticks);

void chunk_start(chunk_draft *draft, uint64_t tick);

/* Adds the frame that gave `hash`, and takes the late inputs out of `links`. */
void chunk_add(chunk_draft *draft, const camber_frame *frame, uint64_t hash, chunk_links *links);

/* Appends the chunk's body. Any failure of the draft's becomes `out`'s. */
void chunk_finish(const chunk_draft *draft, const chunk_links *links, camber_buffer *out);

void chunk_free_draft(chunk_draft *draft);

/* ---- In an archive. Failures are sql.h's. ---- */

void chunk_store(archive *store, int64_t run, chunk_span span, const uint8_t *body, size_t size);

/* Start from {.seats, .frame.rules}. */
typedef struct chunk_reader {
    uint32_t seats;
    chunk_span span;
    camber_buffer body;
    const uint8_t *checks, *inputs;
    bytes_reader commands, lateness;

    /* Of the frame last read. */
    uint64_t tick;
    camber_frame frame;
    uint16_t check;
    chunk_links links;
} chunk_reader;

/* Loads the chunk whose frames lead on from `tick`, and stands before its first. Returns false,
 * with no failure, if the run has none. Of newer rules, it has just its span and body, to be
 * copied. */
bool chunk_load(archive *store, int64_t run, uint64_t tick, chunk_reader *chunk);

/* Reads the next frame, which there must be. */
bool chunk_next(archive *store, chunk_reader *chunk);

/* Notes that the frames after `from`, up to `to`, are damaged. Returns false. */
bool chunk_fail(archive *store, uint64_t from, uint64_t to, const char *why);

void chunk_free_reader(chunk_reader *chunk);

#endif
