/* One session and a realtime room, joined by a wire with delay and jitter, in simulated time. */
#ifndef TESTS_CLIENT_NETWORK_H
#define TESTS_CLIENT_NETWORK_H

#include "tests/support/stream_rig.h"
#include "tools/client/session/session.h"

enum { NETWORK_PACKETS = 1024, NETWORK_QUEUE = 512 };

/* Delivers in order, as TCP does. */
typedef struct network_wire {
    double delay, jitter; /* seconds: each packet takes `delay`, give or take up to `jitter` */
    struct {
        double due;
        camber_buffer bytes;
    } packets[NETWORK_PACKETS];
    size_t sent, delivered;
} network_wire;

typedef struct network {
    double now;
    double frame_s; /* how often the game polls and drives */
    double drift;   /* how much faster than the server's the client's clock runs */
    network_wire up, down;
    client_session session;
    camber_buffer heard; /* the events that the session has passed on, end to end */

    rig_room room;
    stream_subscriber *subscriber;
    compact_feedback feedback;
    double worst_lead, best_lead; /* since the test last reset them */
    camber_buffer desync;         /* the last such report, as a value */

    /* Private. */
    double next_frame;
    uint64_t random;
    camber_bot mind;
    compact_input queue[NETWORK_QUEUE];
} network;

/* The session joins as the driver of the world's first seat. Bots drive the others. */
network *network_open(camber_world *world, stream_kind kind, double round_trip, double jitter);
void network_close(network *net);
void network_run(network *net, double seconds);

/* The time on the client's clock. */
double network_client_time(const network *net);

#endif
