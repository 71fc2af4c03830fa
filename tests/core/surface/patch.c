#include "tests/core/rig.h"

#define PATCH(id, x, z, props)                                                                     \
    "'" id "': {'components': {" BOX_AT(x, z) ", 'SurfacePatch': {" props "}}}"
#define SLICK(props) "{" CAR "," PATCH("Slick", 0, 0, props) "}"
#define ENTERED "surfacePatch.entered"
#define EXITED "surfacePatch.exited"
#define SET(id, component, props)                                                                  \
    "{'command': 'set', 'entityId': '" id "', 'component': '" component "', 'props': {" props "}}"

static const camber_handling base = {0.85, 30, 14, 28, 1.8, 0.25};

static void assert_handling(const rig *r, camber_handling scales) {
    camber_handling got = rig_entity(r, "Car").handling;
    ck_assert_double_eq(got.grip, base.grip * scales.grip);
    ck_assert_double_eq(got.max_speed, base.max_speed * scales.max_speed);
    ck_assert_double_eq(got.acceleration, base.acceleration * scales.acceleration);
    ck_assert_double_eq(got.braking, base.braking * scales.braking);
    ck_assert_double_eq(got.steer_rate, base.steer_rate * scales.steer_rate);
    ck_assert_double_eq(got.drag, base.drag * scales.drag);
}

static const camber_handling clean = {1, 1, 1, 1, 1, 1}, oil = {0.12, 1, 1, 0.35, 0.6, 1};

TEST(each_surface_seeds_its_six_scales) {
    RIG(slick, 1, SLICK(""));
    RIG(sheet, 1, SLICK("'surface': 'ice'"));
    RIG(trap, 1, SLICK("'surface': 'gravel'"));
    rig_run(&slick, 1);
    rig_run(&sheet, 1);
    rig_run(&trap, 1);
    assert_handling(&slick, oil);
    assert_handling(&sheet, (camber_handling){0.08, 1, 0.35, 0.15, 0.5, 0.2});
    assert_handling(&trap, (camber_handling){0.5, 0.75, 0.8, 0.85, 0.9, 1.8});
}

TEST(one_scale_can_be_overridden_and_the_event_carries_all_six_once) {
    RIG(r, 1, SLICK("'brakingScale': 0.6"));
    rig_run(&r, 60);
    ck_assert_str_eq(rig_types(&r, ""), ENTERED);
    ck_assert_str_eq(
        fixture_text(rig_event(&r, ENTERED, 0)),
        "{'type':'surfacePatch.entered','tick':1,'entityId':'Car','patchEntityId':'Slick','surface'"
        ":'oil','modifier':{'gripScale':0.12,'maxSpeedScale':1,'accelerationScale':1,'brakingScale'"
        ":0.6,'steerRateScale':0.6,'dragScale':1}}");
}

TEST(a_scale_above_one_boosts_and_grip_is_clamped) {
    RIG(r, 1, SLICK("'gripScale': 2, 'maxSpeedScale': 1.5"));
    rig_run(&r, 1);
    ck_assert_double_eq(rig_entity(&r, "Car").handling.grip, 1);
    ck_assert_double_eq(rig_entity(&r, "Car").handling.max_speed, 45);
}

static bool on_at(const char *props, double x, double z) {
    RIG(r, 1, SLICK("%s"), props);
    rig_move(&r, "Car", x, z);
    return rig_events(&r, ENTERED);
}

TEST(the_footprint_is_the_components_and_includes_its_edge) {
    ck_assert(on_at("", 3, -3) && !on_at("", 3.001, 0) && !on_at("", 0, 3.001));
    ck_assert(on_at("'halfWidth': 1, 'halfDepth': 9", 1, 9) &&
              !on_at("'halfWidth': 1, 'halfDepth': 9", 2, 0));
    ck_assert(on_at("'shape': 'disc'", 0, 3) && !on_at("'shape': 'disc'", 2.2, 2.2));
    ck_assert(on_at("'shape': 'disc', 'radius': 5", 3, 4));
}

static void assert_way_off(const char *command) {
    RIG(r, 1, SLICK(""));
    rig_run(&r, 5);
    assert_handling(&r, oil);
    rig_do(&r, "%s", command);
    rig_run(&r, 5);
    ck_assert_uint_eq(rig_events(&r, EXITED), 1);
    ck_assert_str_eq(fixture_text(rig_event(&r, EXITED, 0)),
                     "{'type':'surfacePatch.exited','tick':6,'entityId':'Car','patchEntityId':'"
                     "Slick','surface':'oil'}");
    if (!rig_has(&r, "Car")) {
        fixture_command(&r.frame, "{'command': 'entity.move', 'entityId': 'Car', 'z': 50}");
        rig_do(&r, "{'command': 'entity.active.set', 'entityId': 'Car', 'active': true}");
    }
    assert_handling(&r, clean);
}

