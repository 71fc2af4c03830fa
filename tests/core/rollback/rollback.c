#include "core/camber/rollback.h"

#include "tests/support/allocation.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

/* A server's world, and the rollback of the client in its first seat. */
typedef struct pair {
    camber_world *server;
    camber_frame frame;
    camber_input previous[2];
    camber_buffer frames;
    camber_rollback *rollback;
} pair;

static const camber_input FULL = {.throttle = 127};

static pair pair_open(void) {
    pair both = {.server = fixture_world(3, 2, "highway")};
    both.rollback = camber_rollback_create(both.server, NULL, 0, NULL);
    ck_assert_ptr_nonnull(both.rollback);
    return both;
}

static void pair_close(pair *both) {
    camber_rollback_destroy(both->rollback);
    camber_world_destroy(both->server);
    camber_frame_free(&both->frame);
    camber_buffer_free(&both->frames);
}

static void pair_serve(pair *both, int ticks) {
    for (; ticks > 0; ticks--) {
        camber_frame_encode(&both->frame, both->previous, 2, &both->frames);
        camber_world_step(both->server, &both->frame, NULL);
        memcpy(both->previous, both->frame.inputs, sizeof both->previous);
        camber_frame_clear_commands(&both->frame);
    }
}

static void pair_confirm(pair *both) {
    ck_assert(
        camber_rollback_confirm(both->rollback, both->frames.data, both->frames.size, NULL, NULL));
    camber_buffer_clear(&both->frames);
    ck_assert_uint_eq(camber_world_hash(camber_rollback_confirmed(both->rollback)),
                      camber_world_hash(both->server));
}

static void assert_predicted(const pair *both) {
    ck_assert_uint_eq(camber_world_hash(camber_rollback_predicted(both->rollback)),
                      camber_world_hash(both->server));
}

static double predicted_z(const pair *both) {
    camber_entity car;
    ck_assert(camber_world_find(camber_rollback_predicted(both->rollback), "Car", &car));
    return car.z;
}

TEST(a_right_guess_is_the_server_s_future_and_skipped_ticks_repeat_the_input) {
    pair both = pair_open();
    ck_assert(camber_rollback_predict(both.rollback, 3, FULL));
    ck_assert(camber_rollback_predict(both.rollback, 40, (camber_input){.steer = 50}));
    pair_serve(&both, 2);
    both.frame.inputs[0] = FULL;
    pair_serve(&both, 20);
    pair_confirm(&both);
    ck_assert_double_eq(camber_rollback_correction(both.rollback, 0).distance, 0);
    pair_serve(&both, 17);
    both.frame.inputs[0] = (camber_input){.steer = 50};
    pair_serve(&both, 1);
    assert_predicted(&both);
    pair_close(&both);
}

TEST(a_rewind_keeps_the_inputs_up_to_its_tick_and_forgets_the_rest) {
    pair both = pair_open();
    ck_assert(camber_rollback_predict(both.rollback, 1, FULL));
    ck_assert(camber_rollback_predict(both.rollback, 11, (camber_input){.steer = 50}));
    ck_assert(camber_rollback_predict(both.rollback, 90, (camber_input){.brake = 9}));
    camber_rollback_rewind(both.rollback, 10);
    ck_assert(camber_rollback_predict(both.rollback, 20, FULL));
    both.frame.inputs[0] = FULL;
    pair_serve(&both, 20);
    assert_predicted(&both);
    pair_confirm(&both);
    camber_rollback_rewind(both.rollback, 5);
    assert_predicted(&both);
    pair_close(&both);
}

TEST(a_late_input_is_corrected_by_the_distance_that_it_cost) {
    pair both = pair_open();
    ck_assert(camber_rollback_predict(both.rollback, 1, FULL));
    ck_assert(camber_rollback_predict(both.rollback, 30, FULL));
    double hoped = predicted_z(&both);
    pair_serve(&both, 10);
    pair_confirm(&both);
    camber_correction correction = camber_rollback_correction(both.rollback, 0);
    ck_assert_double_lt(correction.z, -0.5);
    ck_assert_double_eq(correction.z, predicted_z(&both) - hoped);
    ck_assert_double_ge(correction.distance, -correction.z);
    ck_assert_double_eq(camber_rollback_correction(both.rollback, 1).distance, 0);
    both.frame.inputs[0] = FULL;
    pair_serve(&both, 20);
    assert_predicted(&both);
    pair_close(&both);
}

TEST(a_rival_s_change_and_a_command_are_played_in_without_allocating) {
    pair both = pair_open();
    ck_assert(camber_rollback_predict(both.rollback, 30, (camber_input){0}));
    both.frame.inputs[1] = FULL;
    fixture_command(&both.frame, "{'command': 'game.emit', 'name': 'go', 'data': '%03000d'}", 0);
    pair_serve(&both, 5);
    size_t before = allocation_count();
    pair_confirm(&both);
    ck_assert_uint_eq(allocation_count(), before);
    ck_assert_double_gt(camber_rollback_correction(both.rollback, 1).distance, 1);
    pair_serve(&both, 25);
    assert_predicted(&both);
    pair_close(&both);
}

TEST(the_prediction_is_never_behind_nor_too_far_ahead) {
    pair both = pair_open();
    ck_assert(camber_rollback_predict(both.rollback, 2, FULL));
    pair_serve(&both, 10);
    pair_confirm(&both);
    assert_predicted(&both);
    ck_assert(!camber_rollback_predict(both.rollback, 10, FULL));
    ck_assert(!camber_rollback_predict(both.rollback, 11 + CAMBER_MAX_PREDICTION, FULL));
    assert_predicted(&both);
    ck_assert(camber_rollback_predict(both.rollback, 10 + CAMBER_MAX_PREDICTION, FULL));
    pair_close(&both);
}

TEST(a_watcher_confirms_but_cannot_predict) {
    pair both = pair_open();
    camber_rollback_destroy(both.rollback);
    camber_error error;
    ck_assert_ptr_null(camber_rollback_create(both.server, NULL, 2, &error));
    ck_assert_str_eq(error.message, "seat: must be from -1 to 1, got 2");
    both.rollback = camber_rollback_create(both.server, NULL, -1, NULL);
    ck_assert(!camber_rollback_predict(both.rollback, 1, FULL));
    both.frame.inputs[0] = FULL;
    pair_serve(&both, 10);
    pair_confirm(&both);
    assert_predicted(&both);
    pair_close(&both);
}

TEST(frames_before_a_damaged_one_still_count) {
    pair both = pair_open();
    pair_serve(&both, 4);
    both.frame.inputs[0] = (camber_input){.throttle = 100, .brake = 200, .steer = -100};
    pair_serve(&both, 1);
    camber_error error;
    ck_assert(!camber_rollback_confirm(both.rollback, both.frames.data, both.frames.size - 1, NULL,
                                       &error));
    ck_assert_int_eq(error.status, CAMBER_DAMAGED);
    ck_assert_uint_eq(camber_world_tick(camber_rollback_confirmed(both.rollback)), 4);
    pair_close(&both);
}

TEST(creation_fails_cleanly_without_memory) {
    camber_world *world = fixture_world(0, 1, "skidpad");
    for (size_t successes = 0;; successes++) {
        camber_error error;
        allocation_fail_after(successes);
        camber_rollback *rollback = camber_rollback_create(world, NULL, 0, &error);
        bool failed = allocation_stop_failing();
        ck_assert(failed ? !rollback && error.status == CAMBER_NO_MEMORY : rollback != NULL);
        camber_rollback_destroy(rollback);
        if (!failed)
            break;
    }
    camber_world_destroy(world);
}
