#include "tests/core/rig.h"

#define POOL(name, size, more)                                                                     \
    "'" name "s': {'components': {'Pool': {'name': '" name "', 'size': " #size "}, " BOX_AT(0, 0)  \
        more "}}"
#define POOLS POOL("traffic", 64, "") "," POOL("enemy", 64, "")
#define SPAWNER(props) "'Traffic': {'components': {'RoadSpawner': {'player': 'Car', " props "}}}"
#define SCENE(props) "{" CAR "," POOLS "," SPAWNER(props) "}"
#define PLAIN "'spawnAheadJitter': 0, 'enemyChance': 0, 'interval': 0.1, "
#define SPAWNED "roadSpawner.spawned"
#define DESPAWNED "roadSpawner.despawned"

TEST(the_first_car_comes_after_one_interval_through_the_pool) {
    RIG(r, 1, SCENE("'laneCount': 1, 'spawnAheadJitter': 0, 'speedJitter': 0, 'enemyChance': 0"));
    rig_run(&r, 66);
    ck_assert_str_eq(rig_types(&r, ""),
                     "pool.spawn pool.acquired pool.spawned roadSpawner.spawned");
    ck_assert_str_eq(fixture_text(rig_event(&r, "pool.spawn", 0)),
                     "{'type':'pool.spawn','tick':66,'pool':'traffic','x':0,'y':0.5,'z':90,'"
                     "spawnerId':'Traffic','speed':18,'lane':0,'enemy':false}");
    ck_assert_str_eq(fixture_text(rig_event(&r, SPAWNED, 0)),
                     "{'type':'roadSpawner.spawned','tick':66,'entityId':'traffic:0','spawnerId':'"
                     "Traffic','pool':'traffic','lane':0,'x':0,'z':90,'enemy':false,'speed':18}");
    ck_assert_double_eq(number_at(rig_event(&r, "pool.acquired", 0), "speed"), 18);
    ck_assert_int_eq(rig_entity(&r, "traffic:0").kind, CAMBER_TRAFFIC);
}

TEST(rolls_follow_the_defaults_and_spread_over_the_lanes) {
    RIG(r, 1, SCENE("'interval': 0"));
    int lanes[3] = {0}, enemies = 0;
    double nearest = 1e9, furthest = 0, widest = 0;
    for (int i = 0; i < 900; i++) {
        fixture_command(&r.frame, "{'command': 'roadSpawner.clear'}");
        camber_value car = rig_await(&r, SPAWNED, 1);
        bool enemy = camber_bool(camber_get(car, "enemy"));
        lanes[(int)number_at(car, "lane")]++;
        enemies += enemy;
        assert_near(number_at(car, "x"), (number_at(car, "lane") - 1) * 3.2);
        ck_assert_str_eq(text_at(car, "pool"), enemy ? "enemy" : "traffic");
        nearest = fmin(nearest, number_at(car, "z"));
        furthest = fmax(furthest, number_at(car, "z"));
        widest = fmax(widest, fabs(number_at(car, "speed") / (enemy ? 30 : 18) - 1));
    }
    ck_assert(lanes[0] > 250 && lanes[1] > 250 && lanes[2] > 250);
    ck_assert(enemies > 220 && enemies < 320);
    ck_assert(nearest >= 90 && nearest < 91 && furthest > 129 && furthest <= 130);
    ck_assert(widest > 0.14 && widest <= 0.15);
}

TEST(lanes_follow_the_offset_and_the_curve) {
    RIG(r, 1,
        SCENE(PLAIN "'laneCount': 2, 'laneSpacing': 4, 'laneOffset': 10, 'spawnY': 2, "
                    "'curveAmplitude': 5"));
    camber_value car = rig_await(&r, SPAWNED, 10);
    assert_near(number_at(car, "x"),
                8 + 4 * number_at(car, "lane") - 5); /* z 90 is three quarters of 120 */
    ck_assert_double_eq(rig_entity(&r, "traffic:0").y, 2);
}

