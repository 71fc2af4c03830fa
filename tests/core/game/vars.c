#include "core/math/real.h"
#include "tests/core/game/game_rig.h"

#define VARS_OF(r, id) fixture_text(camber_world_vars((r).world, id))
#define FIRST "{'health':100,'item':'none','armed':true,'laps':[0,0,0]}"
#define SET "{'command': 'set', 'entityId': '%s', 'component': 'Vars', 'props': %s}"

TEST(set_changes_variables_and_the_hash_or_else_nothing) {
    GAME_RIG(r, 2, "", "");
    RIG(same, 2, GAME_SCENE(""), "");
    rig_do(&r, SET, "Car", "{'item': 'a longer one', 'health': 0.5, 'laps': [1, 2.5, 300]}");
    rig_run(&same, 1);
    ck_assert_str_eq(VARS_OF(r, "Car"),
                     "{'health':0.5,'item':'a longer one','armed':true,'laps':[1,2.5,300]}");
    ck_assert_str_eq(VARS_OF(r, "Car#2"), FIRST);
    ck_assert_uint_ne(camber_world_hash(r.world), camber_world_hash(same.world));
    rig_do(&r, SET, "Car", FIRST);
    const char *const refused[][2] = {{"{'health': 1, 'helth': 1}", "the nearest is \"health\""},
                                      {"{'health': 'much'}", "must be a number"},
                                      {"{'laps': [1, 2]}", "must be a list of 3"}};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        rig_do(&r, SET, "Car", refused[i][0]);
        ck_assert(strstr(text_at(rig_event(&r, "command.refused", i), "reason"), refused[i][1]));
    }
    rig_run(&same, 4);
    ck_assert_uint_eq(camber_world_hash(r.world), camber_world_hash(same.world));
}

TEST(a_scene_is_refused_for_variables_of_no_one_type_or_past_their_room) {
    const char *const cases[][2] = {
        {"{'a': null}", "A.Vars.a: must be a number, true, false"},
        {"{'a': [1, 'b']}", "A.Vars.a[1]: must be a number"},
        {"{'a': [[1]]}", "A.Vars.a[0]"},
        {"{'a': []}", "cannot start empty"},
        {"{'a': ['','','','','','','','','','','','','','','',''], 'b': "
         "['','','','','','','','','','','','','','','']}",
         "A.Vars.b: an entity's Vars may take 2000 bytes"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        camber_error error;
        ck_assert(!camber_scene_load(
            fixture_value("{'A': {'components': {'Vars': %s}}}", cases[i][0]), NULL, &error));
        ck_assert_msg(strstr(error.message, cases[i][1]), "%s", error.message);
    }
}

TEST(a_scripts_changes_to_a_list_are_written_through) {
    GAME_RIG(r, 1, "",
             "on(`open`, () => {"
             "  const { vars } = seats()[0], laps = vars.laps;"
             "  laps[0] = 3; vars.laps[1] += 5; vars.laps.sort();"
             "  console.log(laps, laps === vars.laps);"
             "  command(`set`, { entityId: `Car`, component: `Vars`, props: { laps: [7, 8, 9] } });"
             "  vars.laps = laps.map((n) => n * 2);"
             "  laps[0] = 0;"
             "  console.log(laps, vars.laps, vars.owner);"
             "  vars.laps.push(1)"
             "});"
             "on(`open`, () => { seats()[0].vars.laps[0] = `x` });"
             "on(`open`, () => { seats()[0].vars.health = undefined });"
             "on(`game.error`, (e) => console.log(e.message))");
    rig_run(&r, 1);
    assert_log(
        "[ 0, 3, 5 ] true|[ 0, 8, 9 ] [ 14, 16, 18 ] undefined|a list in Vars keeps its length of "
        "3|"
        "Car.Vars.laps[0]: must be a number, got \"x\"|Car.Vars.health: cannot be undefined");
    ck_assert_str_eq(fixture_text(camber_get(camber_world_vars(r.world, "Car"), "laps")),
                     "[14,16,18]");
}

TEST(a_class_adds_to_a_seats_variables_and_the_next_driver_starts_afresh) {
    GAME_RIG(r, 1,
             ", 'Tank': {'tags': ['class'], 'components': {'Vars': {'health': 300, 'shells': 2}}}",
             "");
    rig_do(&r, SET, "Car", "{'item': 'oil'}");
    rig_do(&r, "{'command': 'seat.leave', 'entityId': 'Car'}");
    ck_assert_str_eq(VARS_OF(r, "Car"), FIRST);
    rig_do(&r, SET, "Car", "{'armed': false}");
    rig_do(&r, "{'command': 'seat.take', 'entityId': 'Car', 'class': 'Tank'}");
    ck_assert_str_eq(VARS_OF(r, "Car"),
                     "{'item':'none','armed':false,'laps':[0,0,0],'health':300,'shells':2}");
    rig_do(&r, "{'command': 'seat.leave', 'entityId': 'Car'}");
    rig_do(&r, "{'command': 'seat.take', 'entityId': 'Car'}");
    camber_value plain = camber_world_vars(r.world, "Car");
    ck_assert(number_at(plain, "health") == 100 && camber_count(plain) == 4);
}
