#include "server/room/step_meter.h"

#include "server/report/log.h"

enum {
    STEP_METER_BUSY_MS = 1000, /* for which a room counts as busy after a step */
    STEP_METER_TRUSTED_STEPS = 64
};

#define MILLISECOND_NS UINT64_C(1000000)

/* A machine that stalls is no fault of the room's, so it is processor time that counts. That takes
 * a system call to read, which a room is spared while its steps are quick. */
static uint64_t step_meter_cpu_ns(const step_meter *self) {
    return self->quick_steps < STEP_METER_TRUSTED_STEPS ? loop_cpu_ns() : 0;
}

void step_meter_begin(step_meter *self) {
    self->began_cpu_ns = step_meter_cpu_ns(self);
    self->began_ns = uv_hrtime();
}

static bool step_meter_has_company(step_meter *self) {
    loop *owner = self->loop;
    if (owner->last_stepped && owner->last_stepped != self)
        self->shared_until_ms = owner->last_stepped_ms + STEP_METER_BUSY_MS;
    owner->last_stepped = self;
    owner->last_stepped_ms = loop_now_ms(owner);
    return loop_now_ms(owner) < self->shared_until_ms;
}

void step_meter_end(step_meter *self, uint32_t tick_rate, bool realtime) {
    uint64_t now_ns = uv_hrtime(), period_ns = 1000 * MILLISECOND_NS / tick_rate;
    uint64_t cost_ns = step_meter_cpu_ns(self) - self->began_cpu_ns;
    bool matters = step_meter_has_company(self) || realtime;
    self->quick_steps = now_ns - self->began_ns < period_ns / 2 ? self->quick_steps + 1 : 0;
    if (!matters || self->hopeless)
        return;
    step_verdict verdict = step_budget_charge(&self->budget, cost_ns, period_ns, now_ns);
    double cost_ms = (double)cost_ns / MILLISECOND_NS, period_ms = 1000.0 / tick_rate;
    if (verdict == STEP_FALLS_BEHIND)
        log_warning("room %s: cannot keep up, and gives way to the others: a step takes %.0f ms, "
                    "and a tick has %.1f",
                    self->name, cost_ms, period_ms);
    /* Where no room keeps a pace, giving way is enough. */
    if (verdict != STEP_HOPELESS || self->permanent ||
        loop_now_ms(self->loop) >= self->loop->ticked_ms + STEP_METER_BUSY_MS)
        return;
    self->hopeless = true;
    metrics_add(&self->loop->metrics, METRIC_OVERRUN_ROOMS, 1);
    log_error("room %s: closed, as it cannot keep up: a step takes %.0f ms, and a tick has %.1f",
              self->name, cost_ms, period_ms);
}

uint64_t step_meter_wait_ms(const step_meter *self) {
    if (self->hopeless)
        return LOOP_CHORE_MS;
    uint64_t ready_ns = step_meter_ready_ns(self), now_ns = ready_ns ? uv_hrtime() : 0;
    return ready_ns > now_ns ? (ready_ns - now_ns) / MILLISECOND_NS + 1 : 0;
}