TEST(driving_off_gives_the_base_back) {
    RIG(r, 1, SLICK(""));
    rig_drive(&r, 1, 0, 0);
    rig_await(&r, EXITED, 100);
    ck_assert(rig_entity(&r, "Car").z > 3 && rig_entity(&r, "Car").z < 3.2);
    assert_handling(&r, clean);
}

TEST(disarming_gives_the_base_back) {
    assert_way_off(
        "{'command': 'surfacePatch.enabled.set', 'entityId': 'Slick', 'enabled': false}");
}

TEST(deleting_the_patch_gives_the_base_back) {
    assert_way_off("{'command': 'entity.remove', 'entityId': 'Slick'}");
}

TEST(parking_the_car_gives_the_base_back) {
    assert_way_off("{'command': 'entity.active.set', 'entityId': 'Car', 'active': false}");
}

TEST(switching_the_system_off_gives_the_base_back) {
    assert_way_off("{'command': 'surfacePatch.system.set', 'enabled': false}");
}

TEST(enabled_set_without_an_id_switches_every_patch_and_says_so_once) {
    RIG(r, 1, "{" CAR "," PATCH("A", 0, 0, "") "," PATCH("B", 0, 0, "'enabled': false") "}");
    rig_do(&r, "{'command': 'surfacePatch.enabled.set', 'enabled': false}");
    ck_assert_str_eq(rig_types(&r, "component.Surface"),
                     "component.SurfacePatchComponent.disabled");
    rig_do(&r, "{'command': 'surfacePatch.enabled.set', 'enabled': true}");
    ck_assert(rig_events(&r, "component.SurfacePatchComponent.enabled") == 2 &&
              rig_events(&r, ENTERED) == 2);
}

TEST(overlaps_multiply_to_the_same_bits_in_any_order) {
    const double scales[] = {0.1, 0.7, 0.3};
    const int orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    ck_assert_double_ne(scales[0] * scales[1] * scales[2], scales[1] * scales[2] * scales[0]);
    double first = 0;
    for (int i = 0; i < 6; i++) {
        RIG(r, 1,
            "{" CAR "," PATCH("A", 0, 0, "'gripScale': %g") "," PATCH(
                "B", 0, 0, "'gripScale': %g") "," PATCH("C", 0, 0, "'gripScale': %g") "}",
            scales[orders[i][0]], scales[orders[i][1]], scales[orders[i][2]]);
        rig_run(&r, 1);
        first = i ? first : rig_entity(&r, "Car").handling.grip;
        ck_assert_double_eq(rig_entity(&r, "Car").handling.grip, first);
    }
    assert_near(first, 0.85 * 0.021);
}

TEST(deleting_one_of_two_leaves_the_other) {
    RIG(r, 1, "{" CAR "," PATCH("A", 0, 0, "") "," PATCH("B", 0, 0, "'surface': 'ice'") "}");
    rig_run(&r, 1);
    rig_do(&r, "{'command': 'entity.remove', 'entityId': 'B'}");
    assert_handling(&r, oil);
}

TEST(scales_are_live_and_surface_only_renames) {
    RIG(r, 1, SLICK(""));
    rig_do(&r, SET("Slick", "SurfacePatch", "'surface': 'ice'"));
    ck_assert_str_eq(rig_entity(&r, "Slick").surface, "ice");
    assert_handling(&r, oil);
    rig_do(&r, SET("Slick", "SurfacePatch", "'dragScale': 4"));
    ck_assert_double_eq(rig_entity(&r, "Car").handling.drag, 1);
}

TEST(a_car_retuned_on_a_patch_keeps_the_new_base) {
    RIG(r, 1, SLICK(""));
    rig_run(&r, 1);
    rig_do(&r, SET("Car", "CarDrive", "'grip': 0.5"));
    ck_assert_double_eq(rig_entity(&r, "Car").handling.grip, 0.5 * 0.12);
    rig_move(&r, "Car", 0, 50);
    ck_assert_double_eq(rig_entity(&r, "Car").handling.grip, 0.5);
}

