/* A light client: to the server a `delta` driver like any other, with an input for each tick and a
 * ping now and then. But its inputs come from a tape, and it only counts its snapshots. */
#ifndef TOOLS_CLI_BENCH_LIGHT_DRIVER_H
#define TOOLS_CLI_BENCH_LIGHT_DRIVER_H

#include "tools/cli/bench/light_link.h"
#include "tools/cli/bench/tape.h"

enum { LIGHT_TICK_HZ = 60, LIGHT_SNAPSHOT_HZ = 20 };

/* Start from {0}. Times are in seconds. */
typedef struct light_driver {
    light_link link;
    const bench_tape *tape; /* the caller's; NULL until it is recorded */
    double phase;           /* the caller's: how far into each tick it sends, from 0 to 1 */
    bool joined;
    uint64_t snapshots, inputs; /* which the caller may set back */
    camber_error failure;

    /* Private. */
    uint32_t seat, run_number;
    uint64_t heard, stamp; /* the ticks of its last snapshot and input */
    double tick_0_at, pinged_at;
} light_driver;

/* Asks to join, once its link is open. It makes the room if `create` is a map. */
void light_driver_join(light_driver *self, const char *room, camber_value create, bool udp);

/* Sends what is due, and returns when more will be. */
double light_driver_drive(light_driver *self, double now);

#endif
