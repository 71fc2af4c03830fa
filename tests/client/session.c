#include <math.h>

#include "tests/client/simulation.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

static const char *last_sent;

static bool keep_sent(void *transport, const uint8_t *bytes, size_t size) {
    (void)transport;
    camber_buffer message = {0};
    ck_assert(pack_read(NULL, bytes, size, &message, NULL));
    last_sent = fixture_text(camber_value_in(&message));
    camber_buffer_free(&message);
    return true;
}

static void assert_sent(const char *json) {
    ck_assert_str_eq(last_sent, json);
}

static void hear_at(camber_session *session, double now, const char *json) {
    camber_buffer bytes = {0};
    pack_write(fixture_value("%s", json), &bytes);
    camber_session_receive(session, bytes.data, bytes.size, now);
    camber_buffer_free(&bytes);
}

static void hear(camber_session *session, const char *json) {
    hear_at(session, 1, json);
}

static camber_session *begin(camber_client_options options) {
    camber_session *session = camber_session_create(&options, keep_sent, NULL, NULL);
    ck_assert_ptr_nonnull(session);
    camber_session_join(session, 1);
    return session;
}

static void assert_failed(camber_session *session, camber_status status, const char *message) {
    camber_error error;
    ck_assert(!camber_session_lives(session, &error));
    ck_assert_int_eq(error.status, status);
    assert_contains(error.message, message);
    camber_session_destroy(session);
}

static const char welcome[] = "{'type': 'welcome', 'room': 'r1', 'car': 'Car', 'resume': 'key',"
                              " 'tick': 0, 'tickRate': 60, 'clock': 'lockstep'}";

TEST(a_desync_is_reported_once_with_the_state_and_mended) {
    simulation *sim = simulation_open(&(simulation_plan){"highway", "mirror", .round_trip = 0.2});
    simulation_run(sim, 1);
    /* The server's world is changed behind the stream's back. */
    camber_frame unseen = {0};
    fixture_command(&unseen, "{'command': 'entity.move', 'entityId': 'Car', 'z': 500}");
    camber_world_step(sim->room->world, &unseen, NULL);
    camber_frame_free(&unseen);
    simulation_excuse(sim, 2); /* a mirror that is wrong has wrong events */

    ck_assert_uint_eq(simulation_about(sim).desyncs, 1);
    ck_assert_double_gt(camber_session_latest(sim->session)->car->z, 500);
    camber_value report = camber_value_in(&sim->sent);
    size_t size;
    const uint8_t *state = camber_bytes(camber_get(report, "state"), &size);
    camber_world *uploaded =
        camber_world_restore(camber_world_scene(sim->room->world), state, size, NULL);
    camber_entity car;
    ck_assert(uploaded && camber_world_find(uploaded, "Car", &car) && car.z < 100);
    ck_assert_double_eq((double)camber_world_tick(uploaded),
                        camber_number(camber_get(report, "tick")));
    camber_world_destroy(uploaded);

    ck_assert_uint_gt(simulation_settle_events(sim), 0);
    ck_assert_uint_eq(simulation_about(sim).desyncs, 1);
    simulation_close(sim);
}

TEST(a_lost_connection_is_tried_again_at_once_then_twice_a_second_and_then_no_more) {
    const camber_error lost = {CAMBER_ENVIRONMENT, "lost"};
    camber_session *session = begin((camber_client_options){.resume_seconds = 1.25});
    camber_session_lose(session, &lost, 1);
    ck_assert(isinf(camber_session_retry_wait(session, 1))); /* it was never in */

    camber_session_join(session, 1);
    hear(session, welcome);
    hear(session, "{'type': 'snapshot', 'tick': 4}");
    camber_session_lose(session, &lost, 5);
    ck_assert_double_eq(camber_session_retry_wait(session, 5), 0);
    camber_session_join(session, 5);
    camber_session_lose(session, &lost, 5.125);
    ck_assert_double_eq(camber_session_retry_wait(session, 5.125), 0.375);
    camber_session_join(session, 6);
    camber_session_lose(session, &lost, 6);
    ck_assert(isinf(camber_session_retry_wait(session, 6)));
    camber_session_destroy(session);
}

