/* What `camber run` says of a run that has ended. */
#ifndef TOOLS_CLI_RUN_REPORT_H
#define TOOLS_CLI_RUN_REPORT_H

#include "replays/store/run.h"

typedef enum run_ending {
    RUN_NOT_ENDED,
    RUN_ENDED_BY_TICKS,
    RUN_ENDED_BY_RACE,
    RUN_ENDED_BY_STALL,
    RUN_ENDED_BY_SIGNAL
} run_ending;

typedef struct run_report {
    const char *scene;
    const camber_world *world;
    run_ending ending;
    const char *db;       /* NULL if it was not recorded */
    char id[RUN_ID_SIZE]; /* in `db` */
} run_report;

/* For people. */
void run_report_print(const run_report *report);

/* {run, ticks, hash, seed, ended, race}, where `run` is null if it was not recorded. */
void run_report_json(const run_report *report);

/* Only what a trace does not show, on standard error. */
void run_report_log(const run_report *report);

#endif
