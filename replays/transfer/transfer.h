/* Copying a run, or a stretch of one, from one archive into another: what export and import share.
 */
#ifndef REPLAYS_TRANSFER_TRANSFER_H
#define REPLAYS_TRANSFER_TRANSFER_H

#include "replays/store/run.h"
#include "replays/store/sql.h"

typedef struct transfer {
    archive *source, *target; /* the target is in a transaction */
    const run_info *run;
    const char *id;     /* in the target; another than the run's own makes the run its parent */
    uint64_t from, to;  /* within the run; they move out of gaps, or outward where need be */
    uint64_t max_bytes; /* of the target; 0 for no limit */
} transfer;

/* Checks all that it copies. Of a pruned run it copies what is left. Returns the run's key in the
 * target, or 0. */
int64_t transfer_run(transfer *job, camber_error *error);

/* Copies just the marks that the target's run lacks. Failures are sql.h's, in either archive. */
void transfer_marks(const transfer *job, int64_t key);

/* Likewise for the accounts of its drivers, laps and results, which a player's export lacks. */
void transfer_accounts(const transfer *job, int64_t key);

#endif
