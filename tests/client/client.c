/* The public calls, over a real socket to a real server. */
#include "tools/client/camber_client.h"

#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/client/host.h"
#include "tests/support/allocation.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

static void drive_once(camber_client *player) {
    camber_error error;
    camber_client_wait(player, 1);
    ck_assert_msg(camber_client_poll(player, &error), "%s", error.message);
    camber_client_drive(player, camber_input_of(1, 0, 0));
}

static void drive_to_speed(camber_client *player, double speed) {
    while (!camber_client_about(player).joined || camber_client_latest(player)->car->speed < speed)
        drive_once(player);
}

TEST(a_lost_connection_is_resumed_in_the_same_car_on_each_stream) {
    static const char *const streams[] = {"plain", "delta", "mirror"};
    host running = host_start();
    for (size_t i = 0; i < 3; i++) {
        camber_client_options options = {.address = running.address,
                                         .stream = streams[i],
                                         .create = fixture_value("{'seats': 1}")};
        camber_client *player = camber_client_connect(&options, NULL);
        drive_to_speed(player, 1);
        double reached = camber_client_latest(player)->car->z;

        break_connection(player);
        camber_error error = wait_for_the_end(player);
        ck_assert_int_eq(error.status, CAMBER_ENVIRONMENT);
        ck_assert(!camber_client_about(player).joined);
        ck_assert(!camber_client_ask(player, "ready", NULL, NULL, &error));

        ck_assert(camber_client_resume(player, &error));
        drive_to_speed(player, 0);
        ck_assert_double_ge(camber_client_latest(player)->car->z, reached);
        drive_to_speed(player, 2.5);
        ck_assert_uint_eq(camber_client_about(player).desyncs, 0);
        camber_client_close(player);
    }
    host_stop(&running);
}

TEST(with_resume_seconds_a_lost_connection_mends_itself) {
    host running = host_start();
    camber_client_options options = {
        .address = running.address, .create = fixture_value("{}"), .resume_seconds = 60};
    camber_client *player = camber_client_connect(&options, NULL);
    drive_to_speed(player, 1);
    break_connection(player);
    while (camber_client_about(player).joined)
        drive_once(player);
    drive_to_speed(player, 5);
    camber_client_close(player);
    host_stop(&running);
}

static void idle_until(camber_client *player, double tick) {
    while (camber_client_about(player).tick < tick) {
        camber_client_wait(player, 1);
        ck_assert(camber_client_poll(player, NULL));
        camber_client_drive(player, (camber_input){0});
    }
}

/* It is counted in the room's ticks, of which the inputs that were made blind would fill 120. */
TEST(inputs_act_at_once_after_the_server_was_stopped) {
    host running = host_start();
    camber_client_options options = {.address = running.address,
                                     .stream = "mirror",
                                     .create = fixture_value("{'scene': 'skidpad'}")};
    camber_client *player = camber_client_connect(&options, NULL);
    idle_until(player, 60);
    ck_assert_int_eq(kill(running.process, SIGSTOP), 0);
    idle_until(player, 180);
    double stopped_at = camber_client_latest(player)->tick;
    ck_assert_int_eq(kill(running.process, SIGCONT), 0);
    drive_to_speed(player, 0.01);
    ck_assert_double_lt(camber_client_latest(player)->tick - stopped_at, 60);
    camber_client_close(player);
    host_stop(&running);
}

static void keep_type(void *context, camber_value message) {
    snprintf(context, CAMBER_MAX_ID_BYTES, "%s", camber_text(camber_get(message, "type")));
}

TEST(another_client_takes_the_seat_over_with_the_key_and_requests_are_answered) {
    host running = host_start();
    camber_client *first = camber_client_connect(
        &(camber_client_options){.address = running.address, .create = fixture_value("{}")}, NULL);
    drive_to_speed(first, 0);

    char type[CAMBER_MAX_ID_BYTES] = "";
    camber_client_options options = {.address = running.address,
                                     .resume = welcomed(first, "resume"),
                                     .on_message = keep_type,
                                     .context = type};
    camber_client *second = camber_client_connect(&options, NULL);
    drive_to_speed(second, 0);
    ck_assert_str_eq(welcomed(second, "room"), welcomed(first, "room"));
    camber_error error = wait_for_the_end(first);
    assert_contains(error.message, "replaced");

    ck_assert(camber_client_resume(first, NULL));
    error = wait_for_the_end(first);
    ck_assert_int_eq(error.status, CAMBER_INVALID);
    assert_contains(error.message, "bad_resume");

    ck_assert(camber_client_ask(second, "follow", "car", "Nobody", NULL));
    while (strcmp(type, "error") != 0)
        drive_once(second);
    ck_assert(camber_client_send(second, fixture_value("{'type': 'ping', 'id': 7}"), NULL));
    while (strcmp(type, "pong") != 0)
        drive_once(second);
    ck_assert(!camber_client_send(second, fixture_value("[1]"), &error));
    camber_client_close(first);
    camber_client_close(second);
    host_stop(&running);
}

