#include "tests/core/game/game_rig.h"

#include <stdio.h>

#define PI 3.141592653589793
#define SHOTS(props)                                                                               \
    "'Shell': {'components': {'Pool': {'name': 'shell'}, 'Projectile': {" props "}}}"
#define FIRE(more) "{'command': 'pool.spawn', 'pool': 'shell', " more "}"
#define TARGET_AT(x, z) "'Target': {'components': {" BOX_AT(x, z) ", 'CarDrive': {}}}"
#define RATE "'Settings': {'components': {'Rules': {'tickRate': %d}}}"
#define WALLED_ROAD(props)                                                                         \
    "'Road': {'components': {'RoadTreadmill': {'player': 'Car', 'laneWidth': 10, 'verge': "        \
    "'wall', 'curveAmplitude': 0, " props "}}}"

static const int rates[] = {10, 60, 240};

/* A ring of radius 60 that rises and falls by 4 m. */
static const char *hilly_ring(void) {
    static char points[4096];
    size_t used = 0;
    for (int i = 0; i < 36; i++)
        used += (size_t)snprintf(
            points + used, sizeof points - used, "%s{'x': %.9f, 'y': %.9f, 'z': %.9f, 'width': 12}",
            i ? "," : "", 60 * cos(i * PI / 18), 4 * sin(i * PI / 9), -60 * sin(i * PI / 18));
    return points;
}

#define RING "'Course': {'components': {'Track': {'closed': true, 'points': [%s]}}}"
#define WALLED_RING                                                                                \
    "'Course': {'components': {'Track': {'closed': true, 'points': [%s]}, 'TrackSurface': "        \
    "{'section': [{'from': 'left', 'height': 1, 'wall': true}, {'from': 'left'}, {'from': "        \
    "'right', 'wall': true}, {'from': 'right', 'height': 1}]}}}"

TEST(a_fast_shot_meets_the_face_of_a_car_at_any_tick_rate) {
    for (size_t i = 0; i < 3; i++) {
        RIG(r, 1, "{" CAR "," TARGET_AT(0, 150) "," SHOTS("") "," RATE "}", rates[i]);
        fixture_command(&r.frame, FIRE("'owner': 'Car', 'speed': 1000"));
        camber_value hit = rig_await(&r, "projectile.hit", 99);
        ck_assert_str_eq(text_at(hit, "otherEntityId"), "Target");
        ck_assert_str_eq(text_at(hit, "ownerEntityId"), "Car");
        ck_assert_str_eq(text_at(hit, "kind"), "car");
        assert_near(number_at(hit, "z"), 150 - 2 - 0.3);
        ck_assert_double_eq(number_at(hit, "tick"), ceil(147.7 / 1000 * rates[i]));
        ck_assert(!rig_has(&r, "shell:0"));
    }
}

TEST(a_car_that_crosses_a_shot_within_one_tick_is_hit) {
    RIG(r, 1, "{" CAR "," TARGET_AT(-50, 30) "," SHOTS("") "," RATE "}", 10);
    rig_launch(&r, "Target", -50, 30, PI / 2, 1000);
    rig_do(&r, FIRE("'z': 30, 'speed': 0"));
    ck_assert_uint_eq(rig_events(&r, "projectile.hit"), 1);
}

TEST(a_shot_that_misses_expires) {
    RIG(r, 1, "{" CAR "," TARGET_AT(1.21, 30) "," SHOTS("'seconds': 2") "}");
    rig_do(&r, FIRE("'owner': 'Car'"));
    ck_assert_uint_eq(rig_entity(&r, "shell:0").roles, CAMBER_ROLE_PROP);
    assert_near(number_at(rig_await(&r, "projectile.expired", 119), "z"), 120);
    ck_assert_str_eq(rig_types(&r, "pro"), "projectile.expired");
    ck_assert(!rig_has(&r, "shell:0"));
}

TEST(a_shot_spares_its_owner_only_at_first) {
    RIG(r, 1, "{" CAR "," SHOTS("'speed': 0, 'ownerSeconds': 0.5") "}");
    fixture_command(&r.frame, FIRE("'owner': 'Car'"));
    ck_assert_double_eq(number_at(rig_await(&r, "projectile.hit", 60), "tick"), 31);
}

TEST(a_shot_bounces_between_walls_until_its_bounces_are_spent) {
    for (size_t i = 0; i < 3; i++) {
        RIG(r, 1,
            "{" CAR "," WALLED_ROAD("'scrollSpeed': 0") "," SHOTS("'bounces': 2") "," RATE "}",
            rates[i]);
        rig_do(&r, FIRE("'z': 20, 'yaw': %.17g"), PI / 2);
        rig_run(&r, rates[i]);
        ck_assert_uint_eq(rig_events(&r, "projectile.hit"), 3);
        for (size_t n = 0; n < 3; n++) {
            camber_value hit = rig_event(&r, "projectile.hit", n);
            ck_assert_str_eq(text_at(hit, "otherEntityId"), "Road");
            ck_assert_double_eq_tol(number_at(hit, "x"), (n % 2 ? -4.7 : 4.7), 1e-3);
            ck_assert_double_eq(number_at(hit, "tick"),
                                ceil((4.7 + 9.4 * (double)n) / 60 * rates[i]));
            ck_assert(camber_bool(camber_get(hit, "bounced")) == (n < 2));
        }
    }
}

