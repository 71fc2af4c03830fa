/* One thread's libuv loop, and the ways to have it run a task.
 *
 * A loop, with every room and connection on it, belongs to its thread. Other threads may call
 * loop_post and read the atomic members, and do nothing else. */
#ifndef SERVER_THREAD_LOOP_H
#define SERVER_THREAD_LOOP_H

#include "proto/pack/pack.h"
#include "server/report/metrics.h"
#include "server/thread/timer_queue.h"

#include <uv.h>

enum {
    LOOP_CHORE_MS = 250,
    LOOP_SLICE_NS = 400000, /* of work that could wait, before ticks and sockets get their turn */
    LOOP_READ_BYTES = 64 << 10
};

/* Lies inside whatever it works on. It is in one queue at most; task_cancel takes it out. */
typedef struct task {
    list link;
    void (*run)(struct task *task);
} task;

static inline void task_init(task *self, void (*run)(task *)) {
    list_init(&self->link);
    self->run = run;
}

static inline void task_cancel(task *self) {
    list_remove(&self->link);
}

typedef struct loop {
    uv_loop_t uv;
    metrics metrics;

    /* For the other threads to judge it by. */
    _Atomic uint64_t turned_ms;  /* when it last did its chores */
    _Atomic uint64_t overdue_ms; /* when one of its rooms last gave up catching up */
    _Atomic uint32_t load_percent;
    _Atomic bool overloaded;
    _Atomic uint32_t seats; /* in its rooms, counted from when they are given to it */

    /* Scratch, which holds nothing from one callback to the next. */
    camber_buffer request, reply;
    size_t reply_map; /* the mark of the map that is open in `reply` */
    pack_reader unpacker;
    uint8_t bytes[LOOP_READ_BYTES];

    struct datagram_port *datagrams; /* or NULL */
    task *before_ticks;              /* reads inputs that have come since the poll; or NULL */

    timer_queue timer_queue;
    uint64_t ticked_ms;       /* when a realtime room last ticked here */
    const void *last_stepped; /* stands for the room of any kind that last stepped */
    uint64_t last_stepped_ms;
    uint32_t seats_timed; /* in all the realtime rooms that it has had, to place their ticks by */

    /* Private. */
    uv_mutex_t mail_lock;
    list mail, soon, later, chores, newcomers;
    uv_async_t mail_bell;
    uv_prepare_t before_poll;
    uv_idle_t next_turn;
    uv_timer_t chore_timer;
    uint64_t slice_end_ns;
    uint64_t woke_ns; /* from a nap before the last poll, or 0 */
    task quit;
    double max_load;
    struct loop_sample {
        uint64_t wall_ns, cpu_ns;
        int64_t ticks, lateness_ns;
    } at_judgement, at_chores;
    uint32_t late_seconds;
    uint32_t places; /* for newcomers, until the next chores */
} loop;

/* `self` must be zeroed. It counts as overloaded once it uses more than `max_load` of a core. */
bool loop_open(loop *self, double max_load, camber_error *error);

/* Runs until loop_quit, and then frees what loop_open made. */
void loop_run(loop *self);

/* From any thread, once all else on the loop has been closed. */
void loop_quit(loop *self);

/* From any thread. Tasks from one thread run in order. A posted task cannot be cancelled. */
void loop_post(loop *self, task *work);

/* Runs the task once the present callback is over, before the loop next waits. */
void loop_soon(loop *self, task *work);

/* Runs the task after ticks and sockets have had a turn. */
void loop_later(loop *self, task *work);

/* Runs the task every LOOP_CHORE_MS until it is cancelled. */
void loop_add_chore(loop *self, task *chore);

/* Runs a task that brings in a realtime client: at once, unless so many have just come that the
 * loop has yet to see what they cost. So a crowd cannot swamp it before it counts as overloaded. */
void loop_let_in(loop *self, task *newcomer);

/* Whether work that could wait may go on in this turn. If not, continue it with loop_later. */
bool loop_has_time(loop *self);

/* The processor time that the calling thread has used. */
uint64_t loop_cpu_ns(void);

/* Milliseconds on a clock that all loops share, as of this turn. */
static inline uint64_t loop_now_ms(const loop *self) {
    return uv_now(&self->uv);
}

static inline uint64_t loop_after_seconds(const loop *self, double seconds) {
    return loop_now_ms(self) + (uint64_t)(seconds * 1000);
}

#endif