TEST(blocked_lanes_keep_the_timer_hot_but_bank_no_burst) {
    RIG(r, 1, SCENE(PLAIN));
    rig_run(&r, 600);
    ck_assert_uint_eq(rig_events(&r, SPAWNED), 3);
    rig_move(&r, "Car", 0, 23.99);
    ck_assert_uint_eq(rig_events(&r, SPAWNED), 3);
    rig_move(&r, "Car", 0, 24);
    ck_assert_uint_eq(rig_events(&r, SPAWNED), 4);
    rig_run(&r, 5);
    ck_assert_uint_eq(rig_events(&r, SPAWNED), 4);
    rig_run(&r, 1);
    ck_assert_uint_eq(rig_events(&r, SPAWNED), 5);
}

TEST(a_car_beyond_the_spawn_point_blocks_its_lane) {
    RIG(r, 1, SCENE(PLAIN "'laneCount': 1"));
    rig_run(&r, 6);
    rig_move(&r, "traffic:0", 0, 190);
    rig_run(&r, 60);
    ck_assert_uint_eq(rig_events(&r, SPAWNED), 1);
}

TEST(retiring_frees_the_slot_and_the_lane_in_the_same_tick) {
    RIG(r, 1, SCENE(PLAIN "'laneCount': 1, 'maxAlive': 1"));
    rig_run(&r, 60);
    rig_move(&r, "Car", 0, 130);
    ck_assert_uint_eq(rig_events(&r, DESPAWNED), 0);
    rig_forget(&r);
    rig_move(&r, "Car", 0, 130.01);
    ck_assert_str_eq(rig_types(&r, ""),
                     "entity.moved pool.release pool.released roadSpawner.despawned pool.spawn "
                     "pool.acquired pool.spawned roadSpawner.spawned");
    ck_assert_str_eq(fixture_text(rig_event(&r, DESPAWNED, 0)),
                     "{'type':'roadSpawner.despawned','tick':62,'entityId':'traffic:0','spawnerId':"
                     "'Traffic','z':90,'reason':'behind','playerEntityId':'Car'}");
    assert_near(rig_entity(&r, "traffic:0").z, 220.01);
}

TEST(cars_retire_ahead_unless_that_net_is_off) {
    for (int net = 0; net <= 200; net += 200) {
        RIG(r, 1, SCENE(PLAIN "'maxAlive': 1, 'releaseAhead': %d"), net);
        rig_run(&r, 6);
        rig_move(&r, "Car", 0, -111);
        ck_assert_uint_eq(rig_events(&r, DESPAWNED), net ? 1 : 0);
        if (net)
            ck_assert_str_eq(text_at(rig_event(&r, DESPAWNED, 0), "reason"), "ahead");
    }
}

TEST(a_parked_stream_still_retires) {
    RIG(r, 1, SCENE(PLAIN));
    rig_run(&r, 6);
    rig_do(&r, "{'command': 'roadSpawner.spawning.set', 'spawning': false}");
    rig_move(&r, "Car", 0, 500);
    rig_run(&r, 60);
    ck_assert(rig_events(&r, SPAWNED) == 1 && rig_events(&r, DESPAWNED) == 1);
    fixture_command(
        &r.frame,
        "{'command': 'roadSpawner.spawning.set', 'entityId': 'Traffic', 'spawning': true}");
    rig_await(&r, SPAWNED, 6);
}

TEST(a_disabled_spawner_does_nothing_at_all) {
    RIG(r, 1, SCENE(PLAIN));
    rig_run(&r, 6);
    rig_do(&r, "{'command': 'set', 'entityId': 'Traffic', 'component': 'RoadSpawner', 'props': "
               "{'enabled': false}}");
    rig_move(&r, "Car", 0, 500);
    ck_assert(rig_has(&r, "traffic:0"));
}

