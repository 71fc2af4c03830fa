#include "tests/core/game/game_rig.h"

#define EFFECT(more) "{'command': 'car.effect', 'entityId': 'Car', " more "}"
#define IMPULSE(more) "{'command': 'car.impulse', 'entityId': 'Car', " more "}"
#define ENDLESS_ROAD "'Road': {'components': {'RoadTreadmill': {'player': 'Car'}}}"
#define STRAIGHT                                                                                   \
    "'Course': {'components': {'Track': {'closed': false, 'points': [{'x': 0, 'z': 0}, {'x': 0, "  \
    "'z': 500}]}}}"

static const char *last_refusal(const rig *r) {
    size_t count = rig_events(r, "command.refused");
    return count ? text_at(rig_event(r, "command.refused", count - 1), "reason") : "";
}

TEST(effects_multiply_replace_by_name_and_end_by_themselves) {
    RIG(r, 1, "{" CAR "}");
    rig_do(&r, EFFECT("'name': 'boost', 'seconds': 1, 'maxSpeedScale': 2"));
    rig_do(&r, EFFECT("'name': 'slow', 'seconds': 2, 'maxSpeedScale': 0.75, 'dragScale': 4"));
    ck_assert_str_eq(rig_entity(&r, "Car").effects, "boost slow");
    assert_near(rig_entity(&r, "Car").handling.max_speed, 30 * 2 * 0.75);
    assert_near(rig_entity(&r, "Car").handling.drag, 1);
    rig_do(&r, EFFECT("'name': 'boost', 'seconds': 1, 'maxSpeedScale': 3"));
    assert_near(rig_entity(&r, "Car").handling.max_speed, 30 * 3 * 0.75);
    rig_run(&r, 60);
    ck_assert_str_eq(rig_entity(&r, "Car").effects, "slow");
    rig_do(&r, EFFECT("'name': 'slow', 'seconds': 0"));
    ck_assert_ptr_null(rig_entity(&r, "Car").effects);
    ck_assert_double_eq(rig_entity(&r, "Car").handling.max_speed, 30);
}

TEST(an_effect_lasts_as_long_whether_it_comes_before_or_after_the_cars_move) {
    GAME_RIG(early, 1, "", "");
    GAME_RIG(late, 1, "",
             "on(`tick`, () => { if (tick === 1) command(`car.effect`, {entityId: `Car`, name: "
             "`a`, seconds: 0.5, accelerationScale: 0}); if (tick === 2) "
             "console.log(entity(`Car`).effects.join()) })");
    fixture_command(&early.frame, EFFECT("'name': 'a', 'seconds': 0.5, 'accelerationScale': 0"));
    rig_run(&late, 1);
    for (rig **r = (rig *[]){&early, &late, NULL}; *r; r++) {
        rig_drive(*r, 1, 0, 0);
        rig_run(*r, 30);
        ck_assert_double_eq(rig_entity(*r, "Car").speed, 0);
        rig_run(*r, 1);
        assert_near(rig_entity(*r, "Car").speed, 14.0 / 60);
    }
    assert_log("a");
}

TEST(a_car_refuses_effects_past_its_bounds) {
    RIG(r, 1, "{" CAR "}");
    for (int i = 0; i < 9; i++)
        rig_do(&r, EFFECT("'name': 'e%d', 'seconds': 9"), i);
    ck_assert_str_eq(last_refusal(&r),
                     "\"Car\" has 8 effects, which is the most: e0 e1 e2 e3 e4 e5 e6 e7");
    rig_do(&r, EFFECT("'name': 'e7', 'seconds': 0"));
    rig_do(&r, EFFECT("'name': '%043d', 'seconds': 9"), 0);
    ck_assert_ptr_nonnull(strstr(last_refusal(&r), "may take 63 bytes"));
    rig_do(&r, EFFECT("'name': '%042d', 'seconds': 9"), 0);
    ck_assert_uint_eq(strlen(rig_entity(&r, "Car").effects), 63);

    camber_error error;
    ck_assert(!camber_command_check(fixture_value(EFFECT("'name': 'a b', 'seconds': 1")), &error));
    ck_assert_str_eq(error.message,
                     "car.effect.name: must be one word, such as \"boost\", got \"a b\"");
}

TEST(effects_are_hashed_and_inspected_and_go_when_the_car_does) {
    RIG(a, 1, "{" CAR "}");
    RIG(b, 1, "{" CAR "}");
    rig_do(&a, EFFECT("'name': 'shield', 'seconds': 2"));
    rig_do(&b, EFFECT("'name': 'shield', 'seconds': 3"));
    ck_assert(camber_world_hash(a.world) != camber_world_hash(b.world));
    camber_world *clone = camber_world_clone(a.world);
    camber_buffer fields = {0};
    camber_world_inspect(clone, &fields);
    camber_world_destroy(clone);
    camber_value car = camber_get(camber_value_in(&fields), "Car");
    ck_assert_double_eq(number_at(camber_get(car, "effect1"), "lastTick"), 120);
    camber_buffer_free(&fields);
    rig_do(&a, "{'command': 'seat.leave', 'entityId': 'Car'}");
    rig_do(&a, "{'command': 'seat.take', 'entityId': 'Car'}");
    ck_assert_ptr_null(rig_entity(&a, "Car").effects);
}

