#include "server/thread/timer_queue.h"
#include "tests/support/test.h"

static uv_loop_t events;
static timer_queue plans;
static timer_entry entries[4];
static char order[16];

static void note(timer_entry *entry) {
    order[strlen(order)] = (char)('a' + (entry - entries));
}

static void open_plans(void) {
    ck_assert_int_eq(uv_loop_init(&events), 0);
    ck_assert_int_eq(timer_queue_open(&plans, &events), 0);
    for (size_t i = 0; i < 4; i++) {
        list_init(&entries[i].link);
        entries[i].run = note;
    }
}

static void close_plans(void) {
    timer_queue_close(&plans);
    uv_run(&events, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&events), 0);
}

TEST(what_is_due_runs_by_time_and_then_in_the_order_added) {
    open_plans();
    timer_queue_add(&plans, &entries[0], 1);
    timer_queue_add(&plans, &entries[3], UINT64_MAX - 1);
    timer_queue_add(&plans, &entries[1], 30);
    timer_queue_add(&plans, &entries[2], 20);
    timer_queue_add(&plans, &entries[0], 30);
    timer_queue_run(&plans, uv_hrtime());
    ck_assert_str_eq(order, "cba");
    close_plans();
}

static void come_again_and_cancel_the_next(timer_entry *entry) {
    note(entry);
    timer_queue_add(&plans, entry, 1);
    list_remove(&entry[1].link);
}

TEST(an_entry_that_is_always_due_runs_once_a_turn) {
    open_plans();
    entries[0].run = come_again_and_cancel_the_next;
    for (uint64_t i = 0; i < 3; i++)
        timer_queue_add(&plans, &entries[i], 1 + i);
    timer_queue_run(&plans, uv_hrtime());
    timer_queue_run(&plans, uv_hrtime());
    ck_assert_str_eq(order, "aca");
    close_plans();
}

TEST(either_way_of_waiting_ends_once_the_next_entry_is_due) {
    open_plans();
    timer_queue_add(&plans, &entries[0], uv_hrtime() + 2000000);
    timer_queue_end_poll(&plans);
    uv_run(&events, UV_RUN_ONCE);
    timer_queue_run(&plans, uv_hrtime());
    timer_queue_add(&plans, &entries[1], uv_hrtime() + 2000000);
    timer_queue_sleep(&plans, UINT64_C(3600000000000));
    timer_queue_run(&plans, uv_hrtime());
    ck_assert_str_eq(order, "ab");
    close_plans();
}
