/* A real `camber serve` in a process of its own, to be measured from outside. It listens on
 * loopback, and records to a temporary folder. */
#ifndef TOOLS_CLI_BENCH_CHILD_H
#define TOOLS_CLI_BENCH_CHILD_H

#include "core/camber.h"

typedef struct bench_child bench_child;

/* The server gets `threads` cores to itself and the calling thread keeps the rest, until the stop.
 * Where that would leave none, they share all. */
bench_child *bench_child_start(uint32_t threads, camber_error *error);

/* Waits for it to end, and removes its recordings. Takes NULL. */
void bench_child_stop(bench_child *self);

const char *bench_child_address(const bench_child *self); /* HOST:PORT */
uint16_t bench_child_port(const bench_child *self);

/* What the whole process has used so far. Start from {0}, and free `metrics`. */
typedef struct bench_usage {
    double cpu_seconds; /* in the kernel too */
    double peak_resident_bytes;
    camber_buffer metrics; /* the text of /metrics */
} bench_usage;

bool bench_child_usage(const bench_child *self, bench_usage *usage, camber_error *error);

/* A metric's value, by its name and labels without `camber_`. NAN if there is none. */
double bench_usage_metric(const bench_usage *usage, const char *name);

#endif
