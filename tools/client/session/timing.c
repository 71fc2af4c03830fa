#include "tools/client/session/timing.h"

#include "core/math/real.h"

#define PERIOD_S 0.25
#define SINK_RATE 0.05 /* how much slower than true the client's ticks may run */
#define FORGET_S 0.5   /* a sample this far below the ceiling means that a stall is over */
#define STEP_S 0.2     /* and one this far below the floor, that a clock has stepped */
#define SETTLE_S 0.5
#define MAX_SPREAD_S 0.1 /* of the jitter that is remembered across a step */
#define MARGIN_S 0.012   /* on top of one tick, within which a frame may come at any moment */
#define RENDER_MARGIN_S 0.005
#define OVERSHOOT_S 0.05 /* less than this is waited out */
#define BLIND_S 2.0      /* for which inputs go on without a word from the server */

/* With this many periods the worst is passed over, so that one hiccup costs no delay after it. */
enum { PERIODS_TO_SPARE_ONE = 6 };

/* Well within the 512 by which a server lets an input be early. */
enum { MAX_BLIND_TICKS = 384 };

/* Sorts them. Of two in the middle it gives the lower, and of none 0. */
static double median(double *numbers, size_t count) {
    for (size_t i = 1; i < count; i++) {
        double next = numbers[i];
        size_t at = i;
        for (; at > 0 && numbers[at - 1] > next; at--)
            numbers[at] = numbers[at - 1];
        numbers[at] = next;
    }
    return count ? numbers[(count - 1) / 2] : 0;
}

/* ---- A ceiling ---- */

static double ceiling_level(const timing_ceiling *ceiling, double now) {
    return real_max(ceiling->target, ceiling->level - SINK_RATE * (now - ceiling->level_time));
}

static double ceiling_target(const timing_ceiling *ceiling) {
    double first = -INFINITY;
    double second = -INFINITY;
    for (size_t i = 0; i < ceiling->periods && i < TIMING_PERIODS; i++) {
        second = real_max(second, real_min(first, ceiling->ring[i].high));
        first = real_max(first, ceiling->ring[i].high);
    }
    return ceiling->periods < PERIODS_TO_SPARE_ONE ? first : second;
}

static void ceiling_restart(timing_ceiling *ceiling, double now, double low, double high) {
    *ceiling = (timing_ceiling){.ring = {{low, high}},
                                .periods = 1,
                                .period_start = now,
                                .floor = low,
                                .target = high,
                                .level = high,
                                .level_time = now,
                                .settled_at = ceiling->settled_at};
}

static void ceiling_open_period(timing_ceiling *ceiling, double now, double sample) {
    double lows[TIMING_PERIODS];
    size_t count = 0;
    for (; count < ceiling->periods && count < TIMING_PERIODS; count++)
        lows[count] = ceiling->ring[count].low;
    ceiling->floor = median(lows, count);
    ceiling->period_start = now;
    ceiling->ring[ceiling->periods++ % TIMING_PERIODS] = (struct timing_period){sample, sample};
}

/* Returns whether the sample was so low that all before it were dropped. */
static bool ceiling_add(timing_ceiling *ceiling, double now, double sample) {
    if (ceiling->periods == 0)
        ceiling_restart(ceiling, now, sample, sample);
    if (now - ceiling->period_start >= PERIOD_S)
        ceiling_open_period(ceiling, now, sample);
    double level = ceiling_level(ceiling, now);
    bool steps = sample < ceiling->floor - STEP_S;
    if (steps)
        ceiling->settled_at = now + SETTLE_S;
    if (now < ceiling->settled_at && sample < ceiling->floor) {
        double spread = real_clamp(ceiling->target - ceiling->floor, 0, MAX_SPREAD_S);
        ceiling_restart(ceiling, now, sample, sample + spread);
        return true;
    }
    if (sample < level - FORGET_S) {
        ceiling_restart(ceiling, now, sample, sample);
        return true;
    }
    struct timing_period *period = &ceiling->ring[(ceiling->periods - 1) % TIMING_PERIODS];
    *period = (struct timing_period){real_min(period->low, sample), real_max(period->high, sample)};
    ceiling->target = ceiling_target(ceiling);
    ceiling->level = real_max(level, ceiling->target);
    ceiling->level_time = now;
    return false;
}

/* ---- Hearing ---- */

