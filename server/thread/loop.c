#include "server/thread/loop.h"

#include "core/data/error.h"
#include "core/math/real.h"

#include <time.h>

enum {
    LOOP_CROWD_DRIVERS = 32,
    LOOP_NAP_NS = 2000000, /* for which a crowded loop may leave its sockets unread */
    LOOP_KEPT_SCRATCH_BYTES = 256 << 10,
    LOOP_LATE_NS = 8000000, /* a mean lateness that players would feel */
    LOOP_LATE_SECONDS = 3,
    LOOP_CLIENTS_TO_A_CORE = 500, /* a low guess, by which the spare time is shared out */
    LOOP_FEWEST_PLACES = 8,
    LOOP_LATE_LOAD_PERCENT = 20 /* below this, turning clients away would not cure lateness */
};

#define SECOND_NS UINT64_C(1000000000)

static void loop_run_first(list *queue) {
    task *first = OWNER_OF(queue->next, task, link);
    task_cancel(first);
    first->run(first);
}

static void loop_run_all(list *queue) {
    while (!list_empty(queue))
        loop_run_first(queue);
}

static void loop_on_mail(uv_async_t *bell) {
    loop *self = OWNER_OF(bell, loop, mail_bell);
    list mail;
    uv_mutex_lock(&self->mail_lock);
    list_move_all(&mail, &self->mail);
    uv_mutex_unlock(&self->mail_lock);
    loop_run_all(&mail);
}

/* The bell rings under the lock, since the last task posted lets the loop close it. */
void loop_post(loop *self, task *work) {
    uv_mutex_lock(&self->mail_lock);
    list_append(&self->mail, &work->link);
    uv_async_send(&self->mail_bell);
    uv_mutex_unlock(&self->mail_lock);
}

void loop_soon(loop *self, task *work) {
    list_append(&self->soon, &work->link);
}

static int64_t loop_metric(const loop *self, metric which) {
    return metrics_read(&self->metrics.values[which]);
}

/* In a crowd, waking for each input would cost more than handling it, so the loop sleeps until its
 * next tick. But lockstep clients wait for each reply. */
static bool loop_naps(const loop *self) {
    return loop_metric(self, METRIC_DRIVERS) >= LOOP_CROWD_DRIVERS && list_empty(&self->later) &&
           !loop_metric(self, METRIC_LOCKSTEP_ROOMS);
}

static void loop_on_next_turn(uv_idle_t *hook);

/* A nap is followed by a poll, and then by just the ticks that were due before that poll. So no
 * input that came in time for its tick has been slept through. */
static void loop_before_poll(uv_prepare_t *hook) {
    loop *self = OWNER_OF(hook, loop, before_poll);
    loop_run_all(&self->soon);
    uv_update_time(&self->uv);
    self->slice_end_ns = 0;
    if (self->before_ticks)
        self->before_ticks->run(self->before_ticks);
    timer_queue_run(&self->timer_queue, self->woke_ns ? self->woke_ns : uv_hrtime());
    loop_run_all(&self->soon);
    self->slice_end_ns = self->woke_ns = 0;
    if (!loop_naps(self)) {
        timer_queue_end_poll(&self->timer_queue);
        return;
    }
    timer_queue_sleep(&self->timer_queue, LOOP_NAP_NS);
    self->woke_ns = uv_hrtime();
    uv_idle_start(&self->next_turn, loop_on_next_turn); /* so that the poll does not wait */
}

bool loop_has_time(loop *self) {
    uint64_t now_ns = uv_hrtime();
    if (!self->slice_end_ns)
        self->slice_end_ns = now_ns + LOOP_SLICE_NS;
    return now_ns < self->slice_end_ns;
}

static void loop_on_next_turn(uv_idle_t *hook) {
    loop *self = OWNER_OF(hook, loop, next_turn);
    self->slice_end_ns = 0;
    while (!list_empty(&self->later) && loop_has_time(self))
        loop_run_first(&self->later);
    if (list_empty(&self->later))
        uv_idle_stop(hook);
}

void loop_later(loop *self, task *work) {
    list_append(&self->later, &work->link);
    uv_idle_start(&self->next_turn, loop_on_next_turn);
}

uint64_t loop_cpu_ns(void) {
    struct timespec cpu = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &cpu);
    return (uint64_t)cpu.tv_sec * SECOND_NS + (uint64_t)cpu.tv_nsec;
}

static struct loop_sample loop_sample(const loop *self) {
    return (struct loop_sample){uv_hrtime(), loop_cpu_ns(),
                                loop_metric(self, METRIC_REALTIME_TICKS),
                                metrics_read(&self->metrics.timings[TIMING_LATENESS].sum_ns)};
}

static double loop_load_between(struct loop_sample then, struct loop_sample now) {
    return (double)(now.cpu_ns - then.cpu_ns) / (double)(now.wall_ns - then.wall_ns + 1);
}

/* Processor time gives the early warning, except that lockstep rooms use whatever is spare. Ticks
 * that stay late also catch a machine that is short of cores. */
