#include "server/room/step_budget.h"

#define MILLISECOND_NS UINT64_C(1000000)

step_verdict step_budget_charge(step_budget *self, uint64_t cost_ns, uint64_t period_ns,
                                uint64_t now_ns) {
    uint64_t owed_ns = self->overrun_ns + cost_ns;
    self->overrun_ns = owed_ns > period_ns ? owed_ns - period_ns : 0;
    if (self->overrun_ns <= STEP_BUDGET_FREE_MS * MILLISECOND_NS) {
        self->giving_way_ns = 0;
        return STEP_KEEPS_UP;
    }
    if (cost_ns <= period_ns) /* it is making the time up */
        return STEP_GIVES_WAY;
    bool first = !self->giving_way_ns;
    self->giving_way_ns = first ? now_ns : self->giving_way_ns;
    self->rest_until_ns = now_ns + STEP_BUDGET_REST_FACTOR * cost_ns;
    if (self->overrun_ns > STEP_BUDGET_MOST_MS * MILLISECOND_NS ||
        now_ns - self->giving_way_ns > STEP_BUDGET_SECONDS * 1000 * MILLISECOND_NS)
        return STEP_HOPELESS;
    return first ? STEP_FALLS_BEHIND : STEP_GIVES_WAY;
}
