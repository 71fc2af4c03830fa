/* When a realtime room's ticks are due. Deadlines are counted from a fixed moment and never from
 * the last tick, so lateness does not add up. It reads no clock itself. */
#ifndef SERVER_ROOM_REALTIME_TICK_CLOCK_H
#define SERVER_ROOM_REALTIME_TICK_CLOCK_H

#include <stdint.h>

enum { TICK_CLOCK_MAX_DEBT_MS = 250 };

typedef struct tick_clock {
    uint32_t rate;
    uint64_t offset_ns; /* of its ticks within their period */
    uint64_t next;      /* which tick since the moment 0 of uv_hrtime is due next */
} tick_clock;

/* However many clocks there are with `serial` 0, 1, 2 and so on, their ticks are spread evenly. */
tick_clock tick_clock_of(uint32_t rate, uint32_t serial);

/* Makes the next tick the first that falls after `now_ns`. */
void tick_clock_start(tick_clock *clock, uint64_t now_ns);

uint64_t tick_clock_due_ns(const tick_clock *clock);

static inline void tick_clock_advance(tick_clock *clock) {
    clock->next++;
}

/* Once it is more than TICK_CLOCK_MAX_DEBT_MS behind, gives up all but one of the ticks that are
 * due, since racing through them would be worse than the pause was. Returns how many. */
uint64_t tick_clock_forgive(tick_clock *clock, uint64_t now_ns);

/* How many periods after the last tick a moment is: below 1, and negative if it was before. */
double tick_clock_phase(const tick_clock *clock, uint64_t moment_ns);

#endif
