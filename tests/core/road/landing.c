#include "tests/core/rig.h"

/* It climbs 1 m in 20 towards -Z, so right is +X. */
#define HILL                                                                                       \
    CAR ", 'Course': {'components': {'Track': {'points': [{'x': 0, 'z': 0}, {'x': 0, 'y': 20, "    \
        "'z': -400}]}}}"
#define SLICKS                                                                                     \
    "'Slick': {'components': {'MeshPrimitive': {}, 'SurfacePatch': {}, 'Pool': {'name': "          \
    "'slick'}}}"
#define COINS                                                                                      \
    "'Coin': {'components': {'MeshPrimitive': {'position': [0, 1.5, 0]}, 'Trigger': {}, 'Pool': "  \
    "{'name': 'coin'}}}"

#define assert_close(got, wanted) ck_assert_double_eq_tol(got, wanted, 1e-6)

TEST(a_spawn_goes_along_and_across_and_lands_on_the_road) {
    RIG(r, 1, "{" HILL ", " SLICKS ", " COINS "}");
    rig_do(&r, "{'command': 'pool.spawn', 'pool': 'slick', 'along': 300, 'across': 3}");
    rig_do(&r, "{'command': 'pool.spawn', 'pool': 'slick', 'x': 0, 'z': -200}");
    rig_do(&r, "{'command': 'pool.spawn', 'pool': 'slick', 'x': 0, 'y': 0, 'z': -200}");
    rig_do(&r, "{'command': 'pool.spawn', 'pool': 'coin', 'z': -100}");
    camber_entity first = rig_entity(&r, "slick:0");
    assert_close(first.x, 3);
    assert_close(first.y, 300 / sqrt(401));
    assert_close(first.z, -20 * 300 / sqrt(401));
    assert_close(cos(first.yaw), -1);
    assert_close(number_at(rig_event(&r, "pool.acquired", 0), "y"), first.y);
    assert_close(rig_entity(&r, "slick:1").y, 10);
    assert_close(rig_entity(&r, "slick:2").y, 0);
    assert_close(rig_entity(&r, "coin:0").y, 5 + 1.5);
}

TEST(along_follows_an_endless_road_s_bends) {
    RIG(r, 1,
        "{" SLICKS ", " CAR ", 'Road': {'components': {'RoadTreadmill': {'scrollSpeed': 0, "
        "'curveAmplitude': 12, 'curveWavelength': 200}}}}");
    rig_do(&r, "{'command': 'pool.spawn', 'pool': 'slick', 'along': 50, 'across': 2}");
    assert_close(rig_entity(&r, "slick:0").x, 14);
    assert_close(rig_entity(&r, "slick:0").z, 50);
}

TEST(whatever_is_placed_with_no_y_lands) {
    RIG(r, 1,
        "{" HILL ", 'Oil': {'components': {'MeshPrimitive': {'position': {'x': 1, 'z': -40}}, "
        "'SurfacePatch': {}}}, "
        "'Block': {'components': {'Obstacle': {'center': [0, -80]}}}, "
        "'Buried': {'components': {'MeshPrimitive': {'position': [0, 0, -80]}, 'Trigger': {}}}}");
    assert_close(rig_entity(&r, "Oil").y, 2);
    assert_close(rig_entity(&r, "Block").y, 4 + 0.5);
    assert_close(rig_entity(&r, "Buried").y, 0);
    rig_move(&r, "Oil", 0, -300);
    assert_close(rig_entity(&r, "Oil").y, 15);
    rig_do(&r, "{'command': 'set', 'entityId': 'Block', 'component': 'Obstacle', 'props': "
               "{'center': [0, -120]}}");
    assert_close(rig_entity(&r, "Block").y, 6 + 0.5);
    rig_do(&r, "{'command': 'set', 'entityId': 'Oil', 'component': 'MeshPrimitive', 'props': "
               "{'position': {'x': 0, 'z': -20}}}");
    assert_close(rig_entity(&r, "Oil").y, 1);
    rig_do(&r, "{'command': 'entity.add', 'entityId': 'Gate', 'components': {'Trigger': {}, "
               "'MeshPrimitive': {'height': 4, 'position': {'x': 0, 'z': -200}}}}");
    assert_close(rig_entity(&r, "Gate").y, 10 + 2);
}

TEST(a_fixture_that_nothing_places_is_refused_except_under_rules_1) {
    const char *const parts[] = {"SurfacePatch", "Trigger", "Obstacle"};
    for (int i = 0; i < 3; i++) {
        camber_error error;
        camber_value document = fixture_value("{'Lost': {'components': {'%s': {}}}}", parts[i]);
        ck_assert(!camber_scene_load(document, NULL, &error));
        assert_contains(error.message, parts[i]);
        assert_contains(error.message, "nothing places it");
        camber_scene *old = camber_scene_load(document, &(camber_load_options){.rules = 1}, NULL);
        ck_assert(old);
        camber_scene_release(old);
        ck_assert(!camber_command_check(
            fixture_value("{'command': 'entity.add', 'entityId': 'Lost', 'components': {'%s': {}}}",
                          parts[i]),
            &error));
        assert_contains(error.message, "nothing places it");
    }
}
