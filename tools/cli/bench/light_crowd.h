/* Rooms full of light drivers, which a thread of their own keeps going. */
#ifndef TOOLS_CLI_BENCH_LIGHT_CROWD_H
#define TOOLS_CLI_BENCH_LIGHT_CROWD_H

#include "tools/cli/bench/child.h"
#include "tools/cli/bench/light_driver.h"

typedef struct light_plan {
    const bench_child *server;
    light_path path;
    camber_value create;
    size_t rooms, seats;
    double seconds; /* for which they must drive once they have started */
} light_plan;

typedef struct light_crowd light_crowd;

/* Returns once all have joined and have their tapes. */
light_crowd *light_crowd_start(const light_plan *plan, camber_error *error);
void light_crowd_stop(light_crowd *self); /* takes NULL */

/* Sums over all drivers. */
typedef struct light_tally {
    uint64_t snapshots, inputs, bytes_down, bytes_up;
    uint64_t fewest_snapshots; /* that any one had */
    size_t on_udp;
} light_tally;

/* Tallies the time since the last call. Fails if any driver has. */
bool light_crowd_tally(light_crowd *self, light_tally *tally, camber_error *error);

/* Counts the rooms that have done just as their tapes did, so that no input was late or lost. */
bool light_crowd_count_faithful(light_crowd *self, size_t *rooms, camber_error *error);

#endif
