#include "tests/core/rig.h"

#define OIL(chance)                                                                                \
    "'Oil': {'components': {'Pool': {'size': 1}, 'SurfacePatch': {'halfWidth': 1, 'halfDepth': "   \
    "2}}}, 'Strew': {'components': {'RoadScatter': {'pool': 'Oil', 'chance': " #chance "}}}"
#define PARKED "'Road': {'components': {'RoadTreadmill': {'scrollSpeed': 0, 'player': 'Car'}}}"

/* A sum over the patches between two z's that tells one layout from another. */
static double layout_between(const rig *r, double from, double to) {
    double sum = 0;
    camber_entity patch;
    for (uint32_t at = 0; camber_world_next(r->world, CAMBER_ROLE_PATCH, &at, &patch);)
        sum += patch.z > from && patch.z < to ? round(1e6 * (patch.z + 1000 * patch.x)) : 0;
    return sum;
}

TEST(each_covered_stretch_has_one_instance_with_room_for_every_ring) {
    RIG(r, 3, "{" CAR "," PARKED "," OIL(1) "}");
    rig_run(&r, 1);
    ck_assert_uint_eq(rig_count(&r, CAMBER_ROLE_PATCH), 12);
    rig_move(&r, "Car#2", 0, 100);
    ck_assert_uint_eq(rig_count(&r, CAMBER_ROLE_PATCH), 17);
    rig_move(&r, "Car#2", 0, 1000);
    rig_move(&r, "Car#3", 0, 2000);
    ck_assert_uint_eq(rig_count(&r, CAMBER_ROLE_PATCH), 36);
    camber_entity patch;
    for (uint32_t at = 0; camber_world_next(r.world, CAMBER_ROLE_PATCH, &at, &patch);)
        ck_assert(fabs(patch.x) <= 4 && fabs(remainder(patch.z, 20)) <= 8);
}

TEST(every_driver_meets_the_same_hazards) {
    RIG(r, 2, "{" CAR "," PARKED "," OIL(0.5) "}");
    rig_move(&r, "Car", 0, 5000);
    double first = layout_between(&r, 5050, 5150);
    rig_move(&r, "Car", 0, 9000);
    ck_assert_double_eq(layout_between(&r, 5050, 5150), 0);
    rig_move(&r, "Car#2", 0, 5033);
    ck_assert(first != 0 && layout_between(&r, 5050, 5150) == first);
}

TEST(scattered_things_ride_their_slab) {
    RIG(r, 1,
        "{" CAR ", 'Road': {'components': {'RoadTreadmill': {'curveAmplitude': 6}}}," OIL(1) "}");
    rig_run(&r, 1);
    camber_entity before = rig_entity(&r, "Oil:12");
    rig_run(&r, 120);
    assert_near(rig_entity(&r, "Oil:12").z, before.z - 60);
    assert_near(rig_entity(&r, "Oil:12").across, before.across);
}

TEST(adding_a_hazard_does_not_change_the_traffic) {
    const char *scene = "{" CAR "," PARKED ", 'traffic': {'components': {'Pool': {}}}, 'Traffic': "
                        "{'components': {'RoadSpawner': {'enemyChance': 0}}}%s}";
    RIG(plain, 1, scene, "");
    RIG(strewn, 1, scene, "," OIL(0.5));
    for (int i = 0; i < 3; i++)
        ck_assert_double_eq(number_at(rig_await(&plain, "roadSpawner.spawned", 999), "speed"),
                            number_at(rig_await(&strewn, "roadSpawner.spawned", 999), "speed"));
}
