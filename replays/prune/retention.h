/* Bounding an archive by age or size. Pruning takes a run's frames, and leaves its results and
 * laps.
 *
 * For the size, runs go oldest first. But those of the last day go only while they alone would pass
 * it, so that marked runs, records and results, which stay, never crowd a new match out. Records
 * stay up to an allowance: see surplus.h. */
#ifndef REPLAYS_PRUNE_RETENTION_H
#define REPLAYS_PRUNE_RETENTION_H

#include "replays/store/archive.h"
#include "replays/store/run.h"

/* 0 is no bound. */
typedef struct retention {
    double max_seconds; /* since a run ended */
    uint64_t max_bytes; /* of the file */
} retention;

/* Reads what `--keep` takes: an age ("90s", "30m", "12h", "7d", "4w"), a size ("500MB", "2GiB"), or
 * both with a comma between. */
bool retention_parse(const char *text, retention *keep, camber_error *error);

typedef struct retention_pass {
    retention keep;
    bool marked_too;  /* runs with marks go like the others */
    bool records_too; /* and so do those that hold a driver's best time on a leaderboard */
    bool dry_run;     /* it only reads, and reckons what each run would free */
    /* A room that never closes would outgrow any size. This lets unmarked runs that are being
     * recorded lose their first ticks, but never their last hour. Not for a dry run. */
    bool cuts;
    camber_buffer *ids; /* gets the id of each run that is pruned, as an item; may be NULL */

    /* What it did, even if it then failed. */
    uint64_t runs;
    uint64_t excess_bytes;  /* by which the file still passes the size */
    double ranking_seconds; /* that went into finding which records to spare */
} retention_pass;

/* A format for `excess_bytes`. */
#define RETENTION_EXCESS_WORDS                                                                     \
    "it stays %" PRIu64 " bytes over its size, for marked runs, records, results and the newest "  \
    "runs; "                                                                                       \
    "`camber replay remove` and `camber replay prune --marked --records` take more"

/* Works in steps, as removal.h says, and fails as archive.h says. */
bool retention_prune(archive *store, retention_pass *pass, camber_error *error);

/* Whether a run has been pruned, or cut, since it was looked up. */
bool retention_overtook(archive *store, const run_info *run);

#endif
