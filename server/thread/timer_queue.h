/* What a loop must do at set times, to the nanosecond of uv_hrtime. libuv's own timers count whole
 * milliseconds, and can be two of them late. All of it belongs to the loop's thread. */
#ifndef SERVER_THREAD_TIMER_QUEUE_H
#define SERVER_THREAD_TIMER_QUEUE_H

#include "server/thread/list.h"

#include <uv.h>

/* Lies inside whatever it works on, and needs list_init. list_remove cancels it. */
typedef struct timer_entry {
    list link;
    uint64_t due_ns;
    void (*run)(struct timer_entry *entry);
} timer_entry;

typedef struct timer_queue {
    list entries; /* soonest first */
    int timer;    /* a timerfd, which ends the loop's poll */
    uint64_t timer_ns;
    uv_poll_t watch;
} timer_queue;

/* Returns 0, or a libuv error. After timer_queue_close, the loop must turn once more. */
int timer_queue_open(timer_queue *self, uv_loop_t *loop);
void timer_queue_close(timer_queue *self);

/* Moves the entry, if it is there already. */
void timer_queue_add(timer_queue *self, timer_entry *entry, uint64_t due_ns);

/* Runs what is due by then. What that adds waits for the next call, even if it is due too. */
void timer_queue_run(timer_queue *self, uint64_t until_ns);

/* The two ways to wait for the next entry: by having the loop's next poll end then, or here. */
void timer_queue_end_poll(timer_queue *self);
void timer_queue_sleep(timer_queue *self, uint64_t at_most_ns);

#endif
