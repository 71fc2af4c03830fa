#include "server/thread/timer_queue.h"

#include <errno.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

#define SECOND_NS UINT64_C(1000000000)
#define NEVER UINT64_MAX

static uint64_t timer_queue_due_ns(const timer_queue *self, list *link) {
    return link == &self->entries ? NEVER : OWNER_OF(link, timer_entry, link)->due_ns;
}

/* A room's next tick is nearly always the last that is due, so the search is from that end. */
void timer_queue_add(timer_queue *self, timer_entry *entry, uint64_t due_ns) {
    list_remove(&entry->link);
    list *later = &self->entries;
    while (later != self->entries.next && timer_queue_due_ns(self, later->previous) > due_ns)
        later = later->previous;
    entry->due_ns = due_ns;
    list_append(later, &entry->link);
}

void timer_queue_run(timer_queue *self, uint64_t until_ns) {
    list due;
    list_init(&due);
    while (timer_queue_due_ns(self, self->entries.next) <= until_ns)
        list_append(&due, self->entries.next);
    while (!list_empty(&due)) {
        timer_entry *first = OWNER_OF(due.next, timer_entry, link);
        list_remove(&first->link);
        first->run(first);
    }
}

static struct timespec timer_queue_timespec(uint64_t ns) {
    return (struct timespec){(time_t)(ns / SECOND_NS), (long)(ns % SECOND_NS)};
}

/* A timer that has run out stays readable until it is set again, so it need never be read. */
static void timer_queue_set_timer(timer_queue *self, uint64_t due_ns) {
    struct itimerspec when = {.it_value = timer_queue_timespec(due_ns == NEVER ? 0 : due_ns)};
    if (due_ns != self->timer_ns)
        timerfd_settime(self->timer, TFD_TIMER_ABSTIME, &when, NULL);
    self->timer_ns = due_ns;
}

void timer_queue_end_poll(timer_queue *self) {
    timer_queue_set_timer(self, timer_queue_due_ns(self, self->entries.next));
}

void timer_queue_sleep(timer_queue *self, uint64_t at_most_ns) {
    uint64_t now_ns = uv_hrtime(), due_ns = timer_queue_due_ns(self, self->entries.next);
    uint64_t latest_ns = now_ns + at_most_ns;
    struct timespec until = timer_queue_timespec(due_ns < latest_ns ? due_ns : latest_ns);
    timer_queue_set_timer(self, NEVER);
    if (due_ns > now_ns)
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
}

static void timer_queue_on_timer(uv_poll_t *watch, int failure, int events) {
    (void)watch, (void)failure, (void)events; /* it has ended the poll, which is all it is for */
}

int timer_queue_open(timer_queue *self, uv_loop_t *loop) {
    *self = (timer_queue){.timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC), .timer_ns = NEVER};
    if (self->timer < 0)
        return uv_translate_sys_error(errno);
    list_init(&self->entries);
    int failure = uv_poll_init(loop, &self->watch, self->timer);
    if (failure)
        close(self->timer);
    else
        uv_poll_start(&self->watch, UV_READABLE, timer_queue_on_timer);
    return failure;
}

void timer_queue_close(timer_queue *self) {
    uv_close((uv_handle_t *)&self->watch, NULL);
    close(self->timer);
}
