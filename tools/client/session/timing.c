#include "tools/client/session/timing.h"

#include "core/math/real.h"

#define PERIOD_S 0.25
#define SINK_RATE                                                                                  \
    0.05               /* seconds a second: how much slower than true the client's ticks may run   \
                        */
#define FORGET_S 0.5   /* a sample this far below the ceiling means that a stall is over */
#define MARGIN_S 0.012 /* on top of one tick, within which a frame may come at any moment */
#define RENDER_MARGIN_S 0.005

/* With this many periods the worst is passed over, so that one hiccup costs no delay after it. */
enum { PERIODS_TO_SPARE_ONE = 6 };

static double ceiling_level(const timing_ceiling *ceiling, double now) {
    return real_max(ceiling->target, ceiling->level - SINK_RATE * (now - ceiling->level_time));
}

static double ceiling_target(const timing_ceiling *ceiling) {
    double first = -INFINITY;
    double second = -INFINITY;
    for (size_t i = 0; i < ceiling->periods && i < TIMING_PEAKS; i++) {
        second = real_max(second, real_min(first, ceiling->peaks[i]));
        first = real_max(first, ceiling->peaks[i]);
    }
    return ceiling->periods < PERIODS_TO_SPARE_ONE ? first : second;
}

static void ceiling_add(timing_ceiling *ceiling, double now, double sample) {
    ceiling->level = ceiling_level(ceiling, now);
    ceiling->level_time = now;
    if (ceiling->periods == 0 || sample < ceiling->level - FORGET_S)
        *ceiling = (timing_ceiling){.level = sample, .level_time = now, .period_start = -INFINITY};
    if (now - ceiling->period_start >= PERIOD_S) {
        ceiling->period_start = now;
        ceiling->peaks[ceiling->periods++ % TIMING_PEAKS] = sample;
    }
    double *peak = &ceiling->peaks[(ceiling->periods - 1) % TIMING_PEAKS];
    *peak = real_max(*peak, sample);
    ceiling->target = ceiling_target(ceiling);
    ceiling->level = real_max(ceiling->level, ceiling->target);
}

void timing_start(timing *self, double tick_rate, uint64_t tick) {
    *self = (timing){.tick_rate = tick_rate, .snapshot = tick, .stamp = tick};
}

void timing_hear_pong(timing *self, double sent, double now, double tick) {
    double server = tick / self->tick_rate;
    ceiling_add(&self->up, now, server - sent);
    self->pongs[self->pong_count++ % TIMING_PONGS] =
        (timing_pong){.round_trip = now - sent, .offset = server - (sent + now) / 2};
}

static void timing_hear_lead(timing *self, double now, double lead) {
    /* The inputs that it speaks of arrived after the snapshot before, so this is their first. */
    double stamp = (double)self->snapshot + lead + 1;
    stamp = real_clamp(stamp, (double)self->first_stamp, (double)self->stamp);
    if (self->first_stamp > 0 && (double)self->stamp - stamp < TIMING_STAMPS)
        ceiling_add(&self->up, now,
                    self->shifts[(uint64_t)stamp % TIMING_STAMPS] - lead / self->tick_rate);
}

void timing_hear_snapshot(timing *self, double now, uint64_t tick, const double *lead) {
    if (lead)
        timing_hear_lead(self, now, *lead);
    ceiling_add(&self->down, now, now - (double)self->snapshot / self->tick_rate);
    self->snapshot = tick;
}

static double timing_shift(const timing *self, double now) {
    return ceiling_level(&self->up, now) + 1 / self->tick_rate + MARGIN_S;
}

double timing_input_wait(const timing *self, double now) {
    if (self->up.periods == 0)
        return INFINITY;
    double next = ((double)self->stamp + 1) / self->tick_rate;
    return real_max(next - (now + timing_shift(self, now)), 0);
}

uint64_t timing_stamp(timing *self, double now) {
    double shift = timing_shift(self, now);
    double tick = real_max((now + shift) * self->tick_rate, (double)self->stamp + 1);
    uint64_t stamp = (uint64_t)real_floor_int(tick);
    if (self->first_stamp == 0)
        self->first_stamp = stamp;
    /* Ticks that are skipped keep the shift of the input that the server repeats in them. */
    double held = self->shifts[self->stamp % TIMING_STAMPS];
    for (uint64_t back = 1; back < TIMING_STAMPS && self->stamp + back < stamp; back++)
        self->shifts[(stamp - back) % TIMING_STAMPS] = held;
    self->shifts[stamp % TIMING_STAMPS] = shift;
    self->stamp = stamp;
    return stamp;
}

double timing_render_tick(timing *self, double now) {
    double tick = (now - ceiling_level(&self->down, now) - RENDER_MARGIN_S) * self->tick_rate;
    self->rendered = real_min(real_max(tick, self->rendered), (double)self->snapshot);
    return self->rendered;
}

/* The quickest pong had the least room to be lopsided. */
static const timing_pong *timing_best_pong(const timing *self) {
    const timing_pong *best = &self->pongs[0];
    for (size_t i = 1; i < self->pong_count && i < TIMING_PONGS; i++)
        if (self->pongs[i].round_trip < best->round_trip)
            best = &self->pongs[i];
    return best;
}

double timing_server_tick(const timing *self, double now) {
    if (self->pong_count == 0)
        return (double)self->snapshot;
    return (now + timing_best_pong(self)->offset) * self->tick_rate;
}

double timing_round_trip(const timing *self) {
    size_t count = self->pong_count < TIMING_PONGS ? self->pong_count : TIMING_PONGS;
    double mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += self->pongs[i].round_trip / (double)count;
    return mean;
}
