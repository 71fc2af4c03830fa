/* Requests by number, and rooms that change under a client, against a real server. */
#include <sys/socket.h>

#include "tests/client/host.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

#define CAR "{'tags': ['player'], 'components': {'CarDrive': {}}}"
#define STRIP                                                                                      \
    "{'Car': " CAR ", 'Strip': {'components': {'Race': {}, 'Track': {'points':"                    \
    " [{'x': 0, 'z': 0, 'width': 30}, {'x': 0, 'z': 900, 'width': 30}]}}}}"

enum { FIRST_OWN_BUTTON = 1 << 2, SECOND_OWN_BUTTON = 1 << 3 };

/* A driver who counts the presses of its own car, and any error that it is sent. */
typedef struct player {
    camber_client *client;
    uint16_t held;
    int fires, boosts, errors;
} player;

static const char *text_of(camber_value map, const char *key) {
    return camber_text(camber_get(map, key));
}

static void player_hear_event(void *context, camber_value event) {
    player *self = context;
    if (strcmp(text_of(event, "type"), "button.pressed") != 0 ||
        strcmp(text_of(event, "entityId"), welcomed(self->client, "car")) != 0)
        return;
    self->fires += strcmp(text_of(event, "button"), "fire") == 0;
    self->boosts += strcmp(text_of(event, "button"), "boost") == 0;
}

static void player_hear_message(void *context, camber_value message) {
    ((player *)context)->errors += strcmp(text_of(message, "type"), "error") == 0;
}

static void poll_once(camber_client *client) {
    camber_error error;
    camber_client_wait(client, 0.01);
    ck_assert_msg(camber_client_poll(client, &error), "%s", error.message);
}

static void player_drive(player *self) {
    poll_once(self->client);
    camber_input input = camber_input_of(1, 0, 0);
    input.buttons = self->held;
    camber_client_drive(self->client, input);
    camber_client_present(self->client);
}

static void player_join(player *self, const host *running, camber_client_options options) {
    options.address = running->address;
    options.stream = "mirror";
    options.resume_seconds = options.timeout_seconds = 60;
    options.on_event = player_hear_event;
    options.on_message = player_hear_message;
    options.context = self;
    *self = (player){.client = camber_client_connect(&options, NULL)};
    while (!camber_client_about(self->client).joined)
        poll_once(self->client);
}

static void player_drive_on(player *self, uint64_t snapshots) {
    uint64_t until = camber_client_about(self->client).snapshots + snapshots;
    while (camber_client_about(self->client).snapshots < until)
        player_drive(self);
}

static void player_resume(player *self) {
    uint64_t before = camber_client_about(self->client).join_bytes;
    break_connection(self->client);
    while (camber_client_about(self->client).join_bytes == before)
        player_drive(self);
}

static void player_tap(player *self, uint16_t button, const int *count) {
    int before = *count;
    camber_client_hold(self->client, button);
    while (*count == before)
        player_drive(self);
}

static camber_value await(camber_client *client, uint32_t request) {
    ck_assert_uint_gt(request, 0);
    camber_value reply;
    while (!(reply = camber_client_reply(client, request)).at)
        poll_once(client);
    return reply;
}

static camber_value ask(camber_client *client, const char *type, const char *keys) {
    camber_value reply =
        await(client, camber_client_request(client, type, fixture_value("%s", keys), NULL));
    ck_assert_msg(!camber_get(reply, "code").at, "%s", fixture_text(reply));
    return reply;
}

static camber_client *backend_of(const host *running) {
    camber_client_options options = {
        .address = running->address, .no_room = true, .timeout_seconds = 60};
    return camber_client_connect(&options, NULL);
}

TEST(a_connection_in_no_room_gets_each_reply_by_its_number_in_any_order) {
    host running = host_start();
    camber_client *backend = backend_of(&running);
    uint32_t set = camber_client_request(
        backend, "queue.set", fixture_value("{'match': 'q', 'create': {'scene': " STRIP "}}"),
        NULL);
    uint32_t wrong = camber_client_request(backend, "roster", fixture_value("{'room': 'x'}"), NULL);
    uint32_t list = camber_client_request(backend, "queues", (camber_value){0}, NULL);
    ck_assert_ptr_null(camber_client_reply(backend, set).at);
    assert_contains(fixture_text(await(backend, list)), "'match':'q'");
    ck_assert_str_eq(text_of(await(backend, wrong), "code"), "not_found");
    ck_assert_str_eq(text_of(await(backend, set), "type"), "queues");
    ck_assert_ptr_null(camber_client_reply(backend, set).at);
    ck_assert(camber_client_about(backend).joined);
    ck_assert_ptr_null(camber_client_present(backend));

    camber_error error;
    uint32_t last = 0;
    for (int i = 0; i < CAMBER_MAX_REQUESTS; i++)
        last = camber_client_request(backend, "ping", (camber_value){0}, NULL);
    ck_assert_uint_eq(camber_client_request(backend, "bars", (camber_value){0}, &error), 0);
    ck_assert_int_eq(error.status, CAMBER_LIMIT);
    ck_assert_str_eq(text_of(await(backend, last), "type"), "pong");

    last = camber_client_request(backend, "bars", (camber_value){0}, NULL);
    ck_assert(camber_client_resume(backend, NULL));
    ck_assert_str_eq(text_of(camber_client_reply(backend, last), "code"), "lost");
    ck_assert_str_eq(text_of(ask(backend, "bars", "{}"), "type"), "bars");
    camber_client_close(backend);
    host_stop(&running);
}

