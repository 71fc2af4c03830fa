/* A journal: what has been recorded of one run and is not in the archive yet. It is a plain buffer
 * of entries, which a tick thread appends to and the writer's thread stores. */
#ifndef REPLAYS_RECORD_JOURNAL_H
#define REPLAYS_RECORD_JOURNAL_H

#include "replays/board/board_key.h"
#include "replays/store/chunk.h"
#include "replays/store/run.h"

typedef enum journal_kind {
    /* The body of a chunk, or of a keyframe at `to`. */
    JOURNAL_CHUNK,
    JOURNAL_KEYFRAME,
    /* Facts: values, one for each of these columns in turn. */
    JOURNAL_GAP,     /* from_tick, to_tick */
    JOURNAL_DRIVER,  /* car, sequence, tick, change, name, account, bot */
    JOURNAL_LAP,     /* tick, car, lap, seconds */
    JOURNAL_RESULT,  /* tick, car, position, seconds, driver, account, ending, bot, laps, best lap,
                        score, class, board, took over from, and at what second */
    JOURNAL_TAG,     /* label, data */
    JOURNAL_OUTCOME, /* outcome */
    JOURNAL_NOTE,    /* the id of this or an earlier run, mark, note */
    JOURNAL_MARK     /* mark, tick, note, car, driver, account, state */
} journal_kind;

/* Starts an entry, whose content the caller then appends. Returns what journal_close needs. */
size_t journal_open(camber_buffer *journal, journal_kind kind, chunk_span span);

/* Returns false, and leaves the journal as it was before the entry, if memory ran out. */
bool journal_close(camber_buffer *journal, size_t entry);

/* Appends as much of `text` as is valid and takes at most `max_bytes`; null for NULL. */
void journal_put_text(camber_buffer *journal, const char *text, size_t max_bytes);

typedef struct journal_origin {
    const char *clock; /* of its room, or NULL; it lasts */
    bool restored;
    board_key board;
} journal_origin;

/* Adds the row of a run that `lease` is recording, and returns its key, or 0 if the id is taken.
 * Failures here and below are sql.h's. */
int64_t journal_store_run(archive *store, const run_info *run, const journal_origin *origin,
                          camber_scene *scene, double started_at, int64_t lease);

/* Stores every entry, and brings the run's row up to date. `used_bytes` holds what
 * tables_used_bytes gave before, and is kept up: what it grows by is charged to the run. */
void journal_store(archive *store, int64_t run, const camber_buffer *journal, bool tuned,
                   bool ended, int64_t *used_bytes);

#endif
