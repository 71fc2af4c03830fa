/* Times a room's steps against its step_budget, and says so in the log when they overrun. */
#ifndef SERVER_ROOM_STEP_METER_H
#define SERVER_ROOM_STEP_METER_H

#include "server/room/step_budget.h"
#include "server/thread/loop.h"

/* Start from {.loop, .name, .permanent}. It belongs to that loop's thread. */
typedef struct step_meter {
    loop *loop;
    const char *name; /* the room's */
    bool permanent;   /* nothing would open the room again, so it only ever gives way */
    bool hopeless;    /* the room is to be closed */

    /* Private. */
    step_budget budget;
    uint32_t quick_steps; /* in a row */
    uint64_t began_ns, began_cpu_ns;
    uint64_t shared_until_ms; /* other rooms of its thread count as busy until then */
} step_meter;

/* Call these around each step. `realtime` is false for a room that has no pace of its own to keep,
 * which may take all of a thread that nobody else wants. */
void step_meter_begin(step_meter *self);
void step_meter_end(step_meter *self, uint32_t tick_rate, bool realtime);

/* When the room may next step, on the clock of uv_hrtime. */
static inline uint64_t step_meter_ready_ns(const step_meter *self) {
    return self->budget.rest_until_ns;
}

/* How long that is from now, rounded up. */
uint64_t step_meter_wait_ms(const step_meter *self);

#endif
