#include "tests/core/rig.h"

#define FIELDS(size)                                                                               \
    "'Field': {'components': {'Pool': {'size': " #size                                             \
    "}, 'Trigger': {'halfDepth': 1000, 'halfWidth': 50}, "                                         \
    "'SurfacePatch': {'halfDepth': 1000, 'halfWidth': 50}}}"

#define SHOTS(more) "'Shot': {'components': {'Pool': {'size': 3000}, 'Projectile': {}" more "}}"

TEST(every_car_is_noticed_on_every_patch_and_trigger) {
    RIG(r, 20, "{" CAR ", " FIELDS(300) "}");
    for (int i = 0; i < 300; i++)
        fixture_command(&r.frame, "{'command': 'pool.spawn', 'pool': 'Field'}");
    rig_run(&r, 2);
    ck_assert_uint_eq(rig_events(&r, "surfacePatch.entered"), 6000);
    ck_assert_uint_eq(rig_events(&r, "trigger.entered"), 6000);
}

TEST(a_world_that_could_miss_a_touch_is_refused) {
    camber_scene *scene = fixture_scene(
        "{" FIELDS(8192) ", 'Van': {'components': {'Pool': {'size': 1025}, 'CarDrive': {}}}}");
    camber_error error;
    ck_assert(!camber_world_create(scene, NULL, &error));
    assert_contains(error.message, "cars times its patches");
    camber_scene_release(scene);
}

TEST(so_is_an_added_entity_that_could_make_it) {
    RIG(r, 0, "{" FIELDS(8191) ", 'World': {'components': {'Rules': {'reserve': 8192}}}}");
    for (int i = 0; i < 129; i++) /* 128 cars by 8,192 patches are 2^20 */
        fixture_command(&r.frame,
                        "{'command': 'entity.add', 'entityId': 'Van%d', 'components': {'CarDrive': "
                        "{}, 'MeshPrimitive': {'position': [0, 0, %d]}}}",
                        i, 10 * i);
    rig_run(&r, 1);
    ck_assert_uint_eq(rig_events(&r, "entity.added"), 128);
    assert_contains(text_at(rig_event(&r, "command.refused", 0), "reason"), "may come to 1048576");
}

TEST(shots_are_bounded_by_what_each_must_look_at) {
    for (int hittable = 0; hittable < 2; hittable++) {
        camber_scene *scene =
            fixture_scene(hittable ? "{" SHOTS(", 'Trigger': {}") "}" : "{" SHOTS("") "}");
        camber_error error;
        camber_world *world = camber_world_create(scene, NULL, &error);
        ck_assert_int_eq(!world, hittable); /* 3,000 squared is over 2^23 */
        if (hittable)
            assert_contains(error.message, "shots times its other entities may come to 8388608");
        camber_world_destroy(world);
        camber_scene_release(scene);
    }
}

TEST(entities_are_found_by_id_among_many_vacant_slots) {
    RIG(r, 1, "{" CAR ", " FIELDS(8192) "}");
    rig_do(&r, "{'command': 'pool.spawn', 'pool': 'Field'}");
    rig_do(&r, "{'command': 'pool.spawn', 'pool': 'Field'}");
    rig_do(&r, "{'command': 'pool.release', 'entityId': 'Field:0'}");
    ck_assert(rig_has(&r, "Car") && !rig_has(&r, "Field:0") && rig_has(&r, "Field:1"));
}

TEST(a_ring_grows_only_as_far_as_its_scatter_can_fill_it) {
    RIG(r, 4,
        "{" CAR ", 'Oil': {'components': {'Pool': {'size': 1}, 'SurfacePatch': {}}}, 'Road': "
        "{'components': "
        "{'RoadTreadmill': {'player': 'Car', 'scrollSpeed': 0}, 'RoadScatter': {'pool': 'Oil', "
        "'chance': 1}}}}");
    for (uint32_t seat = 0; seat < 4; seat++)
        rig_move(&r, camber_world_seat_id(r.world, seat), 0, 5000.0 * seat);
    for (int count = 22; count <= 23; count++) /* 14 stretches, and a quarter of the reserve */
        rig_do(&r,
               "{'command': 'set', 'entityId': 'Road', 'component': 'RoadTreadmill', 'props': "
               "{'segmentCount': %d}}",
               count);
    ck_assert_uint_eq(rig_count(&r, CAMBER_ROLE_PATCH), 88);
    assert_contains(text_at(rig_event(&r, "command.refused", 0), "reason"),
                    "room for 22 slabs; raise Rules.reserve");
}
