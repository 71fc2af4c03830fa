/* What depends on a run's rules. tests/frozen tries the same on rules that do not exist yet. */
#include "core/data/envelope.h"
#include "tests/core/rig.h"

#define WITH_DATA "{'Car': {'tags': ['player'], 'data': {'CarDrive': [1, {'skin': 'red'}]}}}"
#define ADD_WITH_DATA "{'command': 'entity.add', 'entityId': 'Box', 'data': {'coins': 3}}"

static camber_scene *load_under(uint32_t rules, bool strict, const char *json,
                                camber_error *error) {
    return camber_scene_load(fixture_value("%s", json),
                             &(camber_load_options){.strict = strict, .rules = rules}, error);
}

static bool loads_strictly(uint32_t rules, const char *json) {
    camber_scene *scene = load_under(rules, true, json, NULL);
    bool loaded = scene;
    camber_scene_release(scene);
    return loaded;
}

TEST(an_entitys_data_reaches_clients_as_it_was_written_and_changes_no_hash) {
    RIG(with, 0, WITH_DATA);
    RIG(without, 0, "{'Car': {'tags': ['player']}}");
    ck_assert_uint_eq(camber_world_hash(with.world), camber_world_hash(without.world));
    camber_buffer out = {0};
    camber_world_describe(with.world, &out);
    ck_assert_str_eq(fixture_text(camber_get(camber_get(camber_value_in(&out), "Car"), "data")),
                     "{'CarDrive':[1,{'skin':'red'}]}");
    camber_buffer_free(&out);

    rig_do(&with, ADD_WITH_DATA);
    ck_assert_str_eq(fixture_text(camber_get(rig_event(&with, "entity.added", 0), "data")),
                     "{'coins':3}");
    ck_assert(!loads_strictly(1, WITH_DATA));
}

TEST(only_rules_1_take_any_name_with_light_or_camera_in_it_for_drawing) {
    const char *own = "{'A': {'components': {'TrafficLight': {}, 'SpeedCamera': {}}}}";
    const char *drawn = "{'A': {'components': {'DirectionalLight': {}, 'ArcCamera': {}}}}";
    ck_assert(loads_strictly(1, own) && !loads_strictly(2, own));
    ck_assert(loads_strictly(1, drawn) && loads_strictly(2, drawn));
}

TEST(a_world_has_its_scenes_rules_unless_it_asks_for_others) {
    camber_scene *scene = load_under(1, false, WITH_DATA, NULL);
    camber_world *own = camber_world_create(scene, NULL, NULL);
    camber_world *other = camber_world_create(scene, &(camber_world_options){.rules = 2}, NULL);
    ck_assert_uint_eq(camber_world_rules(own), 1);
    ck_assert_uint_eq(camber_scene_about(camber_world_scene(other)).rules, 2);
    ck_assert_uint_ne(camber_world_hash(own), camber_world_hash(other));
    ck_assert(!camber_world_copy(own, other));
    camber_world_destroy(own);
    camber_world_destroy(other);
    camber_scene_release(scene);
}

TEST(a_state_keeps_its_rules_whatever_the_given_scene_has) {
    for (uint32_t rules = 1; rules <= CAMBER_RULES; rules++) {
        camber_scene *given = load_under(rules % CAMBER_RULES + 1, false, WITH_DATA, NULL);
        camber_world *world =
            camber_world_create(given, &(camber_world_options){.rules = rules}, NULL);
        camber_buffer saved = {0};
        camber_world_save(world, true, &saved);
        for (int alone = 0; alone < 2; alone++) {
            camber_world *back =
                camber_world_restore(alone ? NULL : given, saved.data, saved.size, NULL);
            ck_assert_uint_eq(camber_world_rules(back), rules);
            ck_assert_uint_eq(camber_world_hash(back), camber_world_hash(world));
            camber_world_destroy(back);
        }
        camber_buffer_free(&saved);
        camber_world_destroy(world);
        camber_scene_release(given);
    }
}

TEST(a_frame_of_other_rules_is_checked_again_by_the_world) {
    camber_scene *scene = load_under(2, false, "{" CAR "}", NULL);
    __attribute__((cleanup(rig_free)))
    rig r = {.world = camber_world_create(scene, NULL, NULL), .frame.rules = 1};
    camber_scene_release(scene);
    rig_do(&r, "{'command': 'entity.add', 'entityId': 'A', 'components': {'Skylight': {}}}");
    ck_assert_uint_eq(rig_events(&r, "entity.added"), 1);
    /* Rules 1 find no name near to this one, and rules 2 take it for a slip. */
    rig_do(&r, "{'command': 'entity.add', 'entityId': 'B', 'components': {'SpotLights': {}}}");
    assert_contains(text_at(rig_event(&r, "command.refused", 0), "reason"), "\"SpotLight\"");
    ck_assert(!rig_has(&r, "B"));
}

static void assert_too_new(bool succeeded, const camber_error *error) {
    ck_assert(!succeeded);
    ck_assert_int_eq(error->status, CAMBER_TOO_NEW);
    assert_contains(error->message, "needs a newer Camber");
}

TEST(whatever_follows_newer_rules_is_never_called_damaged) {
    enum { NEWER = CAMBER_RULES + 1 };
    const envelope forms[] = {{"CMBS", 2, ""}, {"CMBS", 3, ""}, {"CMBW", 1, ""}, {"CMBW", 2, ""}};
    camber_error error;
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        camber_buffer bytes = {0};
        size_t mark = envelope_begin(&forms[i], &bytes);
        bytes_put_varint(&bytes, NEWER);
        camber_buffer_append(&bytes, LITERAL("\xff laid out anew"));
        envelope_end(&bytes, mark);
        if (i < 2)
            assert_too_new(camber_scene_decode(bytes.data, bytes.size, &error), &error);
        else
            assert_too_new(camber_world_restore(NULL, bytes.data, bytes.size, &error), &error);
        camber_buffer_free(&bytes);
    }
    camber_frame frame = {.rules = NEWER};
    assert_too_new(camber_frame_decode(&frame, 1, LITERAL("\xff\xff"), &error), &error);
    assert_too_new(camber_frame_add(&frame, fixture_value("{'command': 'fly'}"), &error), &error);
    assert_too_new(load_under(NEWER, false, "{}", &error), &error);
    assert_too_new(camber_sensors_create_under((camber_value){0}, NEWER, &error), &error);
}