TEST(clear_retires_everything) {
    RIG(r, 1, SCENE(PLAIN));
    rig_run(&r, 18);
    rig_do(&r, "{'command': 'roadSpawner.clear', 'entityId': 'Traffic'}");
    ck_assert_uint_eq(rig_count(&r, CAMBER_ROLE_CAR), 1);
    ck_assert_str_eq(text_at(rig_event(&r, DESPAWNED, 2), "reason"), "cleared");
}

TEST(max_alive_caps_the_spawner_and_a_full_pool_gives_up_its_oldest) {
    RIG(capped, 1, SCENE(PLAIN "'minLaneGap': 0"));
    rig_run(&capped, 600);
    ck_assert_uint_eq(rig_events(&capped, SPAWNED), 8);

    RIG(r, 1, "{" CAR "," POOL("traffic", 2, "") "," SPAWNER(PLAIN "'minLaneGap': 0") "}");
    rig_run(&r, 24);
    ck_assert_uint_eq(rig_count(&r, CAMBER_ROLE_CAR), 3);
    ck_assert_str_eq(text_at(rig_event(&r, "pool.released", 0), "entityId"), "traffic:0");
    ck_assert_str_eq(text_at(rig_event(&r, "pool.released", 1), "entityId"), "traffic:1");
}

TEST(a_destroyed_car_drops_out_of_the_ledger_silently) {
    RIG(r, 1, SCENE(PLAIN "'maxAlive': 1"));
    rig_run(&r, 60);
    rig_forget(&r);
    rig_do(&r, "{'command': 'entity.remove', 'entityId': 'traffic:0'}");
    ck_assert_str_eq(rig_types(&r, ""),
                     "entity.removed pool.spawn pool.acquired pool.spawned roadSpawner.spawned");
}

TEST(a_release_by_someone_else_keeps_the_count_true) {
    RIG(r, 1, SCENE(PLAIN "'maxAlive': 1"));
    rig_run(&r, 60);
    rig_do(&r, "{'command': 'pool.release', 'entityId': 'traffic:0'}");
    ck_assert(rig_events(&r, SPAWNED) == 2 && rig_events(&r, DESPAWNED) == 0);
}

TEST(requests_to_a_missing_pool_are_dropped) {
    RIG(r, 1, "{" CAR "," SPAWNER("") "}");
    rig_run(&r, 132);
    ck_assert_str_eq(rig_types(&r, ""), "pool.spawn pool.spawn");
}

TEST(a_car_with_nothing_to_drive_it_sits_where_it_was_put) {
    RIG(r, 1, SCENE(PLAIN));
    rig_run(&r, 300);
    ck_assert_double_eq(rig_entity(&r, "traffic:0").z, 90);
}

TEST(the_rolled_speed_reaches_car_drive_and_velocity) {
    const char *movers[] = {"'CarDrive': {'keyboardControlled': false, 'maxSpeed': 5}",
                            "'Velocity': {}"};
    for (int i = 0; i < 2; i++) {
        RIG(r, 1, "{" CAR "," POOL("traffic", 1, ", %s") "," SPAWNER(PLAIN "'maxAlive': 1") "}",
            movers[i]);
        camber_value event = rig_await(&r, SPAWNED, 6);
        double speed = number_at(event, "speed"), x = number_at(event, "x");
        rig_run(&r, 120);
        assert_near(rig_entity(&r, "traffic:0").z, 90 + 2 * speed);
        assert_near(rig_entity(&r, "traffic:0").x, x);
    }
}

TEST(time_spawns_traffic_on_a_scrolling_road_which_carries_it_back) {
    RIG(r, 1,
        "{'Road': {'components': {'RoadTreadmill': {}}}," POOL(
            "traffic", 1, ", 'Velocity': {}") ",'Traffic': {'components': {'RoadSpawner': {" PLAIN
                                              "'maxAlive': 1, 'speedJitter': 0}}}," CAR "}");
    rig_run(&r, 66);
    assert_near(rig_entity(&r, "traffic:0").z, 90 + 18 - 30);
    assert_near(rig_entity(&r, "traffic:0").vz, 18 - 30);
}