TEST(a_driver_comes_back_after_being_slow_but_not_after_being_kicked) {
    for (int kicked = 0; kicked < 2; kicked++) {
        camber_session *session = begin((camber_client_options){.resume_seconds = 9});
        hear(session, welcome);
        hear(session, "{'type': 'snapshot', 'tick': 4}");
        hear(session,
             kicked ? "{'type': 'bye', 'reason': 'kicked'}" : "{'type': 'bye', 'reason': 'slow'}");
        ck_assert(camber_session_retry_wait(session, 1) == (kicked ? INFINITY : 0));
        camber_session_destroy(session);
    }
}

TEST(a_game_that_was_frozen_does_not_blame_the_server) {
    camber_session *session = begin((camber_client_options){.timeout_seconds = 3});
    camber_session_tend(session, 100);
    ck_assert(camber_session_lives(session, NULL));
    camber_session_destroy(session);
}

TEST(a_recording_is_drawn_at_its_own_speed_and_stands_still_when_paused) {
    camber_session *session = begin((camber_client_options){0});
    hear(session, "{'type': 'welcome', 'tick': 0, 'tickRate': 60, 'playback': {'speed': 0.5}}");
    hear_at(session, 1, "{'type': 'snapshot', 'tick': 0}");
    camber_session_present(session, 1);
    hear_at(session, 2, "{'type': 'snapshot', 'tick': 30}");
    double first = camber_session_present(session, 2.25)->tick;
    ck_assert_double_eq_tol(camber_session_present(session, 2.75)->tick - first, 15, 1e-9);
    hear_at(session, 3, "{'type': 'playback', 'tick': 7, 'paused': true, 'speed': 1}");
    hear_at(session, 3, "{'type': 'snapshot', 'tick': 7}");
    ck_assert_double_eq(camber_session_present(session, 9)->tick, 7);
    camber_session_destroy(session);
}

TEST(a_resume_names_the_room_and_key_of_the_last_welcome_and_makes_no_room) {
    camber_session *session = begin((camber_client_options){
        .name = "Ada", .rate = 30, .create = fixture_value("{'seats': 2}")});
    assert_sent("{'type':'join','protocol':1,'rules':2,'name':'Ada','rate':30,"
                "'create':{'seats':2}}");
    hear(session, welcome);
    camber_session_join(session, 2);
    assert_sent("{'type':'join','protocol':1,'rules':2,'name':'Ada','rate':30,"
                "'room':'r1','resume':'key'}");
    camber_session_destroy(session);
}

TEST(a_join_carries_keys_that_have_no_option) {
    camber_session *session =
        begin((camber_client_options){.other_keys = fixture_value("{'omit': ['slabs']}")});
    assert_sent("{'type':'join','protocol':1,'rules':2,'omit':['slabs']}");
    camber_session_destroy(session);
}

TEST(in_lockstep_one_input_is_due_for_each_snapshot) {
    camber_session *session = begin((camber_client_options){0});
    hear(session, welcome);
    ck_assert_uint_eq(camber_session_drive(session, (camber_input){0}, 1), 0);
    hear(session, "{'type': 'snapshot', 'tick': 4}");
    ck_assert_uint_eq(camber_session_drive(session, camber_input_of(1, 0, -1), 1), 5);
    ck_assert_uint_eq(camber_session_drive(session, (camber_input){0}, 9), 0);
    assert_sent("[1,5,127,0,-127]");
    camber_session_destroy(session);
}

TEST(each_way_of_ending_says_why) {
    camber_session *session = begin((camber_client_options){0});
    hear(session, "{'type': 'error', 'code': 'room_full', 'message': 'all 8 are taken'}");
    assert_failed(session, CAMBER_LIMIT, "refused the join: room_full: all 8 are taken");

    session = begin((camber_client_options){0});
    hear(session, welcome);
    hear(session, "{'type': 'novelty'}");
    hear(session, "[99, 1]");
    hear(session, "{'type': 'error', 'code': 'slow', 'message': 'read faster'}");
    ck_assert(camber_session_lives(session, NULL));
    hear(session, "{'type': 'bye', 'reason': 'slow'}");
    assert_failed(session, CAMBER_ENVIRONMENT, "closed the connection: slow: read faster");

    session = begin((camber_client_options){.timeout_seconds = 3});
    camber_session_tend(session, 2);
    camber_session_tend(session, 3);
    ck_assert_double_eq(camber_session_tend(session, 3.5), 0.5);
    camber_session_tend(session, 4);
    assert_failed(session, CAMBER_ENVIRONMENT, "said nothing for 3 s");

    session = begin((camber_client_options){0});
    camber_session_lose(session, NULL, 1);
    assert_failed(session, CAMBER_ENVIRONMENT, "the connection was lost");

    session = begin((camber_client_options){0});
    camber_session_receive(session, (const uint8_t *)"HTTP/1.1 400", 12, 1);
    assert_failed(session, CAMBER_DAMAGED, "not a Camber message");

    session = begin((camber_client_options){0});
    hear(session, welcome);
    hear(session, "[2, 7, 'not bytes']");
    ck_assert_ptr_null(camber_session_latest(session));
    assert_failed(session, CAMBER_DAMAGED, "snapshot: ");
}

