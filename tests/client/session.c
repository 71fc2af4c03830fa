#include <math.h>

#include "tests/client/network.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

static void hear(client_session *session, const char *json) {
    camber_buffer bytes = {0};
    pack_write(fixture_value("%s", json), &bytes);
    client_session_receive(session, bytes.data, bytes.size, 1);
    camber_buffer_free(&bytes);
}

static void assert_sent(client_session *session, const char *json) {
    camber_buffer message = {0};
    ck_assert(pack_read(NULL, session->out.data, session->out.size, &message, NULL));
    ck_assert_str_eq(fixture_text(camber_value_in(&message)), json);
    camber_buffer_free(&message);
    camber_buffer_clear(&session->out);
}

static void begin(client_session *session, camber_client_options options) {
    ck_assert(client_session_open(session, &options, NULL));
    client_session_join(session, 1);
}

static void assert_failed(client_session *session, camber_status status, const char *message) {
    ck_assert_int_eq(session->stage, CLIENT_CLOSED);
    ck_assert_int_eq(session->failure.status, status);
    assert_contains(session->failure.message, message);
    client_session_free(session);
}

static const char welcome[] = "{'type': 'welcome', 'room': 'r1', 'car': 'Car', 'resume': 'key',"
                              " 'tick': 0, 'tickRate': 60, 'clock': 'lockstep'}";

TEST(each_event_is_passed_on_once_and_in_order) {
    for (stream_kind kind = STREAM_PLAIN; kind <= STREAM_MIRROR; kind++) {
        network *net = network_open(fixture_world(7, 4, "highway"), kind, 0.1, 0.03);
        network_run(net, 8);
        camber_buffer owed = {0};
        camber_event event;
        for (size_t at = 0; event_log_next(&net->room.events, &at, &event);)
            if (event.ring_seat <= 0 &&
                camber_number(camber_get(event.body, "tick")) <= net->session.latest.shown.tick)
                camber_put(&owed, NULL, event.body);
        ck_assert_uint_gt(owed.size, 1000);
        ck_assert_uint_eq(net->heard.size, owed.size);
        ck_assert_mem_eq(net->heard.data, owed.data, owed.size);
        camber_buffer_free(&owed);
        network_close(net);
    }
}

TEST(a_desync_is_reported_once_with_the_state_and_mended) {
    network *net = network_open(fixture_world(7, 2, "highway"), STREAM_MIRROR, 0.2, 0);
    network_run(net, 1);
    /* The server's world is changed behind the stream's back. */
    camber_frame unseen = {0};
    fixture_command(&unseen, "{'command': 'entity.move', 'entityId': 'Car', 'z': 500}");
    camber_world_step(net->room.world, &unseen, NULL);
    camber_frame_free(&unseen);
    network_run(net, 2);

    ck_assert_uint_eq(net->session.status.desyncs, 1);
    ck_assert(!net->session.decoder.desynced);
    ck_assert_double_gt(net->session.latest.shown.car->z, 500);
    camber_value report = camber_value_in(&net->desync);
    size_t size;
    const uint8_t *state = camber_bytes(camber_get(report, "state"), &size);
    camber_world *uploaded =
        camber_world_restore(camber_world_scene(net->room.world), state, size, NULL);
    camber_entity car;
    ck_assert(uploaded && camber_world_find(uploaded, "Car", &car) && car.z < 100);
    ck_assert_double_eq((double)camber_world_tick(uploaded),
                        camber_number(camber_get(report, "tick")));
    camber_world_destroy(uploaded);
    network_close(net);
}

TEST(a_resume_names_the_room_and_key_of_the_last_welcome_and_makes_no_room) {
    client_session session;
    begin(&session, (camber_client_options){
                        .name = "Ada", .rate = 30, .create = fixture_value("{'seats': 2}")});
    assert_sent(&session, "{'type':'join','protocol':1,'rules':2,'name':'Ada','rate':30,"
                          "'create':{'seats':2}}");
    hear(&session, welcome);
    client_session_join(&session, 2);
    assert_sent(&session, "{'type':'join','protocol':1,'rules':2,'name':'Ada','rate':30,"
                          "'room':'r1','resume':'key'}");
    client_session_free(&session);
}