TEST(running_out_of_memory_at_any_point_of_joining_is_an_error) {
    static const char *const streams[] = {"delta", "mirror"};
    host running = host_start();
    camber_client_options options = {
        .address = running.address,
        .create = fixture_value("{'scene': 'skidpad', 'clock': 'lockstep'}")};
    camber_client *maker = camber_client_connect(&options, NULL);
    while (!camber_client_about(maker).joined && camber_client_poll(maker, NULL))
        camber_client_wait(maker, 1);
    options = (camber_client_options){
        .address = running.address, .room = welcomed(maker, "room"), .role = "spectator"};
    for (size_t i = 0; i < 2; i++) {
        options.stream = streams[i];
        for (size_t successes = 0, failed = 1; failed; successes++) {
            camber_error error;
            allocation_fail_after(successes);
            camber_client *player = camber_client_connect(&options, &error);
            bool lives = player;
            while (lives && !camber_client_about(player).joined) {
                camber_client_wait(player, 1);
                lives = camber_client_poll(player, &error);
            }
            failed = allocation_stop_failing();
            ck_assert_msg(lives || (failed && error.status == CAMBER_NO_MEMORY), "%s",
                          error.message);
            camber_client_close(player);
        }
    }
    camber_client_close(maker);
    host_stop(&running);
}

/* One prop of an entity's MeshPrimitive, or its `data` if that is NULL, as text. */
static const char *seen_of(const camber_client *player, const char *id, const char *source,
                           const char *prop) {
    camber_buffer out = {0};
    camber_client_entity(player, id, source, &out);
    camber_value entity = camber_value_in(&out);
    camber_value shape = camber_get(camber_get(entity, "components"), "MeshPrimitive");
    camber_value found = prop ? camber_get(shape, prop) : camber_get(entity, "data");
    const char *text = found.at ? fixture_text(found) : "none";
    camber_buffer_free(&out);
    return text;
}

TEST(an_entity_has_its_own_props_for_those_present_and_those_who_come_later) {
    static const char *const streams[] = {"plain", "delta", "mirror"};
    static const char *const commands[] = {
        "'set', 'entityId': 'Car', 'component': 'MeshPrimitive', 'props': {'color': 'red'}",
        "'set', 'entityId': 'Car#2', 'component': 'MeshPrimitive', 'props': {'alpha': 0.5}",
        "'entity.remove', 'entityId': 'Post'",
        "'entity.add', 'entityId': 'Flag', 'components': {'MeshPrimitive': {}}, 'data': [7]",
        "'set', 'entityId': 'Flag', 'component': 'MeshPrimitive', 'props': {'alpha': 1}",
        "'entity.move', 'entityId': 'Flag', 'x': 9"};
    host running = host_start();
    for (size_t i = 0; i < 3; i++) {
        camber_client_options options = {
            .address = running.address,
            .room = streams[i],
            .stream = streams[i],
            .create = fixture_value("{'clock': 'lockstep', 'seats': 2, 'bots': 1, 'scene': "
                                    "{'Post': {}, 'Car': {'tags': "
                                    "['player'], 'components': {'CarDrive': {}, 'MeshPrimitive': "
                                    "{'color': 'grey'}}}}}")};
        camber_client *both[2] = {camber_client_connect(&options, NULL)};
        drive_to_speed(both[0], 0);
        for (size_t n = 0; n < sizeof commands / sizeof commands[0]; n++)
            ck_assert(camber_client_send(
                both[0], fixture_value("{'type': 'command', 'command': %s}", commands[n]), NULL));
        drive_to_speed(both[0], 2);
        options.create = (camber_value){0};
        options.role = "spectator";
        both[1] = camber_client_connect(&options, NULL);
        while (!camber_client_about(both[1]).joined)
            drive_once(both[1]);
        for (int n = 1; n >= 0; n--) {
            ck_assert_str_eq(seen_of(both[n], "Car", "Car", "color"), "'red'");
            ck_assert_str_eq(seen_of(both[n], "Car", "Car", "alpha"), "none");
            ck_assert_str_eq(seen_of(both[n], "Car#2", "Car", "color"), "'grey'");
            ck_assert_str_eq(seen_of(both[n], "Car#2", "Car", "alpha"), "0.5");
            ck_assert_str_eq(seen_of(both[n], "Flag", NULL, NULL), "[7]");
            ck_assert_str_eq(seen_of(both[n], "Flag", NULL, "alpha"), "1");
            ck_assert_str_eq(seen_of(both[n], "Flag", NULL, "position"), "[9,0,0]");
            ck_assert(!camber_client_entity(both[n], "Post", NULL, &(camber_buffer){0}));
            camber_client_close(both[n]);
        }
    }
    host_stop(&running);
}
