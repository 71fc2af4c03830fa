#include "tests/core/rig.h"

static const char *refusal_of(const char *json) {
    static camber_error error;
    camber_frame frame = {0};
    ck_assert_msg(!camber_frame_add(&frame, fixture_value("%s", json), &error), "accepted %s",
                  json);
    ck_assert(!camber_frame_commands(&frame).at);
    camber_frame_free(&frame);
    return error.message;
}

TEST(a_malformed_command_never_enters_a_frame) {
    const char *cases[][2] = {
        {"[]", "command: must be a map"},
        {"{}", "command: must be the name of a command, got nothing"},
        {"{'command': 'roadSpawner.claer'}", "the nearest known name is \"roadSpawner.clear\""},
        {"{'command': 'roadSpawner.clear', 'entityid': 'A'}",
         "roadSpawner.clear.entityid: unknown key; the nearest known name is \"entityId\""},
        {"{'command': 'roadTreadmill.speed.set'}", "roadTreadmill.speed.set: needs \"speed\""},
        {"{'command': 'surfacePatch.enabled.set', 'enabled': 1}",
         "surfacePatch.enabled.set.enabled: must be true or false, got 1"},
        {"{'command': 'set', 'entityId': 'A', 'component': 'CarDrive', 'props': {'grip': 2}}",
         "set.props.grip: must be at most 1, got 2"},
        {"{'command': 'set', 'entityId': 'A', 'component': 'CarDrive', 'props': {'wings': 2}}",
         "set.props.wings: unknown key"},
        {"{'command': 'set', 'entityId': 'A', 'component': 'Pool', 'props': {'size': 2}}",
         "set.props.size: is fixed"},
        {"{'command': 'set', 'entityId': 'A', 'component': 'Rules', 'props': {}}",
         "Rules is fixed"},
        {"{'command': 'entity.add', 'entityId': 'A', 'components': {'Pool': {}}}",
         "entity.add.Pool: cannot be added"},
        {"{'command': 'entity.add', 'entityId': 'A', 'components': {'Obstacle': {'halfWidth': 0}}}",
         "entity.add.Obstacle.halfWidth: must be above 0"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const char *message = refusal_of(cases[i][0]);
        assert_contains(message, cases[i][1]);
    }
}

TEST(commands_have_a_size_limit_and_so_do_frames) {
    camber_frame frame = {0};
    camber_error error;
    ck_assert(!camber_frame_add(
        &frame, fixture_value("{'command': 'game.emit', 'name': 'n', 'data': '%4090s'}", ""),
        &error));
    ck_assert_int_eq(error.status, CAMBER_LIMIT);
    camber_value large =
        fixture_value("{'command': 'game.emit', 'name': 'n', 'data': '%4000s'}", "");
    while (camber_frame_add(&frame, large, &error))
        continue;
    ck_assert(error.status == CAMBER_LIMIT && camber_count(camber_frame_commands(&frame)) == 16);
    camber_frame_free(&frame);
}

TEST(a_command_that_cannot_apply_does_nothing_and_says_so) {
    const char *commands[] = {"{'command': 'entity.remove', 'entityId': 'Nobody'}",
                              "{'command': 'entity.remove', 'entityId': 'Car'}",
                              "{'command': 'entity.remove', 'entityId': 'Saloon'}",
                              "{'command': 'seat.take', 'entityId': 'Car'}",
                              "{'command': 'seat.leave', 'entityId': 'Road'}",
                              "{'command': 'pool.release', 'entityId': 'Car'}",
                              "{'command': 'pool.spawn', 'pool': 'vans'}",
                              "{'command': 'entity.add', 'entityId': 'traffic:3'}",
                              "{'command': 'roadSpawner.clear', 'entityId': 'Road'}",
                              "{'command': 'race.start'}",
                              ("{'command': 'set', 'entityId': 'Road', 'component': "
                               "'RoadTreadmill', 'props': {'laneWidth': 3, 'player': 'Nobody'}}")};
    RIG(r, 1, "highway");
    RIG(untouched, 1, "highway");
    for (size_t i = 0; i < sizeof commands / sizeof commands[0]; i++) {
        rig_do(&r, "%s", commands[i]);
        rig_run(&untouched, 1);
        ck_assert_uint_eq(rig_events(&r, "command.refused"), i + 1);
        ck_assert_uint_eq(camber_world_hash(r.world), camber_world_hash(untouched.world));
    }
}

TEST(entities_come_out_of_the_reserve_and_go_back) {
    RIG(r, 0, "{'World': {'components': {'Rules': {'reserve': 1}}}}");
    rig_do(&r, "{'command': 'entity.add', 'entityId': 'A', 'tags': ['x'], 'components': "
               "{'Velocity': {'velocity': {'z': 6}}}}");
    assert_near(rig_entity(&r, "A").z, 0.1);
    rig_do(&r, "{'command': 'entity.add', 'entityId': 'B'}");
    rig_do(&r, "{'command': 'entity.remove', 'entityId': 'A'}");
    rig_do(&r, "{'command': 'entity.add', 'entityId': 'B'}");
    ck_assert_str_eq(rig_types(&r, ""), "entity.added command.refused entity.removed entity.added");
    ck_assert(rig_has(&r, "B") && !rig_has(&r, "A"));
}

TEST(game_events_are_relayed_untouched) {
    RIG(r, 0, "{}");
    rig_do(&r,
           "{'command': 'game.emit', 'name': 'score', 'data': {'by': [1, null]}, 'futureKey': 1}");
    ck_assert_str_eq(fixture_text(rig_event(&r, "game.emit", 0)),
                     "{'type':'game.emit','tick':1,'name':'score','data':{'by':[1,null]}}");
}

TEST(the_described_scene_is_current_and_loads) {
    RIG(r, 1,
        "{" CAR ", 'Sun': {'components': {'DirectionalLight': {'intensity': 2}}}, 'Gone': {}}");
    rig_do(
        &r,
        "{'command': 'set', 'entityId': 'Car', 'component': 'CarDrive', 'props': {'grip': 0.5}}");
    rig_do(&r, "{'command': 'entity.remove', 'entityId': 'Gone'}");
    rig_do(&r, "{'command': 'entity.add', 'entityId': 'Post', 'components': {'Obstacle': {}, "
               "'MeshPrimitive': {'color': '#f00'}}}");
    rig_move(&r, "Post", 7, 9);
    camber_buffer described = {0};
    camber_world_describe(r.world, &described);
    const char *text = fixture_text(camber_value_in(&described));
    ck_assert(strstr(text, "'grip':0.5") && strstr(text, "'intensity':2") &&
              strstr(text, "'#f00'") && !strstr(text, "Gone"));
    RIG(again, 1, "%s", text);
    ck_assert(rig_entity(&again, "Post").x == 7 && rig_entity(&again, "Post").z == 9);
    camber_buffer_free(&described);
}

static void assert_cars_apart(const rig *r) {
    camber_entity a, b;
    for (uint32_t i = 0; camber_world_next(r->world, CAMBER_ROLE_CAR, &i, &a);)
        for (uint32_t j = i; camber_world_next(r->world, CAMBER_ROLE_CAR, &j, &b);)
            if (hypot(a.x - b.x, a.z - b.z) < 2.5)
                ck_abort_msg("%s stands on %s", a.id, b.id);
}

TEST(every_seat_has_its_own_place_on_the_grid) {
    const char *scenes[] = {"highway", "classic", "skidpad", "circuit", "sled"};
    for (size_t i = 0; i < 5; i++) {
        RIG(r, 64, "%s", scenes[i]);
        rig_run(&r, 1);
        ck_assert_uint_eq(rig_events(&r, "car.contact"), 0);
        assert_cars_apart(&r);
        ck_assert(strstr(camber_world_seat_id(r.world, 63), "#64"));
    }
}

TEST(a_late_joiner_starts_on_clear_road_near_the_others) {
    RIG(r, 4, "highway");
    r.bot_count = 1;
    for (int seat = 2; seat <= 4; seat++)
        rig_do(&r, "{'command': 'seat.leave', 'entityId': 'Car#%d'}", seat);
    ck_assert(!rig_has(&r, "Car#2") && !camber_world_seat_taken(r.world, 1));
    rig_run(&r, 1800);
    for (int seat = 2; seat <= 4; seat++)
        fixture_command(&r.frame, "{'command': 'seat.take', 'entityId': 'Car#%d'}", seat);
    rig_run(&r, 1);
    assert_cars_apart(&r);
    camber_entity late = rig_entity(&r, "Car#4");
    ck_assert(fabs(late.z - rig_entity(&r, "Car").z) < 80 && fabs(late.across) < 6.6 &&
              late.z > 500);
}
