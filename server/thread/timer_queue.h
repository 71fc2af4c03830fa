/* What a loop must do at set times, to the nanosecond of uv_hrtime. libuv's own timers count whole
 * milliseconds, and can be two of them late. All of it belongs to the loop's thread. */
#ifndef SERVER_THREAD_TIMER_QUEUE_H
#define SERVER_THREAD_TIMER_QUEUE_H

#include "server/thread/list.h"

#include <uv.h>

/* Lies inside whatever it works on, and needs list_init. list_remove cancels it. */
typedef struct agenda_entry {
    list link;
    uint64_t due_ns;
    void (*run)(struct agenda_entry *entry);
} agenda_entry;

typedef struct agenda {
    list entries; /* soonest first */
    int timer;    /* a timerfd, which ends the loop's poll */
    uint64_t timer_ns;
    uv_poll_t watch;
} agenda;

/* Returns 0, or a libuv error. After agenda_close, the loop must turn once more. */
int agenda_open(agenda *self, uv_loop_t *loop);
void agenda_close(agenda *self);

/* Moves the entry, if it is there already. */
void agenda_add(agenda *self, agenda_entry *entry, uint64_t due_ns);

/* Runs what is due now. What that adds waits for the next call, even if it is due already. */
void agenda_run(agenda *self);

/* The two ways to wait for the next entry: by having the loop's next poll end then, or here. */
void agenda_end_poll(agenda *self);
void agenda_sleep(agenda *self, uint64_t at_most_ns);

#endif
