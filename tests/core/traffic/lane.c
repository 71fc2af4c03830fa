#include "tests/core/rig.h"

#define PI 3.141592653589793
#define BENDS "'curveAmplitude': 12, 'curveWavelength': 200"
#define FLOW(velocity, more)                                                                       \
    "'Van': {'components': {'Pool': {'name': 'traffic'}, 'Velocity': {" velocity "}}}, "           \
    "'Flow': {'components': {'RoadSpawner': {'player': 'Car', 'enemyChance': 0, 'maxAlive': 1, "   \
    "'speedJitter': 0, 'releaseAhead': 0, 'laneCount': 1, 'laneOffset': 3" more "}}}"

TEST(traffic_keeps_its_lane_on_a_winding_road_that_scrolls_or_not) {
    for (int scroll = 0; scroll <= 10; scroll += 10) {
        RIG(r, 1,
            "{'Car': " SEAT_AT(0, 0, "'holdZ': true") ", " FLOW(
                "",
                ", " BENDS) ", 'Road': {'components': {'RoadTreadmill': {'scrollSpeed': %d, " BENDS
                            "}}}}",
            scroll);
        rig_await(&r, "roadSpawner.spawned", 100);
        for (int second = 0; second < 20; second++) {
            rig_run(&r, 60);
            camber_entity van = rig_entity(&r, "traffic:0");
            double slope = 12 * PI / 100 * cos(van.z * PI / 100);
            assert_near(van.x, 3 + 12 * sin(van.z * PI / 100));
            assert_near(van.yaw, atan(slope));
            assert_near(van.vz, 18 / hypot(1, slope) - scroll);
            assert_near(van.y, 0.5);
        }
    }
}

TEST(traffic_keeps_its_lane_its_height_and_its_speed_on_a_track) {
    RIG(r, 1,
        "{" CAR
        ", " FLOW("", "") ", 'Course': {'components': {'Track': {'generate': {'seed': 2}}}}}");
    const camber_track *track = camber_scene_about(camber_world_scene(r.world)).track;
    rig_await(&r, "roadSpawner.spawned", 100);
    for (int second = 0; second < 25; second++) {
        rig_run(&r, 59);
        camber_entity before = rig_entity(&r, "traffic:0");
        rig_run(&r, 1);
        camber_entity van = rig_entity(&r, "traffic:0");
        camber_place place = camber_track_find(track, van.x, van.y, van.z);
        double surface[3];
        camber_track_position(track, place, surface);
        ck_assert_double_eq_tol(place.across, 3, 1e-6);
        ck_assert_double_eq_tol(van.y, surface[1] + 0.5, 1e-6);
        ck_assert_double_eq_tol(hypot(van.x - before.x, van.z - before.z) * 60, 18, 0.3);
    }
}

TEST(oncoming_traffic_stops_at_the_start_of_an_open_track) {
    RIG(r, 1,
        "{" CAR
        ", " FLOW("'velocity': [0, 0, -1]", "") ", 'Course': {'components': {'Track': {'points': "
                                                "[{'x': 0, 'z': 0}, {'x': 300, 'z': 0}]}}}}");
    rig_await(&r, "roadSpawner.spawned", 100);
    assert_near(rig_entity(&r, "traffic:0").vx, -18);
    rig_run(&r, 600);
    camber_entity van = rig_entity(&r, "traffic:0");
    ck_assert(van.x == 0 && van.speed == 0);
}