TEST(locked_input_lets_go_of_axes_and_buttons_whoever_drives) {
    RIG(r, 1,
        "{" CAR ", 'Rival': {'components': {" BOX_AT(9, 0) ", 'CarDrive': {}, 'Driver': {}}}}");
    r.frame.inputs[0].buttons = CAMBER_HANDBRAKE;
    fixture_command(&r.frame, "{'command': 'car.effect', 'entityId': 'Rival', 'name': 'stun', "
                              "'seconds': 1, 'inputLocked': true}");
    rig_run(&r, 1);
    r.frame.inputs[0].throttle = 127;
    rig_do(&r, EFFECT("'name': 'stun', 'seconds': 1, 'inputLocked': true"));
    rig_run(&r, 58);
    ck_assert_str_eq(rig_types(&r, "button"), "button.pressed button.released");
    ck_assert_double_eq(rig_entity(&r, "Car").speed + rig_entity(&r, "Rival").speed, 0);
    rig_run(&r, 30);
    ck_assert_uint_eq(rig_events(&r, "button.pressed"), 2);
    ck_assert_double_gt(rig_entity(&r, "Rival").speed, 1);
}

TEST(a_car_that_passes_through_meets_neither_car_nor_obstacle) {
    RIG(r, 1,
        "{" CAR ", 'Other': {'components': {" BOX_AT(
            0, 10) ", 'CarDrive': {}}}, 'Block': "
                   "{'components': {'Obstacle': {'center': [0, 20]}}}}");
    rig_drive(&r, 1, 0, 0);
    rig_do(&r, EFFECT("'name': 'ghost', 'seconds': 5, 'passesThrough': true"));
    rig_run(&r, 180);
    ck_assert_double_gt(rig_entity(&r, "Car").z, 40);
    ck_assert_uint_eq(rig_events(&r, "car.contact"), 0);
}

TEST(no_rescue_disarms_the_button) {
    RIG(r, 1, "{" CAR "}");
    r.frame.inputs[0].buttons = CAMBER_RESCUE;
    rig_do(&r, EFFECT("'name': 'held', 'seconds': 1, 'noRescue': true"));
    ck_assert_str_eq(rig_types(&r, ""), "button.pressed");
}

TEST(an_impulse_adds_to_velocity_and_spin_whatever_the_mass) {
    RIG(r, 1, "{'Car': " SEAT_AT(0, 0, "'mass': 9000, 'grip': 0, 'drag': 0") "}");
    rig_do(&r, IMPULSE("'x': 3, 'z': 4"));
    assert_near(rig_entity(&r, "Car").vx, 3);
    assert_near(rig_entity(&r, "Car").vz, 4);
    rig_do(&r, IMPULSE("'y': 5"));
    rig_await(&r, "car.tookOff", 5);
    double before = rig_entity(&r, "Car").yaw_rate;
    rig_do(&r, IMPULSE("'spin': 50"));
    ck_assert_double_eq_tol(rig_entity(&r, "Car").yaw_rate - before, 50, 0.1);
}

TEST(a_hop_is_a_parabola_on_any_ground) {
    for (const char **ground = (const char *[]){"", "," ENDLESS_ROAD, "," STRAIGHT, NULL}; *ground;
         ground++) {
        RIG(r, 1, "{" CAR "%s}", *ground);
        double y = rig_entity(&r, "Car").y;
        rig_do(&r, IMPULSE("'y': 5"));
        rig_run(&r, 29);
        ck_assert(rig_entity(&r, "Car").airborne);
        ck_assert_double_eq_tol(rig_entity(&r, "Car").y - y, 5 * 0.5 - 9.81 * 0.25 / 2, 1e-6);
        ck_assert_double_eq(number_at(rig_await(&r, "car.landed", 60), "tick"),
                            ceil(2 * 5 / 9.81 * 60));
        assert_near(rig_entity(&r, "Car").y, y);
    }
}

TEST(a_car_that_is_moved_in_mid_hop_comes_down) {
    static const char *const moves[] = {"'entity.move', 'x': 1", "'entity.move', 'along': 9",
                                        "'car.reset'"};
    for (size_t i = 0; i < 3; i++) {
        RIG(r, 1, "{" CAR "," ENDLESS_ROAD "}");
        rig_do(&r, IMPULSE("'y': 9"));
        rig_run(&r, 20);
        rig_do(&r, "{'entityId': 'Car', 'command': %s}", moves[i]);
        assert_near(rig_entity(&r, "Car").y, 0.5);
    }
}

TEST(a_car_on_the_grid_refuses_an_impulse) {
    RIG(r, 1, "{" CAR ", 'Race': {'components': {'Race': {}}}}");
    rig_do(&r, IMPULSE("'spin': 5"));
    ck_assert_str_eq(last_refusal(&r), "\"Car\" is held on the grid");
}

TEST(a_wall_stops_the_thinnest_car_that_is_hurled_at_it) {
    RIG(r, 1, "sled");
    rig_await(&r, "race.started", 200);
    fixture_command(&r.frame, "{'command': 'set', 'entityId': 'Sled', 'component': "
                              "'MeshPrimitive', 'props': {'depth': 0}}");
    fixture_command(&r.frame, "{'command': 'entity.move', 'entityId': 'Sled', 'along': 6}");
    rig_do(&r, "{'command': 'car.impulse', 'entityId': 'Sled', 'x': 1000}");
    ck_assert_double_lt(rig_entity(&r, "Sled").across, 7 + 3);
}
