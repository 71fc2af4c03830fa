#include "proto/snapshot/event_log.h"

#include "tests/support/allocation.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

static void tell(event_log *log, uint32_t code, int ring_seat, camber_value body) {
    camber_listener listener = event_log_listener(log);
    listener.hear(listener.context, &(camber_event){"", code, ring_seat, .body = body});
}

TEST(events_come_back_in_order_and_can_be_dropped) {
    event_log log = {0};
    tell(&log, 7, -1, fixture_value("{'type': 'first', 'tick': 1}"));
    tell(&log, 9, 3, fixture_value("{'type': 'second', 'tick': 2}"));
    camber_event event;
    size_t at = 0;
    ck_assert(event_log_next(&log, &at, &event));
    ck_assert_str_eq(event.type, "first");
    ck_assert(event.code == 7 && event_log_concerns(&event, 2));

    event_log_drop(&log, at);
    at = 0;
    ck_assert(event_log_next(&log, &at, &event));
    ck_assert_str_eq(fixture_text(event.body), "{'type':'second','tick':2}");
    ck_assert(event.code == 9 && event.ring_seat == 3);
    ck_assert(event_log_concerns(&event, 3) && event_log_concerns(&event, CAMBER_EVERY_SEAT));
    ck_assert(!event_log_concerns(&event, 2));
    ck_assert(!event_log_next(&log, &at, &event));
    event_log_free(&log);
}

TEST(a_cleared_log_fills_again_without_allocating) {
    event_log log = {0};
    camber_value body = fixture_value("{'type': 'race.lap', 'tick': 1}");
    size_t before = 0;
    for (int round = 0; round < 2; round++) {
        before = allocation_count();
        event_log_clear(&log);
        for (int i = 0; i < 100; i++)
            tell(&log, 0, -1, body);
    }
    ck_assert_uint_eq(allocation_count(), before);
    event_log_free(&log);
}

TEST(running_out_of_memory_keeps_the_earlier_events_whole) {
    event_log log = {0};
    tell(&log, 0, -1, fixture_value("{'type': 'kept'}"));
    camber_value large = fixture_value("{'type': 'lost', 'data': '%2000s'}", "");
    allocation_fail_after(0);
    tell(&log, 0, -1, large);
    ck_assert(allocation_stop_failing() && log.bytes.failed);
    camber_event event;
    size_t at = 0;
    ck_assert(event_log_next(&log, &at, &event) && !event_log_next(&log, &at, &event));
    ck_assert_str_eq(event.type, "kept");
    event_log_free(&log);
}
