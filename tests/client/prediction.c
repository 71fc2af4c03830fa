#include "tools/client/session/prediction.h"

#include "tests/support/fixture.h"
#include "tests/support/test.h"

/* A world at `tick`, with its one car at (x, z). */
static camber_world *world_at(int tick, double x, double z) {
    camber_world *world =
        fixture_world(0, 1, "{'Car': {'tags': ['player'], 'components': {'CarDrive': {}}}}");
    camber_frame frame = {0};
    fixture_command(&frame, "{'command': 'entity.move', 'entityId': 'Car', 'x': %g, 'z': %g}", x,
                    z);
    while (tick--)
        camber_world_step(world, &frame, NULL);
    camber_frame_free(&frame);
    return world;
}

static void advance(prediction *ahead, camber_world *world) {
    prediction_advance(ahead, world, 0);
    camber_world_destroy(world);
}

static void correct(prediction *ahead, camber_world *world, double now) {
    prediction_correct(ahead, world, 0, now);
    camber_world_destroy(world);
}

static void assert_drawn(prediction *ahead, double tick, double now, double x, double z) {
    snapshot_tables drawn = {0};
    ck_assert(prediction_at(ahead, &tick, 60, now, &drawn));
    const camber_entity *car = snapshot_tables_at(&drawn, TABLE_CARS, 0);
    ck_assert_double_eq_tol(car->x, x, 1e-9);
    ck_assert_double_eq_tol(car->z, z, 1e-9);
    snapshot_tables_free(&drawn);
}

TEST(a_correction_makes_no_jump_on_screen_and_halves_every_70_ms) {
    prediction ahead = {0};
    advance(&ahead, world_at(1, 0, 1));
    advance(&ahead, world_at(2, 0, 2));
    correct(&ahead, world_at(2, 3, 6), 5);
    assert_drawn(&ahead, 1.5, 5, 0, 1.5);
    assert_drawn(&ahead, 1.5, 5.07, 1.5, 3.5);
    assert_drawn(&ahead, 1.5, 7, 3, 5.5);
    prediction_free(&ahead);
}

TEST(a_car_that_was_put_somewhere_else_is_shown_there_at_once) {
    prediction ahead = {0};
    advance(&ahead, world_at(2, 0, 0));
    correct(&ahead, world_at(2, 0, 500), 5);
    assert_drawn(&ahead, 2, 5, 0, 500);
    prediction_free(&ahead);
}

TEST(a_prediction_that_has_gone_back_is_drawn_from_there) {
    prediction ahead = {0};
    advance(&ahead, world_at(9, 0, 9));
    advance(&ahead, world_at(3, 0, 3));
    assert_drawn(&ahead, 2.5, 5, 0, 3);
    prediction_free(&ahead);
}

TEST(a_new_shot_and_new_vars_are_drawn_as_soon_as_they_are_predicted) {
    camber_world *world = fixture_world(
        0, 1,
        "{'Car': {'tags': ['player'], 'components': {'CarDrive': {}, 'Vars': {'ammo': 3}}},"
        " 'Shot': {'components': {'Pool': {'name': 'shot'}, 'Velocity': {}}}}");
    prediction ahead = {0};
    prediction_advance(&ahead, world, 0);
    camber_frame frame = {0};
    fixture_command(&frame, "{'command': 'pool.spawn', 'pool': 'shot', 'z': 10, 'speed': 60}");
    fixture_command(&frame, "{'command': 'set', 'entityId': 'Car', 'component': 'Vars',"
                            " 'props': {'ammo': 2}}");
    camber_world_step(world, &frame, NULL);
    camber_frame_free(&frame);
    advance(&ahead, world);

    snapshot_tables drawn = {0};
    ck_assert(prediction_at(&ahead, &(double){0.25}, 60, 0, &drawn));
    ck_assert_uint_eq(snapshot_tables_count(&drawn, TABLE_PROPS), 1);
    const camber_entity *shot = snapshot_tables_at(&drawn, TABLE_PROPS, 0);
    ck_assert_double_eq_tol(shot->z, 10.25, 1e-9); /* it moves 1 m in a tick */
    camber_value own = camber_get(camber_value_in(&drawn.vars.map), "Car");
    ck_assert_double_eq(camber_number(camber_get(own, "ammo")), 2);
    snapshot_tables_free(&drawn);
    prediction_free(&ahead);
}
