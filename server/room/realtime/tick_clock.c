#include "server/room/realtime/tick_clock.h"

#include "core/math/real.h"

#define SECOND_NS UINT64_C(1000000000)

tick_clock tick_clock_of(uint32_t rate, uint32_t serial) {
    uint64_t fraction =
        (uint32_t)(serial * UINT64_C(0x9e3779b9)); /* multiples of the golden ratio */
    return (tick_clock){.rate = rate, .offset_ns = fraction * (SECOND_NS / rate) >> 32};
}

uint64_t tick_clock_due_ns(const tick_clock *clock) {
    uint64_t seconds = clock->next / clock->rate, ticks = clock->next % clock->rate;
    return seconds * SECOND_NS + ticks * SECOND_NS / clock->rate + clock->offset_ns;
}

void tick_clock_start(tick_clock *clock, uint64_t now_ns) {
    uint64_t since_ns = now_ns > clock->offset_ns ? now_ns - clock->offset_ns : 0;
    clock->next =
        since_ns / SECOND_NS * clock->rate + since_ns % SECOND_NS * clock->rate / SECOND_NS + 1;
}

uint64_t tick_clock_forgive(tick_clock *clock, uint64_t now_ns) {
    uint64_t before = clock->next;
    if (now_ns <= tick_clock_due_ns(clock) + TICK_CLOCK_MAX_DEBT_MS * (SECOND_NS / 1000))
        return 0;
    tick_clock_start(clock, now_ns);
    clock->next--;
    return clock->next - before;
}

double tick_clock_phase(const tick_clock *clock, uint64_t moment_ns) {
    double until_ns = (double)(int64_t)(tick_clock_due_ns(clock) - moment_ns);
    return real_min(1 - until_ns * clock->rate / 1e9, 0.999);
}
