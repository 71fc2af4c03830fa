/* Merging runs into an archive. Calls fail as archive.h says, and then leave the target as it was.
 */
#ifndef REPLAYS_TRANSFER_IMPORT_H
#define REPLAYS_TRANSFER_IMPORT_H

#include "replays/store/archive.h"
#include "replays/store/run.h"

typedef enum import_outcome {
    IMPORT_ADDED,
    IMPORT_PRESENT,  /* the target had all these ticks; only marks were added */
    IMPORT_EXTENDED, /* it had a clip of them, or had pruned them, and the run replaced that */
    IMPORT_RENAMED   /* it had other ticks of the run, so these became a run of their own */
} import_outcome;

typedef struct import_result {
    import_outcome outcome;
    char id[RUN_ID_SIZE]; /* in the target */
} import_result;

/* Copies one run in one transaction. Importing it again changes nothing. */
bool import_run(archive *source, const run_info *run, archive *target, import_result *result,
                camber_error *error);

/* Puts an imported match into the feed and onto the leaderboards, unless it is there. Nothing
 * proves a run's names and times, so this is only for the files of one's own servers. */
bool import_trust(archive *target, const char *id, camber_error *error);

#endif
