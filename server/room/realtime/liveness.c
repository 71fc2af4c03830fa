#include "server/room/realtime/liveness.h"

#include "core/math/real.h"

#include <string.h>

/* What makes a rhythm steady, and the pause that ends it. */
typedef struct rhythm_terms {
    uint64_t count;
    double span_s, pause_s;
} rhythm_terms;

/* The span of pings is longer than the burst with which a client finds the clock. */
static const rhythm_terms ping_terms = {.count = 3, .span_s = 2, .pause_s = 6};
static const rhythm_terms input_terms = {.count = 4, .span_s = 1, .pause_s = 1.2};

#define LIVENESS_SLACK_S 1.25 /* for a resent segment, or a collection of garbage */

static void rhythm_lapse(rhythm *self, const rhythm_terms *terms, double now_s) {
    if (now_s - self->last_s > terms->pause_s)
        *self = (rhythm){0};
}

static void rhythm_beat(rhythm *self, double now_s) {
    if (self->count++)
        self->longest_gap_s = real_max(self->longest_gap_s, now_s - self->last_s);
    else
        self->first_s = now_s;
    self->last_s = now_s;
}

static bool rhythm_is_steady(const rhythm *self, const rhythm_terms *terms) {
    return self->count >= terms->count && self->last_s - self->first_s >= terms->span_s;
}

static bool rhythm_is_broken(const rhythm *self, const rhythm_terms *terms, double silence_s) {
    return rhythm_is_steady(self, terms) && silence_s > LIVENESS_SLACK_S + 2 * self->longest_gap_s;
}

/* A client that is heard from again has shown that it lives without what it left off sending. */
static void liveness_hear(liveness *self, double now_s) {
    self->heard_s = real_max(self->heard_s, now_s);
    rhythm_lapse(&self->pings, &ping_terms, now_s);
    rhythm_lapse(&self->inputs, &input_terms, now_s);
    if (!self->inputs.count) {
        self->repeats = 0;
        self->repeats_itself = false;
    }
}

void liveness_hear_input(liveness *self, camber_input input, double now_s, double ahead_s) {
    liveness_hear(self, now_s);
    self->heard_s = real_max(self->heard_s, now_s + ahead_s);
    self->repeats += self->inputs.count && memcmp(&input, &self->last_input, sizeof input) == 0;
    self->last_input = input;
    rhythm_beat(&self->inputs, now_s);
    self->repeats_itself |=
        rhythm_is_steady(&self->inputs, &input_terms) && 2 * self->repeats >= self->inputs.count;
}

void liveness_hear_ping(liveness *self, bool promises_more, double now_s) {
    liveness_hear(self, now_s);
    self->promises_pings = promises_more;
    rhythm_beat(&self->pings, now_s);
}

/* Inputs that all differ, or pings, may each end in an input that is meant to be held. */
bool liveness_has_stopped(const liveness *self, double now_s) {
    double silence_s = now_s - self->heard_s;
    bool inputs_ceased = rhythm_is_broken(&self->inputs, &input_terms, silence_s);
    bool pings_ceased = rhythm_is_broken(&self->pings, &ping_terms, silence_s);
    return (inputs_ceased && (self->repeats_itself || pings_ceased)) ||
           (pings_ceased && self->promises_pings);
}
