/* When to send inputs and which tick to draw. It is told the time, and reads no clock.
 *
 * Neither needs the two clocks' true offset. An input must reach the server before its tick, so
 * what counts is the server's clock at an arrival less the client's at the sending, which both a
 * pong and a snapshot's feedback measure outright. The client stays ahead of the worst of those.
 * Each is measured apart from the lead that was in use, so the steering cannot oscillate. */
#ifndef TOOLS_CLIENT_SESSION_TIMING_H
#define TOOLS_CLIENT_SESSION_TIMING_H

#include "core/camber.h"

enum { TIMING_PEAKS = 16, TIMING_PONGS = 8, TIMING_STAMPS = 256 };

/* Stays above nearly all of the last few seconds' samples. It rises at once and sinks slowly. */
typedef struct timing_ceiling {
    double peaks[TIMING_PEAKS]; /* a ring: the highest sample of each short period */
    size_t periods;
    double period_start;
    double target;
    double level, level_time;
} timing_ceiling;

typedef struct timing_pong {
    double round_trip, offset;
} timing_pong;

/* Times are in seconds, from any origin. Make one with timing_start. All of it is private. */
typedef struct timing {
    double tick_rate;
    timing_ceiling up;   /* the server's time at an arrival, less ours at the sending */
    timing_ceiling down; /* our time, less the server's in the snapshot that has had to last */
    timing_pong pongs[TIMING_PONGS];
    size_t pong_count;
    uint64_t snapshot; /* the tick of the last */
    uint64_t stamp;    /* of the last input */
    uint64_t first_stamp;
    double shifts[TIMING_STAMPS]; /* by stamp: how far ahead of our time it was */
    double rendered;
} timing;

/* Begins a run, whose first snapshot is of `tick`. */
void timing_start(timing *self, double tick_rate, uint64_t tick);

/* A ping sent at `sent` found the server at `tick`, a fraction. */
void timing_hear_pong(timing *self, double sent, double now, double tick);

/* `lead` is the snapshot's feedback, or NULL. */
void timing_hear_snapshot(timing *self, double now, uint64_t tick, const double *lead);

/* Seconds until the next input is due, which is 0 if it is, and INFINITY before the first pong. */
double timing_input_wait(const timing *self, double now);

/* The tick for an input that is due. */
uint64_t timing_stamp(timing *self, double now);

double timing_render_tick(timing *self, double now);
double timing_server_tick(const timing *self, double now);
double timing_round_trip(const timing *self);

#endif