TEST(a_shot_leaves_an_obstacle_at_the_angle_that_it_came) {
    RIG(r, 1,
        "{" CAR "," SHOTS("'bounces': 1") ", 'Block': {'components': {'Obstacle': {'center': [0, "
                                          "30], 'halfWidth': 50}}}}");
    fixture_command(&r.frame, FIRE("'owner': 'Car', 'yaw': 0.5"));
    ck_assert_str_eq(text_at(rig_await(&r, "projectile.hit", 60), "kind"), "obstacle");
    rig_run(&r, 10);
    assert_near(rig_entity(&r, "shell:0").yaw, PI - 0.5);
    ck_assert_uint_eq(rig_events(&r, "projectile.hit"), 1);
}

TEST(a_shot_hits_the_triggers_that_its_tag_names) {
    RIG(r, 1,
        "{" CAR "," SHOTS("'triggerTag': 'mine'") ", 'Gate': {'components': {" BOX_AT(
            0,
            10) ", 'Trigger': {}}}, 'Mine': {'tags': ['mine'], 'components': {" BOX_AT(0.6,
                                                                                       30) ", "
                                                                                           "'Trigge"
                                                                                           "r': "
                                                                                           "{'"
                                                                                           "shape':"
                                                                                           " 'disc'"
                                                                                           ", "
                                                                                           "'radius"
                                                                                           "': "
                                                                                           "0.7}}}"
                                                                                           "}");
    fixture_command(&r.frame, FIRE("'owner': 'Car'"));
    camber_value hit = rig_await(&r, "projectile.hit", 60);
    ck_assert_str_eq(text_at(hit, "otherEntityId"), "Mine");
    assert_near(number_at(hit, "z"), 30 - 0.8); /* a triangle of 0.6, 0.8 and 1 */
}

TEST(a_shot_passes_a_car_that_hops_or_passes_through) {
    static const char *const dodges[] = {
        "'car.impulse', 'y': 6", "'car.effect', 'name': 'a', 'seconds': 2, 'passesThrough': true"};
    for (size_t i = 0; i < 2; i++) {
        RIG(r, 1, "{" CAR "," TARGET_AT(0, 30) "," SHOTS("") "}");
        fixture_command(&r.frame, "{'entityId': 'Target', 'command': %s}", dodges[i]);
        rig_do(&r, FIRE("'owner': 'Car'"));
        rig_run(&r, 60);
        ck_assert_uint_eq(rig_events(&r, "projectile.hit"), 0);
    }
}

TEST(a_homing_shot_turns_at_its_rate_and_forgets_a_target_that_has_gone) {
    RIG(r, 1, "{" CAR "," TARGET_AT(60, 0) "," SHOTS("'turnRate': 3") "}");
    rig_do(&r, FIRE("'owner': 'Car', 'target': 'Target'"));
    assert_near(rig_entity(&r, "shell:0").yaw, 3.0 / 60);
    ck_assert_str_eq(text_at(rig_await(&r, "projectile.hit", 120), "otherEntityId"), "Target");
    rig_do(&r, FIRE("'owner': 'Car', 'target': 'Target'"));
    rig_do(&r, "{'command': 'entity.active.set', 'entityId': 'Target', 'active': false}");
    rig_do(&r, "{'command': 'entity.active.set', 'entityId': 'Target', 'active': true}");
    assert_near(rig_entity(&r, "shell:0").yaw, 3.0 / 60);
}

#define VANS "'Van': {'components': {'Pool': {'name': 'van'}, 'CarDrive': {}}}"
#define SPAWN_VAN(place) "{'command': 'pool.spawn', 'pool': 'van', " place "}"
#define RELEASE_VAN "{'command': 'pool.release', 'entityId': 'van:0'}"

TEST(a_shot_does_not_home_on_the_next_instance_with_its_targets_id) {
    for (int ticks = 0; ticks < 2; ticks++) {
        RIG(r, 1, "{" CAR "," VANS "," SHOTS("'turnRate': 3") "}");
        rig_do(&r, SPAWN_VAN("'z': 100"));
        fixture_command(&r.frame, FIRE("'owner': 'Car', 'target': 'van:0'"));
        rig_run(&r, ticks);
        fixture_command(&r.frame, RELEASE_VAN);
        rig_do(&r, SPAWN_VAN("'x': 60"));
        assert_near(rig_entity(&r, "shell:0").yaw, 0);
        rig_do(&r, "{'command': 'set', 'entityId': 'shell:0', 'component': 'Projectile', "
                   "'props': {'target': 'van:0'}}");
        assert_near(rig_entity(&r, "shell:0").yaw, 3.0 / 60);
    }
}