TEST(a_join_carries_keys_that_have_no_option) {
    client_session session;
    begin(&session, (camber_client_options){.other_keys = fixture_value("{'omit': ['slabs']}")});
    assert_sent(&session, "{'type':'join','protocol':1,'rules':2,'omit':['slabs']}");
    client_session_free(&session);
}

TEST(in_lockstep_one_input_is_due_for_each_snapshot) {
    client_session session;
    begin(&session, (camber_client_options){0});
    camber_buffer_clear(&session.out);
    hear(&session, welcome);
    ck_assert_uint_eq(client_session_drive(&session, (camber_input){0}, 1), 0);
    hear(&session, "{'type': 'snapshot', 'tick': 4}");
    ck_assert_uint_eq(client_session_drive(&session, camber_input_of(1, 0, -1), 1), 5);
    ck_assert_uint_eq(client_session_drive(&session, (camber_input){0}, 9), 0);
    assert_sent(&session, "[1,5,127,0,-127]");
    client_session_free(&session);
}

TEST(each_way_of_ending_says_why) {
    client_session session;
    begin(&session, (camber_client_options){0});
    hear(&session, "{'type': 'error', 'code': 'room_full', 'message': 'all 8 are taken'}");
    assert_failed(&session, CAMBER_LIMIT, "refused the join: room_full: all 8 are taken");

    begin(&session, (camber_client_options){0});
    hear(&session, welcome);
    hear(&session, "{'type': 'novelty'}");
    hear(&session, "[99, 1]");
    hear(&session, "{'type': 'error', 'code': 'slow', 'message': 'read faster'}");
    ck_assert_int_ne(session.stage, CLIENT_CLOSED);
    hear(&session, "{'type': 'bye', 'reason': 'slow'}");
    assert_failed(&session, CAMBER_ENVIRONMENT, "closed the connection: slow: read faster");

    begin(&session, (camber_client_options){.timeout_seconds = 3});
    ck_assert_double_eq(client_session_tend(&session, 3), 1);
    client_session_tend(&session, 4.5);
    assert_failed(&session, CAMBER_ENVIRONMENT, "said nothing for 3 s");

    begin(&session, (camber_client_options){0});
    client_session_receive(&session, (const uint8_t *)"HTTP/1.1 400", 12, 1);
    assert_failed(&session, CAMBER_DAMAGED, "not a Camber message");

    begin(&session, (camber_client_options){0});
    hear(&session, welcome);
    hear(&session, "[2, 7, 'not bytes']");
    ck_assert(!session.has_view);
    assert_failed(&session, CAMBER_DAMAGED, "snapshot: ");
}

TEST(interpolation_blends_what_moves_and_not_what_jumps) {
    client_session session;
    begin(&session, (camber_client_options){0});
    hear(&session, welcome);
    ck_assert_ptr_null(client_session_interpolate(&session, 0));
    hear(&session, "{'type': 'snapshot', 'tick': 12,"
                   " 'cars': [{'id': 'Gone', 'z': 9}, {'id': 'Car', 'z': 10, 'yaw': 3.1}],"
                   " 'slabs': [{'id': 'a', 'z': 0}, {'id': 'b', 'z': 20}]}");
    ck_assert_double_eq(client_session_interpolate(&session, 14)->tick, 12);
    hear(&session, "{'type': 'snapshot', 'tick': 16,"
                   " 'cars': [{'id': 'Car', 'z': 12, 'yaw': -3.1}, {'id': 'New'}],"
                   " 'slabs': [{'id': 'a', 'z': 238}, {'id': 'b', 'z': 18}]}");

    const camber_client_view *view = client_session_interpolate(&session, 13);
    ck_assert_double_eq(view->tick, 13);
    ck_assert_double_eq(view->car->z, 10.5);
    ck_assert_double_eq_tol(view->car->yaw, 3.1 + (2 * M_PI - 6.2) / 4, 1e-12);
    ck_assert_str_eq(view->cars.items[0].id, "Gone");
    ck_assert_double_eq(view->cars.items[0].z, 9);
    ck_assert_double_eq(view->slabs[0].z, 0);
    ck_assert_double_eq(view->slabs[1].z, 19.5);
    ck_assert_double_eq(client_session_interpolate(&session, 3)->car->z, 10);
    ck_assert_str_eq(client_session_interpolate(&session, 99)->cars.items[1].id, "New");
    client_session_free(&session);
}
