/* A server in this process, where its allocations can be counted. tests/e2e has the rest. */
#include "server/server.h"
#include "proto/pack/pack.h"
#include "server/report/log.h"
#include "server/room/realtime/realtime.h"
#include "tests/support/allocation.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

#include <stdlib.h>
#include <unistd.h>

static server *start(void) {
    static const settings chosen = {.listen = "127.0.0.1:0",
                                    .threads = 1,
                                    .max_rooms = 1,
                                    .max_connections = 8,
                                    .max_rate = 1000,
                                    .max_load = 1,
                                    .join_seconds = 60};
    room_plan plan = {.name = ROOM_MAIN,
                      .clock = &realtime_clock,
                      .seats = 3,
                      .terms = {.min_drivers = 1, .bots = 1},
                      .permanent = true};
    camber_error error;
    camber_scene *scene =
        fixture_scene("{'Car': {'tags': ['player'], 'components': {'CarDrive': {}}}}");
    log_configure(LOG_WARNING, LOG_BRIEF);
    server *running = server_open(&chosen, &error);
    ck_assert_msg(running, "%s", error.message);
    ck_assert(server_host(running, &plan, room_plan_world(&plan, scene, NULL), NULL));
    camber_scene_release(scene);
    return running;
}

static void run(void *running) {
    server_run(running, NULL);
}

static void send_all(int link, const camber_buffer *bytes) {
    ck_assert_int_eq(write(link, bytes->data, bytes->size), (ssize_t)bytes->size);
}

static int join(const server *running, const char *stream) {
    struct sockaddr_in address;
    camber_buffer message = {0};
    int port = (int)strtol(strchr(server_address(running), ':') + 1, NULL, 10);
    int link = socket(AF_INET, SOCK_STREAM, 0);
    uv_ip4_addr("127.0.0.1", port, &address);
    ck_assert_int_eq(connect(link, (struct sockaddr *)&address, sizeof address), 0);
    pack_write(fixture_value("{'type': 'join', 'rate': 60, 'stream': '%s'}", stream), &message);
    send_all(link, &message);
    camber_buffer_free(&message);
    return link;
}

static void drive(const int links[2], const camber_buffer *inputs, int ticks) {
    static uint8_t ignored[1 << 16];
    for (int i = 0; i < 2 * ticks; i++) {
        send_all(links[i % 2], inputs);
        ck_assert_int_gt(read(links[i % 2], ignored, sizeof ignored), 0);
    }
}

TEST(inputs_ticks_and_snapshots_allocate_nothing) {
    server *running = start();
    uv_thread_t front;
    ck_assert_int_eq(uv_thread_create(&front, run, running), 0);
    int links[] = {join(running, "plain"), join(running, "delta")};
    camber_buffer inputs = {0};
    pack_write(fixture_value("[1, 0, 127, 0, 5]"), &inputs);
    pack_write(fixture_value("{'type': 'input', 'throttle': 1}"), &inputs);

    /* Buffers grow to what they need, which on a busy machine may take a few rounds. */
    size_t allocations = 1;
    for (int round = 0; round < 10 && allocations; round++) {
        size_t before = allocation_count();
        drive(links, &inputs, 20);
        allocations = allocation_count() - before;
    }
    ck_assert_uint_eq(allocations, 0);

    close(links[0]);
    close(links[1]);
    camber_buffer_free(&inputs);
    ck_assert_int_eq(raise(SIGTERM), 0);
    ck_assert_int_eq(uv_thread_join(&front), 0);
}