TEST(a_driver_drives_on_when_next_changes_the_scene_the_rate_the_buttons_and_the_car) {
    host running = host_start();
    camber_client *backend = backend_of(&running);
    player ada;
    player_join(&ada, &running,
                (camber_client_options){
                    .room = "r",
                    .name = "Ada",
                    .create = fixture_value(
                        "{'seats': 2, 'bots': 1, 'scene': {'Car': " CAR
                        ", 'G': {'components': {'Game': {'buttons': ['fire', 'boost']}}}}}")});
    player_tap(&ada, SECOND_OWN_BUTTON, &ada.boosts);
    ada.held = FIRST_OWN_BUTTON | SECOND_OWN_BUTTON;
    while (ada.fires < 1 || ada.boosts < 2)
        player_drive(&ada);

    /* She has yet to hear of it, and so sends both the old bits once more. */
    while (!camber_client_input_due(ada.client))
        poll_once(ada.client);
    ask(backend, "next",
        "{'room': 'r', 'grid': ['Bot 1', 'Ada'], 'scene': {'Kart': " CAR ","
        " 'G': {'components': {'Rules': {'tickRate': 30}, 'Game': {'buttons': ['boost']}}}}}");
    camber_input stale = camber_input_of(1, 0, 0);
    stale.buttons = ada.held;
    camber_client_drive(ada.client, stale);
    ada.held = 0;
    while (strcmp(welcomed(ada.client, "car"), "Kart#2") != 0)
        poll_once(ada.client);
    player_drive_on(&ada, 5);
    player_tap(&ada, FIRST_OWN_BUTTON, &ada.boosts);
    player_resume(&ada);
    player_drive_on(&ada, 10);

    const camber_client_view *view;
    while ((view = camber_client_present(ada.client))->tick <=
               camber_client_latest(ada.client)->tick ||
           view->car->speed < 1)
        player_drive(&ada);
    ck_assert_str_eq(view->car->id, "Kart#2");
    ck_assert(ada.fires == 1 && ada.boosts == 3 && ada.errors == 0);
    ck_assert_uint_eq(camber_client_about(ada.client).desyncs, 0);

    ask(backend, "close", "{'room': 'r'}");
    assert_contains(wait_for_the_end(ada.client).message, "closed the connection: closed");
    camber_client_close(ada.client);
    camber_client_close(backend);
    host_stop(&running);
}

TEST(a_driver_whom_quick_match_moves_resumes_in_the_new_room_with_no_press_repeated) {
    host running = host_start();
    camber_client *backend = backend_of(&running);
    ask(backend, "queue.set",
        "{'match': 'q', 'create': {'seats': 2, 'lobbySeconds': 'endless', 'scene': {'Car': " CAR ","
        " 'G': {'components': {'Game': {'match': true, 'buttons': ['fire']}}}}}}");
    player all[3];
    for (size_t i = 0; i < 3; i++) {
        player_join(
            &all[i], &running,
            (camber_client_options){.match = "q", .data = fixture_value("{'skin': %zu}", i)});
        player_tap(&all[i], FIRST_OWN_BUTTON, &all[i].fires);
        player_drive_on(&all[i], 2);
    }
    camber_client_close(all[0].client);
    while (strcmp(welcomed(all[1].client, "room"), welcomed(all[2].client, "room")) != 0) {
        player_drive(&all[1]);
        player_drive(&all[2]);
    }
    for (player *each = all + 1; each < all + 3; each++) {
        player_resume(each);
        player_drive_on(each, 10);
        ck_assert_int_eq(each->fires, 1);
        player_tap(each, FIRST_OWN_BUTTON, &each->fires);
        ck_assert_str_eq(camber_client_present(each->client)->car->id,
                         welcomed(each->client, "car"));
        const char *players =
            fixture_text(camber_get(camber_client_welcome(each->client), "players"));
        assert_contains(players, "'skin':1");
        assert_contains(players, "'skin':2");
        ck_assert(each->errors == 0 && camber_client_about(each->client).desyncs == 0);
    }
    camber_client_close(all[1].client);
    camber_client_close(all[2].client);
    camber_client_close(backend);
    host_stop(&running);
}
