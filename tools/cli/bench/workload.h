/* What `camber bench` can measure. Each file of this folder has a table of workloads. */
#ifndef TOOLS_CLI_BENCH_WORKLOAD_H
#define TOOLS_CLI_BENCH_WORKLOAD_H

#include "tools/cli/option.h"

/* The command line. A count that was not given is OPTION_ABSENT, and each workload has its own. */
typedef struct bench_settings {
    option_texts names;
    const char *scene; /* NULL if not given */
    double seconds;    /* NAN if not given */
    int64_t size, seats, threads;
    bool no_udp, list, json;
} bench_settings;

typedef struct bench_workload {
    const char *name;
    const char *what; /* one line, which says what N is if the workload has a size */
    /* Puts numbers in the open map `figures`, under names that carry their units. */
    bool (*measure)(const bench_settings *settings, camber_buffer *figures, camber_error *error);
    int64_t size;   /* the usual one, or 0 if --size means nothing to it */
    double seconds; /* the usual time */
} bench_workload;

/* Each is ended by a workload with no name. `measure` gets `size` and `seconds` filled in. */
extern const bench_workload bench_step_workloads[];
extern const bench_workload bench_game_workloads[];
extern const bench_workload bench_net_workloads[];
extern const bench_workload bench_replay_workloads[];
extern const bench_workload bench_python_workloads[];

/* The processor time that the calling thread has used. */
double bench_processor_seconds(void);

#endif
