#include "server/net/connection.h"
#include "tests/support/test.h"

#include <poll.h>
#include <unistd.h>

static const char input[] = "\x95\x01\x79\x7f\x01\xe0";
static const settings options = {.max_connections = 1, .join_seconds = 60};
static connection_pool pool = {.settings = &options};
static loop owner;
static connection *driver;
static int peer;
static size_t received, received_by_tick;

static bool receive(connection *from) {
    size_t size;
    connection_unread(from, &size);
    connection_take(from, size);
    received += size;
    return true;
}

static int accept_peer(void) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct sockaddr *named = (struct sockaddr *)&address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert(!bind(listener, named, sizeof address) && !listen(listener, 1) &&
              !getsockname(listener, named, &(socklen_t){sizeof address}));
    peer = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert_int_eq(connect(peer, named, sizeof address), 0);
    int accepted = accept(listener, NULL, NULL);
    close(listener);
    return accepted;
}

static void join_a_crowd(void) {
    static const connection_protocol protocol = {.receive = receive};
    ck_assert(loop_open(&owner, 1, NULL));
    metrics_add(&owner.metrics, METRIC_DRIVERS, 1000);
    driver = connection_open(&pool, &owner, accept_peer(), &protocol);
}

static void send_an_input_and_await_it(void) {
    ck_assert_int_gt(write(peer, LITERAL(input)), 0);
    ck_assert_int_eq(poll(&(struct pollfd){driver->socket, POLLIN, 0}, 1, 2000), 1);
}

static void leave(void) {
    close(peer);
    while (pool.count)
        uv_run(&owner.uv, UV_RUN_NOWAIT);
    loop_quit(&owner);
    loop_run(&owner);
}

static void tick(timer_entry *entry) {
    (void)entry;
    received_by_tick = received;
}

TEST(a_crowded_loop_reads_what_came_before_a_tick_first) {
    timer_entry next = {.run = tick};
    list_init(&next.link);
    join_a_crowd();
    uv_run(&owner.uv, UV_RUN_NOWAIT);
    send_an_input_and_await_it();
    timer_queue_add(&owner.timer_queue, &next, uv_hrtime());
    while (!list_empty(&next.link))
        uv_run(&owner.uv, UV_RUN_NOWAIT);
    ck_assert_uint_eq(received_by_tick, strlen(input));
    leave();
}

TEST(an_input_can_be_fetched_between_polls) {
    join_a_crowd();
    send_an_input_and_await_it();
    connection_fetch(driver);
    ck_assert_uint_eq(received, strlen(input));
    leave();
}
