#include "server/thread/timer_queue.h"
#include "tests/support/test.h"

static uv_loop_t events;
static agenda plans;
static agenda_entry entries[4];
static char order[16];

static void note(agenda_entry *entry) {
    order[strlen(order)] = (char)('a' + (entry - entries));
}

static void open_plans(void) {
    ck_assert_int_eq(uv_loop_init(&events), 0);
    ck_assert_int_eq(agenda_open(&plans, &events), 0);
    for (size_t i = 0; i < 4; i++) {
        list_init(&entries[i].link);
        entries[i].run = note;
    }
}

static void close_plans(void) {
    agenda_close(&plans);
    uv_run(&events, UV_RUN_DEFAULT);
    ck_assert_int_eq(uv_loop_close(&events), 0);
}

TEST(what_is_due_runs_by_time_and_then_in_the_order_added) {
    open_plans();
    agenda_add(&plans, &entries[0], 1);
    agenda_add(&plans, &entries[3], UINT64_MAX - 1);
    agenda_add(&plans, &entries[1], 30);
    agenda_add(&plans, &entries[2], 20);
    agenda_add(&plans, &entries[0], 30);
    agenda_run(&plans);
    ck_assert_str_eq(order, "cba");
    close_plans();
}

static void come_again_and_cancel_the_next(agenda_entry *entry) {
    note(entry);
    agenda_add(&plans, entry, 1);
    list_remove(&entry[1].link);
}

TEST(an_entry_that_is_always_due_runs_once_a_turn) {
    open_plans();
    entries[0].run = come_again_and_cancel_the_next;
    for (uint64_t i = 0; i < 3; i++)
        agenda_add(&plans, &entries[i], 1 + i);
    agenda_run(&plans);
    agenda_run(&plans);
    ck_assert_str_eq(order, "aca");
    close_plans();
}

TEST(either_way_of_waiting_ends_once_the_next_entry_is_due) {
    open_plans();
    agenda_add(&plans, &entries[0], uv_hrtime() + 2000000);
    agenda_end_poll(&plans);
    uv_run(&events, UV_RUN_ONCE);
    agenda_run(&plans);
    agenda_add(&plans, &entries[1], uv_hrtime() + 2000000);
    agenda_sleep(&plans, UINT64_C(3600000000000));
    agenda_run(&plans);
    ck_assert_str_eq(order, "ab");
    close_plans();
}