void timing_start(timing *self, double tick_rate, uint64_t tick) {
    *self =
        (timing){.tick_rate = tick_rate, .snapshot = tick, .known = (double)tick, .stamp = tick};
}

static void timing_doubt(timing *self, double now) {
    self->doubt = TIMING_AWAITS_PONG;
    self->stepped_at = now;
}

bool timing_is_in_doubt(const timing *self) {
    return self->doubt != TIMING_SURE;
}

static void timing_measure_up(timing *self, double now, double sample) {
    if (!ceiling_add(&self->up, now, sample))
        return;
    self->pong_count = 0;
    timing_doubt(self, now);
}

void timing_hear_pong(timing *self, double sent, double now, double tick) {
    double server = tick / self->tick_rate;
    self->known = tick;
    if (self->doubt == TIMING_AWAITS_PONG && sent >= self->stepped_at)
        self->doubt = TIMING_AWAITS_SNAPSHOT;
    timing_measure_up(self, now, server - sent);
    self->pongs[self->pong_count++ % TIMING_PONGS] =
        (timing_pong){.round_trip = now - sent, .offset = server - (sent + now) / 2};
}

static void timing_hear_lead(timing *self, double now, double lead) {
    /* The inputs that it speaks of arrived after the snapshot before, so this is their first. */
    double stamp = (double)self->snapshot + lead + 1;
    stamp = real_clamp(stamp, (double)self->first_stamp, (double)self->stamp);
    if (self->first_stamp > 0 && (double)self->stamp - stamp < TIMING_STAMPS)
        timing_measure_up(self, now,
                          self->shifts[(uint64_t)stamp % TIMING_STAMPS] - lead / self->tick_rate);
}

void timing_hear_snapshot(timing *self, double now, uint64_t tick, const double *lead) {
    if (self->doubt == TIMING_AWAITS_SNAPSHOT)
        self->doubt = TIMING_SURE;
    else if (self->doubt == TIMING_SURE && lead)
        timing_hear_lead(self, now, *lead);
    ceiling_add(&self->down, now, now - (double)self->snapshot / self->tick_rate);
    self->snapshot = tick;
    self->known = (double)tick;
}

/* ---- Stamping ---- */

double timing_input_tick(const timing *self, double now) {
    double next = (double)self->snapshot + 1;
    if (self->up.periods == 0)
        return next;
    return real_max((now + ceiling_level(&self->up, now) + MARGIN_S) * self->tick_rate + 1, next);
}

bool timing_has_overshot(const timing *self, double now) {
    return (double)self->stamp > timing_input_tick(self, now) + OVERSHOOT_S * self->tick_rate;
}

static bool timing_is_blind(const timing *self, double tick) {
    double ahead = tick - self->known;
    return ahead > MAX_BLIND_TICKS ||
           (ahead > BLIND_S * self->tick_rate &&
            ahead > (BLIND_S + timing_round_trip(self)) * self->tick_rate);
}

double timing_input_wait(const timing *self, double now) {
    double tick = timing_input_tick(self, now);
    if (self->up.periods == 0 || timing_is_blind(self, tick))
        return INFINITY;
    if (timing_has_overshot(self, now))
        return 0;
    return real_max((double)self->stamp + 1 - tick, 0) / self->tick_rate;
}

uint64_t timing_stamp(timing *self, double now) {
    double tick = timing_input_tick(self, now);
    uint64_t stamp = (uint64_t)real_floor_int(tick);
    bool rewinds = timing_has_overshot(self, now);
    if (rewinds)
        timing_doubt(self, now);
    if (rewinds || self->first_stamp == 0)
        self->first_stamp = stamp;
    /* Ticks that are skipped keep the shift of the input that the server repeats in them. */
    double held = self->shifts[self->stamp % TIMING_STAMPS];
    for (uint64_t back = 1; back < TIMING_STAMPS && self->stamp + back < stamp; back++)
        self->shifts[(stamp - back) % TIMING_STAMPS] = held;
    self->shifts[stamp % TIMING_STAMPS] = tick / self->tick_rate - now;
    self->stamp = stamp;
    return stamp;
}

/* ---- Reading the clocks ---- */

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
    double trips[TIMING_PONGS];
    size_t count = 0;
    for (; count < self->pong_count && count < TIMING_PONGS; count++)
        trips[count] = self->pongs[count].round_trip;
    return median(trips, count);
}
