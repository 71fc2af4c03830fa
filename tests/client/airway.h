/* One direction of a simulated path for datagrams, which loses, doubles and reorders them. */
#ifndef TESTS_CLIENT_AIRWAY_H
#define TESTS_CLIENT_AIRWAY_H

#include "proto/datagram/seal.h"
#include "tests/client/wire.h"

enum { AIRWAY_MOST = 256 };

/* Start from {0}. The first four may be changed at any moment. */
typedef struct airway {
    double burst;   /* the chance that a loss takes the next one too */
    double doubles; /* the chance that one comes twice */
    double strays;  /* and that one takes up to 0.1 s longer */
    bool cut;
    uint64_t sent, bytes;

    /* Private. */
    bool losing;
    size_t count;
    struct airway_datagram {
        double due;
        size_t size;
        uint8_t bytes[DATAGRAM_BYTES];
    } flying[AIRWAY_MOST];
} airway;

/* It has the delay, jitter and loss of `route`, and loses all while that is held. */
void airway_send(airway *self, const wire *route, const uint8_t *bytes, size_t size, double now,
                 uint64_t *random);

/* Takes one that has arrived, and returns its size; or 0. */
size_t airway_receive(airway *self, double now, uint8_t bytes[DATAGRAM_BYTES]);

#endif
