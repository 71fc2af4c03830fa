/* The feed of matches. A match is a room's race that has started and ended.
 *
 * It gets the next number in the transaction that stores its end, and SQLite runs one of those at a
 * time, so a reader that has seen a number has seen all below it. Rows are never removed. */
#ifndef REPLAYS_BOARD_FEED_H
#define REPLAYS_BOARD_FEED_H

#include "replays/store/archive.h"
#include "replays/store/run.h"

/* ---- Writing, within a transaction. Failures are sql.h's. ---- */

/* If the run with this key is a match that is not in the feed yet, adds it, and enters its times on
 * the leaderboards. */
void feed_offer(archive *store, int64_t run);

/* Adds a run whatever it is, unless the feed has it. Returns whether it did. */
bool feed_append(archive *store, int64_t run);

/* The number of the newest match, or 0. */
uint64_t feed_newest(archive *store);

/* ---- Reading. These fail as archive.h says. ---- */

/* A place in the feed. It names its match's run, so one from another file is known as such. */
typedef struct feed_cursor {
    uint64_t number; /* 0 is before the first */
    char run[RUN_ID_SIZE];
} feed_cursor;

bool feed_parse_cursor(const char *text, feed_cursor *cursor, camber_error *error);

/* Writes `matches`, `next` and `more` into an open map, as docs/results.md has them, and moves the
 * cursor on to `next`. CAMBER_INVALID means that the cursor is not of this file. */
bool feed_read(archive *store, feed_cursor *cursor, uint32_t limit, camber_buffer *out,
               camber_error *error);

#endif