static void loop_judge_load(loop *self, struct loop_sample now) {
    struct loop_sample then = self->at_judgement;
    if (now.wall_ns - then.wall_ns < SECOND_NS)
        return;
    double load = loop_load_between(then, now);
    bool ticking = now.ticks > then.ticks;
    bool late = now.lateness_ns - then.lateness_ns > (now.ticks - then.ticks) * LOOP_LATE_NS;
    bool busy = ticking && load > self->max_load && !loop_metric(self, METRIC_LOCKSTEP_ROOMS);
    self->load_percent = (uint32_t)(load * 100 + 0.5);
    self->late_seconds =
        late && self->load_percent >= LOOP_LATE_LOAD_PERCENT ? self->late_seconds + 1 : 0;
    self->overloaded = busy || self->late_seconds >= LOOP_LATE_SECONDS;
    self->at_judgement = now;
}

/* An overloaded loop keeps nobody waiting, since it only turns them away. */
static void loop_run_newcomers(loop *self) {
    while (!list_empty(&self->newcomers) && (self->overloaded || self->places > 0)) {
        self->places -= !self->overloaded;
        loop_run_first(&self->newcomers);
    }
}

void loop_let_in(loop *self, task *newcomer) {
    list_append(&self->newcomers, &newcomer->link);
    loop_run_newcomers(self);
}

static void loop_offer_places(loop *self, double load) {
    double spare = self->max_load - (loop_metric(self, METRIC_LOCKSTEP_ROOMS) ? 0 : load);
    self->places = (uint32_t)real_max(spare * LOOP_CLIENTS_TO_A_CORE, LOOP_FEWEST_PLACES);
    loop_run_newcomers(self);
}

static void loop_free_scratch(loop *self) {
    camber_buffer_free(&self->request);
    camber_buffer_free(&self->reply);
    pack_reader_free(&self->unpacker);
}

static void loop_do_chores(uv_timer_t *timer) {
    loop *self = OWNER_OF(timer, loop, chore_timer);
    list due;
    list_move_all(&due, &self->chores);
    while (!list_empty(&due)) {
        task *chore = OWNER_OF(due.next, task, link);
        loop_add_chore(self, chore);
        chore->run(chore);
    }
    if (self->request.capacity + self->reply.capacity > LOOP_KEPT_SCRATCH_BYTES)
        loop_free_scratch(self);
    struct loop_sample now = loop_sample(self);
    loop_judge_load(self, now);
    loop_offer_places(self, loop_load_between(self->at_chores, now));
    self->at_chores = now;
    self->turned_ms = loop_now_ms(self);
}

void loop_add_chore(loop *self, task *chore) {
    list_append(&self->chores, &chore->link);
}

static void loop_on_quit(task *quit) {
    loop *self = OWNER_OF(quit, loop, quit);
    uv_close((uv_handle_t *)&self->mail_bell, NULL);
    uv_close((uv_handle_t *)&self->before_poll, NULL);
    timer_queue_close(&self->timer_queue);
    uv_close((uv_handle_t *)&self->next_turn, NULL);
    uv_close((uv_handle_t *)&self->chore_timer, NULL);
}

void loop_quit(loop *self) {
    loop_post(self, &self->quit);
}

static int loop_open_mail(loop *self) {
    int failure = uv_mutex_init(&self->mail_lock);
    if (!failure && (failure = uv_async_init(&self->uv, &self->mail_bell, loop_on_mail)))
        uv_mutex_destroy(&self->mail_lock);
    return failure;
}

static int loop_open_uv(loop *self) {
    int failure = uv_loop_init(&self->uv);
    if (failure)
        return failure;
    if (!(failure = timer_queue_open(&self->timer_queue, &self->uv))) {
        if (!(failure = loop_open_mail(self)))
            return 0;
        timer_queue_close(&self->timer_queue);
        uv_run(&self->uv, UV_RUN_NOWAIT);
    }
    uv_loop_close(&self->uv);
    return failure;
}

bool loop_open(loop *self, double max_load, camber_error *error) {
    int failure = loop_open_uv(self);
    if (failure)
        return error_set(error, CAMBER_ENVIRONMENT, "no event loop: %s", uv_strerror(failure));
    list_init(&self->mail);
    list_init(&self->soon);
    list_init(&self->later);
    list_init(&self->chores);
    list_init(&self->newcomers);
    task_init(&self->quit, loop_on_quit);
    uv_prepare_init(&self->uv, &self->before_poll);
    uv_prepare_start(&self->before_poll, loop_before_poll);
    uv_idle_init(&self->uv, &self->next_turn);
    uv_timer_init(&self->uv, &self->chore_timer);
    uv_timer_start(&self->chore_timer, loop_do_chores, LOOP_CHORE_MS, LOOP_CHORE_MS);
    self->max_load = max_load;
    self->turned_ms = loop_now_ms(self);
    return true;
}

void loop_run(loop *self) {
    self->at_judgement = self->at_chores = loop_sample(self);
    loop_offer_places(self, 0);
    uv_run(&self->uv, UV_RUN_DEFAULT);
    uv_loop_close(&self->uv);
    uv_mutex_destroy(&self->mail_lock);
    loop_free_scratch(self);
}
