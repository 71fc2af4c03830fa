/* One direction of a simulated connection. It delivers in order and loses nothing, as TCP does. */
#ifndef TESTS_CLIENT_WIRE_H
#define TESTS_CLIENT_WIRE_H

#include "core/camber.h"

/* Start from {0}. Times are in seconds, and may be changed at any moment. */
typedef struct wire {
    double delay, jitter; /* each packet takes `delay`, give or take up to `jitter` */
    double loss;          /* the chance that a packet must be sent again, which holds up the rest */
    double held_until;    /* nothing arrives before this, as while a lost segment is resent */
    bool stuck;           /* the same, but datagrams on its route still pass */

    /* Private. */
    camber_buffer packets;
    size_t delivered;
} wire;

void wire_free(wire *self);

/* Loses all that is on its way. */
void wire_cut(wire *self);

/* A number from 0 up to 1, from a seeded sequence. */
double wire_draw(uint64_t *random);

void wire_send(wire *self, const void *bytes, size_t size, double now, uint64_t *random);

/* The next packet that has arrived, which lasts until the wire is next used, or NULL. */
const uint8_t *wire_receive(wire *self, double now, size_t *size);

#endif