TEST(interpolation_blends_what_moves_and_not_what_jumps) {
    camber_session *session = begin((camber_client_options){0});
    hear(session, welcome);
    ck_assert_ptr_null(camber_session_interpolate(session, 0));
    hear(session,
         "{'type': 'snapshot', 'tick': 12,"
         " 'cars': [{'id': 'Gone', 'z': 9}, {'id': 'Car', 'z': 10, 'yaw': 3.1, 'along': 1199}],"
         " 'slabs': [{'id': 'a', 'z': 0}, {'id': 'b', 'z': 20}]}");
    ck_assert_double_eq(camber_session_interpolate(session, 14)->tick, 12);
    hear(session, "{'type': 'snapshot', 'tick': 16,"
                  " 'cars': [{'id': 'Car', 'z': 12, 'yaw': -3.1, 'along': 1, 'yawRate': 2,"
                  " 'airborne': true, 'lift': 1, 'class': 'Van'}, {'id': 'New'}],"
                  " 'slabs': [{'id': 'a', 'z': 238}, {'id': 'b', 'z': 18}]}");

    const camber_client_view *view = camber_session_interpolate(session, 13);
    ck_assert_double_eq(view->tick, 13);
    ck_assert_double_eq(view->car->z, 10.5);
    ck_assert_double_eq_tol(view->car->yaw, 3.1 + (2 * M_PI - 6.2) / 4, 1e-12);
    ck_assert_double_eq(view->car->along, 1199);
    ck_assert(view->car->yaw_rate == 0.5 && view->car->lift == 0.25);
    ck_assert(!view->car->airborne && !view->car->class_name);
    ck_assert_str_eq(camber_session_latest(session)->car->class_name, "Van");
    ck_assert_str_eq(view->cars.items[0].id, "Gone");
    ck_assert_double_eq(view->cars.items[0].z, 9);
    ck_assert_double_eq(view->slabs[0].z, 0);
    ck_assert_double_eq(view->slabs[1].z, 19.5);
    ck_assert_double_eq(camber_session_interpolate(session, 3)->car->z, 10);
    ck_assert_str_eq(camber_session_interpolate(session, 99)->cars.items[1].id, "New");
    camber_session_destroy(session);
}

TEST(outside_a_room_requests_carry_the_token_and_a_waiting_feed_is_no_silence) {
    camber_session *session = begin((camber_client_options){.no_room = true, .token = "t"});
    assert_sent("{'type':'ping','id':-2,'stay':true,'token':'t'}");
    hear(session, "{'type': 'pong', 'id': -2}");
    uint32_t feed =
        camber_session_request(session, "feed", fixture_value("{'waitSeconds': 30}"), NULL);
    assert_contains(last_sent, "'waitSeconds':30,'token':'t'}");
    for (int now = 2; now < 41; now++)
        camber_session_tend(session, now);
    assert_contains(last_sent, "'stay':true");
    ck_assert(camber_session_about(session, 40).joined && !camber_session_reply(session, feed).at);
    camber_session_tend(session, 41);
    assert_contains(fixture_text(camber_session_reply(session, feed)), "'code':'lost'");
    assert_failed(session, CAMBER_ENVIRONMENT, "nothing for 40 s");
}

TEST(outside_a_room_a_token_that_expires_ends_the_connection) {
    camber_session *session = begin((camber_client_options){.no_room = true, .token = "t"});
    hear(session, "{'type': 'pong', 'id': -2}");
    hear(session, "{'type': 'error', 'id': -4, 'code': 'unauthorized', 'message': 'expired'}");
    assert_failed(session, CAMBER_INVALID, "refused the connection: unauthorized: expired");
}