TEST(a_shot_does_not_spare_the_next_instance_with_its_owners_id) {
    RIG(r, 1, "{" CAR "," VANS "," SHOTS("") "}");
    rig_do(&r, SPAWN_VAN("'z': 20"));
    rig_do(&r, FIRE("'owner': 'van:0'"));
    fixture_command(&r.frame, RELEASE_VAN);
    rig_do(&r, SPAWN_VAN("'z': 40"));
    assert_near(number_at(rig_await(&r, "projectile.hit", 30), "z"), 40 - 2 - 0.3);
}

TEST(a_shot_that_follows_the_road_keeps_its_lane_and_height_over_hills) {
    for (size_t i = 0; i < 3; i++) {
        RIG(r, 1, "{" CAR "," RING "," SHOTS("'followsRoad': true, 'seconds': 9") "," RATE "}",
            hilly_ring(), rates[i]);
        rig_do(&r, FIRE("'along': 20, 'across': 3"));
        rig_run(&r, 3 * rates[i] - 1);
        camber_entity shot = rig_entity(&r, "shell:0");
        double angle = atan2(-shot.z, shot.x);
        ck_assert_double_eq_tol(hypot(shot.x, shot.z), 63, 0.05);
        ck_assert_double_eq_tol(shot.along, 20 + 180 * 60 / 63.0, 1);
        ck_assert_double_eq_tol(shot.y, 4 * sin(2 * angle) + 0.5, 0.05);
    }
}

TEST(a_shot_homes_round_a_track_where_a_straight_one_meets_the_wall) {
    for (int follows = 0; follows < 2; follows++) {
        RIG(r, 2, "{" CAR "," WALLED_RING "," SHOTS("'followsRoad': %s") "}", hilly_ring(),
            follows ? "true" : "false");
        rig_do(&r, "{'command': 'entity.move', 'entityId': 'Car#2', 'along': 130, 'across': -4}");
        fixture_command(&r.frame, FIRE("'owner': 'Car', 'target': 'Car#2'"));
        ck_assert_str_eq(text_at(rig_await(&r, "projectile.hit", 180), "otherEntityId"),
                         follows ? "Car#2" : "Course");
    }
}

TEST(a_scrolling_road_carries_a_shot) {
    RIG(r, 1,
        "{'Car': " SEAT_AT(0, 0, "'holdZ': true") "," WALLED_ROAD("'scrollSpeed': 40") "," SHOTS(
            "") ", 'Crate': {'components': {'Pool': {'name': 'crate'}, 'Obstacle': {}}}}");
    fixture_command(&r.frame, "{'command': 'pool.spawn', 'pool': 'crate', 'z': 61}");
    fixture_command(&r.frame, FIRE("'owner': 'Car', 'speed': 60"));
    camber_value hit = rig_await(&r, "projectile.hit", 70);
    ck_assert_double_eq(number_at(hit, "tick"), 60); /* 59.7 m, closing at 60 m/s */
    assert_near(number_at(hit, "z"), 61 - 40 - 1.3);
}

TEST(a_handler_reads_the_shot_before_it_goes_back_in_the_same_step) {
    GAME_RIG(r, 1,
             "," TARGET_AT(0, 20) ", 'Shell': {'components': {'Pool': {'name': 'shell'}, "
                                  "'Projectile': {}, 'Vars': {'damage': 0}}}",
             "on(`start`, () => { command(`pool.spawn`, {pool: `shell`, owner: entity(`Car`), "
             "target: null}).vars.damage = 7 }); on(`projectile.hit`, (e) => console.log(tick, "
             "entity(e.entityId).vars.damage)); on(`pool.released`, (e) => console.log(tick, "
             "entity(e.entityId)))");
    rig_run(&r, 30);
    assert_log("18 7|18 null");
}

TEST(a_projectile_needs_a_pool_no_other_mover_and_real_owners) {
    camber_error error;
    ck_assert(!camber_scene_load(fixture_value("{'A': {'components': {'Projectile': {}}}}"), NULL,
                                 &error));
    ck_assert_str_eq(error.message,
                     "A.Projectile: shots come from a pool, so give the entity a Pool");
    ck_assert(!camber_scene_load(
        fixture_value("{'A': {'components': {'Projectile': {}, 'Pool': {}, 'Velocity': {}}}}"),
        NULL, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "can have no Velocity"));
    RIG(r, 1, "{" CAR "," SHOTS("") "}");
    rig_do(&r, FIRE("'owner': 'Nobody'"));
    rig_do(&r, FIRE("'target': 7"));
    ck_assert_str_eq(rig_types(&r, ""), "command.refused command.refused");
}
