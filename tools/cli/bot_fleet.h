/* Many clients that drive, on one event loop. */
#ifndef TOOLS_CLI_BOT_FLEET_H
#define TOOLS_CLI_BOT_FLEET_H

#include "tools/client/camber_client.h"

typedef struct bot_plan {
    camber_client_options join; /* with `create`, `room` is the first room's name, or NULL */
    const char *const *tokens;  /* which the clients take in turn */
    size_t token_count;
    size_t count;
    size_t per_room;
    double seconds;        /* from when all have joined */
    double settle_seconds; /* the first of those, which are also tallied apart */
    /* Optional. Called as the settled time begins, and as it ends. Returning false ends the run. */
    bool (*on_edge)(void *context, camber_error *error);
    void *context;
} bot_plan;

/* How well one client was served. */
typedef struct bot_service {
    uint64_t snapshots, timely_inputs;
} bot_service;

/* Sums over all clients. */
typedef struct bot_tally {
    size_t clients, rooms;
    double seconds, settled_seconds;
    camber_client_info all;      /* since each began to join */
    camber_client_info measured; /* in `seconds` */
    camber_client_info settled;  /* after the first `settle_seconds` of those */
    bot_service fewest;          /* of each that any one client had in the settled time */
    double driven_m;
    size_t on_udp;          /* clients, at the end */
    double gap_p99_seconds; /* between one client's snapshots, in `seconds` */
} bot_tally;

/* Runs until the time is up or the process is interrupted. Fails as soon as any client does. */
bool bot_fleet_run(const bot_plan *plan, bot_tally *tally, camber_error *error);

/* Raises the process's limit on open files to what so many clients need. A run does so itself. */
bool bot_fleet_allow_sockets(size_t count, camber_error *error);

#endif