static double first_speed(uint64_t run_seed, int own_seed, int reseed) {
    RIG_SEEDED(r, run_seed, 1, SCENE("'seed': %d"), own_seed);
    if (reseed) {
        rig_run(&r, 70);
        rig_do(&r, "{'command': 'roadSpawner.clear'}");
        rig_do(&r,
               "{'command': 'set', 'entityId': 'Traffic', 'component': 'RoadSpawner', 'props': "
               "{'seed': %d}}",
               reseed);
    }
    return number_at(rig_await(&r, SPAWNED, 70), "speed");
}

TEST(the_same_seeds_give_the_same_traffic_and_a_new_one_rolls_it_anew) {
    ck_assert_double_eq(first_speed(5, 1, 0), first_speed(5, 1, 0));
    ck_assert_double_ne(first_speed(5, 1, 0), first_speed(6, 1, 0));
    ck_assert_double_ne(first_speed(5, 1, 0), first_speed(5, 2, 0));
    ck_assert_double_eq(first_speed(5, 1, 2), first_speed(5, 2, 0));
}

TEST(several_drivers_take_turns_and_a_car_stays_while_any_window_holds_it) {
    RIG(r, 2, SCENE(PLAIN "'maxAlive': 2"));
    rig_move(&r, "Car#2", 0, 1000);
    rig_run(&r, 12);
    ck_assert_double_eq(number_at(rig_event(&r, SPAWNED, 0), "z"), 90);
    ck_assert_double_eq(number_at(rig_event(&r, SPAWNED, 1), "z"), 1090);
    rig_move(&r, "Car", 0, 950);
    rig_forget(&r);
    rig_do(&r, "{'command': 'roadSpawner.spawning.set', 'spawning': false}");
    rig_move(&r, "Car#2", 0, 5000);
    ck_assert(rig_has(&r, "traffic:1"));
    rig_move(&r, "Car", 0, 880);
    camber_value event = rig_event(&r, DESPAWNED, 0);
    ck_assert_str_eq(text_at(event, "reason"), "ahead");
    ck_assert_str_eq(text_at(event, "playerEntityId"), "Car");
}

TEST(no_car_appears_near_another_driver) {
    RIG(r, 2, SCENE(PLAIN));
    rig_move(&r, "Car#2", 0, 100);
    rig_run(&r, 60);
    ck_assert_uint_eq(rig_events(&r, SPAWNED), 3);
    for (size_t i = 0; i < 3; i++)
        ck_assert_double_eq(number_at(rig_event(&r, SPAWNED, i), "z"), 190);
}

TEST(extra_keys_ride_through_the_pool_and_instances_come_back_as_the_blueprint) {
    RIG(r, 0, "{'Crate': {'components': {'Pool': {}, 'Obstacle': {'halfWidth': 2}}}}");
    ck_assert(!rig_has(&r, "Crate"));
    rig_do(&r, "{'command': 'pool.spawn', 'pool': 'Crate', 'z': 7, 'loot': {'gold': [1, 2.5]}}");
    ck_assert_str_eq(fixture_text(rig_event(&r, "pool.acquired", 0)),
                     "{'type':'pool.acquired','tick':1,'entityId':'Crate:0','pool':'Crate','x':0,'"
                     "y':0,'z':7,'loot':{'gold':[1,2.5]}}");
    rig_do(&r, "{'command': 'set', 'entityId': 'Crate:0', 'component': 'Obstacle', 'props': "
               "{'halfWidth': 9}}");
    rig_do(&r, "{'command': 'pool.release', 'entityId': 'Crate:0'}");
    for (int i = 0; i < 17; i++)
        rig_do(&r, "{'command': 'pool.spawn', 'pool': 'Crate'}");
    ck_assert_double_eq(rig_entity(&r, "Crate:0").obstacle.half_width, 2);
    ck_assert_uint_eq(rig_count(&r, CAMBER_ROLE_OBSTACLE), 16);
}
