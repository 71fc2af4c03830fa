/* When to send inputs and which tick to draw. It is told the time, and reads no clock.
 *
 * Neither needs the two clocks' true offset. An input must reach the server before its tick, so
 * what counts is the server's clock at an arrival less the client's at the sending, which both a
 * pong and a snapshot's feedback measure outright. The client stays ahead of the worst of those.
 * Each is measured apart from the lead that was in use, so the steering cannot oscillate.
 *
 * A server that has been stopped gives the time up, so its clock steps back. The measure then falls
 * below all that went before, and the stamps go back with it. */
#ifndef TOOLS_CLIENT_SESSION_TIMING_H
#define TOOLS_CLIENT_SESSION_TIMING_H

#include "core/camber.h"

enum { TIMING_PERIODS = 16, TIMING_PONGS = 8, TIMING_STAMPS = 256 };

/* Stays above nearly all of the last few seconds' samples. It rises at once and sinks slowly. */
typedef struct timing_ceiling {
    struct timing_period {
        double low, high;
    } ring[TIMING_PERIODS];
    size_t periods;
    double period_start;
    double floor; /* the median of the earlier periods' lows, so that no stray one hides a step */
    double target;
    double level, level_time;
    double settled_at; /* until then it follows a step all the way down */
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
    double known;      /* the last tick that the server has spoken of */
    uint64_t stamp;    /* of the last input */
    uint64_t first_stamp;
    double shifts[TIMING_STAMPS]; /* by stamp: how far ahead of our time it was */
    double rendered;

    /* After a step, feedback is of inputs that were stamped for the old clock. That is over with
     * the snapshot that follows the pong to a ping from after `stepped_at`. */
    enum { TIMING_SURE, TIMING_AWAITS_PONG, TIMING_AWAITS_SNAPSHOT } doubt;
    double stepped_at;
} timing;

/* Begins a run, whose first snapshot is of `tick`. */
void timing_start(timing *self, double tick_rate, uint64_t tick);

/* A ping sent at `sent` found the server at `tick`, a fraction. */
void timing_hear_pong(timing *self, double sent, double now, double tick);

/* `lead` is the snapshot's feedback, or NULL. */
void timing_hear_snapshot(timing *self, double now, uint64_t tick, const double *lead);

/* Whether it has only pongs to go by for now. */
bool timing_is_in_doubt(const timing *self);

/* The tick, a fraction, for which an input that is sent now is in time. */
double timing_input_tick(const timing *self, double now);

/* Seconds until the next input is due, which is 0 if it is. INFINITY before the first pong, and
 * while the server has been silent for so long that a stamp would be a blind guess. */
double timing_input_wait(const timing *self, double now);

/* Whether the stamps have run so far ahead of the server that the next will go back. */
bool timing_has_overshot(const timing *self, double now);

/* The tick for an input that is due. */
uint64_t timing_stamp(timing *self, double now);

double timing_render_tick(timing *self, double now);
double timing_server_tick(const timing *self, double now);

/* The median, since a game that is busy loading hears some pongs seconds late. */
double timing_round_trip(const timing *self);

#endif