TEST(only_cars_with_car_drive_and_the_target_tag_count) {
    ck_assert(on_at("'targetTag': 'player'", 0, 0) && !on_at("'targetTag': 'enemy'", 0, 0));
    RIG(r, 1, "{'Car': {'tags': ['player']}," PATCH("Slick", 0, 0, "") "}");
    rig_run(&r, 1);
    ck_assert_uint_eq(rig_events(&r, ENTERED), 0);
}

TEST(a_patch_crossed_within_one_tick_counts_for_that_tick) {
    const char *shapes[] = {"box", "disc"};
    for (int i = 0; i < 2; i++) {
        RIG(r, 1,
            "{'Car': " SEAT_AT(0, 0, "'maxSpeed': 120, 'drag': 0") "," PATCH(
                "Strip", 0, 9, "'halfDepth': 0.1, 'radius': 0.1, 'shape': '%s'") "}",
            shapes[i]);
        rig_do(&r, "{'command': 'entity.move', 'entityId': 'Car', 'speed': 120}");
        rig_run(&r, 10);
        ck_assert_double_eq(number_at(rig_event(&r, ENTERED, 0), "tick"), 5);
        ck_assert_double_eq(number_at(rig_event(&r, EXITED, 0), "tick"), 6);
    }
}

TEST(a_jump_over_a_patch_does_not_touch_it) {
    RIG(r, 1, "{" CAR "," PATCH("Slick", 0, 20, "") "}");
    rig_move(&r, "Car", 0, 40);
    ck_assert_uint_eq(rig_events(&r, ENTERED), 0);
}

TEST(a_towed_slick_moves_with_its_car) {
    RIG(r, 1,
        "{" CAR ", 'Tow': {'components': {" BOX_AT(
            0, -30) ", 'Velocity': {'velocity': [0, 0, 10]}}}, 'Slick': {'components': "
                    "{'SurfacePatch': {}, 'Attach': {'target': 'Tow', 'offset': [0, 0, -7]}}}}");
    ck_assert_double_eq(rig_entity(&r, "Slick").z, -37);
    ck_assert_double_eq_tol(number_at(rig_await(&r, ENTERED, 300), "tick"), 3.4 * 60, 1.1);
}

TEST(a_gravel_verge_handles_as_gravel) {
    RIG(r, 1, "{" CAR ", 'Road': {'components': {'RoadTreadmill': {'verge': 'gravel'}}}}");
    rig_move(&r, "Car", 5, 0);
    assert_handling(&r, clean);
    rig_move(&r, "Car", -5.01, 0);
    assert_handling(&r, (camber_handling){0.5, 0.75, 0.8, 0.85, 0.9, 1.8});
}

#define TRIGGER(props)                                                                             \
    "'Gate': {'components': {" BOX_AT(0, 50) ", 'Trigger': {'halfWidth': 20, " props "}}}"

static void move_both(rig *r, double z) {
    fixture_command(&r->frame, "{'command': 'entity.move', 'entityId': 'Car#2', 'x': 9, 'z': %g}",
                    z);
    rig_move(r, "Car", 0, z);
}

TEST(a_checkpoint_fires_once_for_each_car_that_enters) {
    RIG(r, 2, "{" CAR "," TRIGGER("") "}");
    move_both(&r, 50);
    rig_run(&r, 30);
    ck_assert_uint_eq(rig_events(&r, "trigger.entered"), 2);
}

TEST(of_two_cars_in_one_tick_one_gets_the_pickup) {
    RIG(r, 2, "{" CAR "," TRIGGER("'once': true") "}");
    move_both(&r, 50);
    move_both(&r, 0);
    move_both(&r, 50);
    ck_assert_uint_eq(rig_events(&r, "trigger.entered"), 1);
    ck_assert_str_eq(
        fixture_text(rig_event(&r, "trigger.entered", 0)),
        "{'type':'trigger.entered','tick':1,'entityId':'Car','triggerEntityId':'Gate'}");
    ck_assert(!rig_entity(&r, "Gate").trigger.enabled);
}

TEST(a_boost_lasts_its_seconds_and_the_pickup_respawns) {
    RIG(r, 1, "{" CAR "," TRIGGER("'respawnSeconds': 2, 'seconds': 1, 'maxSpeedScale': 2") "}");
    rig_move(&r, "Car", 0, 50);
    rig_run(&r, 59);
    assert_handling(&r, (camber_handling){1, 2, 1, 1, 1, 1});
    rig_run(&r, 1);
    assert_handling(&r, clean);
    ck_assert_double_eq(number_at(rig_await(&r, "trigger.entered", 100), "tick"), 121);
}
