/* Taking runs out of an archive that servers may be writing to.
 *
 * It goes in steps. Each is a transaction of a few milliseconds and a megabyte or two, which gives
 * its pages back to the disk and is merged from the log before the next. A run counts as pruned
 * from its first step, so a removal that is cut short leaves no run that seems damaged, and the
 * next one finishes it. */
#ifndef REPLAYS_PRUNE_REMOVAL_H
#define REPLAYS_PRUNE_REMOVAL_H

#include "replays/prune/surplus.h"
#include "replays/store/archive.h"
#include "replays/store/run.h"
#include "replays/store/tables.h"

typedef struct removal {
    archive *store;
    camber_buffer *ids; /* gets the id of each run that is pruned, as an item; may be NULL */
    uint64_t runs;      /* how many that was */

    /* Private. */
    bool stepping;
    int sparing_steps; /* that are still to be small */
    double began;
    uint64_t committed_runs;
    size_t committed_ids;
} removal;

/* Finishes earlier removals, and calls `choose` to name what is to go by the calls below. If the
 * disk fails a step, that is undone, and `choose` is called again for steps of a few pages, until
 * those have made room. Fails
 * as archive.h says. */
bool removal_run(removal *self, void (*choose)(void *context), void *context, camber_error *error);

/* ---- For `choose`, after surplus_find. Failures are sql.h's. ---- */

/* What would otherwise spare a run, as bits. */
enum { REMOVAL_DESPITE_MARKS = 1, REMOVAL_DESPITE_RECORDS = 2 };

/* SQL: nothing spares a row of `runs`, given SQL for those bits. */
#define REMOVAL_UNSPARED(despite)                                                                  \
    "(" despite " & 1 OR NOT EXISTS (SELECT 1 FROM marks WHERE run = runs.key))"                   \
    " AND (" despite " & 2 OR " SURPLUS_HAS_RUN " OR NOT " TABLES_HOLDS_RECORD ")"

/* Takes a run's frames and scene, and the rest too unless it has results or laps. A run that is
 * spared is passed over. */
void removal_prune(removal *self, int64_t run, int despite);

/* Takes the ticks before a keyframe from a run, and moves its start time to match. Returns the
 * bytes that this frees. */
int64_t removal_cut(removal *self, int64_t run, uint64_t tick);

/* Ends the step that is under way, so that the lock is free while `choose` does something long. */
void removal_rest(removal *self);

/* ---- What a person asks for. These fail as archive.h says. ---- */

/* With its marks, results, laps and times. A run that is being recorded is refused. */
bool removal_of_run(archive *store, const run_info *run, camber_error *error);

/* Of mark number `mark`, or for 0 of all the run's. `count` is set to how many went. */
bool removal_of_marks(archive *store, const run_info *run, uint32_t mark, uint64_t *count,
                      camber_error *error);

#endif
