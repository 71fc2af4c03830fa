#include "tests/core/rig.h"
#include "tests/support/allocation.h"

#include <stdio.h>

static char warnings[2048];

static void keep_warning(void *context, const char *message) {
    (void)context;
    snprintf(warnings + strlen(warnings), sizeof warnings - strlen(warnings), "%s\n", message);
}

/* The error, or else the warnings. */
static const char *load(const char *json, bool strict) {
    static camber_error error;
    warnings[0] = '\0';
    camber_scene *scene =
        camber_scene_load(fixture_value("%s", json),
                          &(camber_load_options){.warn = keep_warning, .strict = strict}, &error);
    camber_scene_release(scene);
    return scene ? warnings : error.message;
}

#define ONE(component, props) "{'A': {'components': {'" component "': {" props "}}}}"

TEST(errors_name_the_path_and_what_would_be_right) {
    const char *cases[][2] = {
        {"[]", "must be a scene: a map from ids to entities, got a list of 0"},
        {"{'A': 3}", "A: must be an entity: a map with \"components\", got 3"},
        {"{'A': {'tags': 'player'}}", "A.tags: must be a list of texts, got \"player\""},
        {"{'A': {'CarDrive': {}}}",
         "A.CarDrive: is a component, so it belongs under \"components\""},
        {ONE("RoadTreadmill", "'segmentLength': -20"),
         "A.RoadTreadmill.segmentLength: must be above 0, got -20"},
        {ONE("RoadTreadmill", "'segmentCount': 2.5"),
         "A.RoadTreadmill.segmentCount: must be a whole number, got 2.5"},
        {ONE("RoadTreadmill", "'laneWidth': '10'"),
         "A.RoadTreadmill.laneWidth: must be a number, got \"10\""},
        {ONE("RoadTreadmill", "'player': 'B'"),
         "A.RoadTreadmill.player: no entity is called \"B\"; the nearest is \"A\""},
        {ONE("SurfacePatch", "'surface': 'mud'"),
         "A.SurfacePatch.surface: must be \"oil\", \"ice\" or \"gravel\", got \"mud\""},
        {ONE("MeshPrimitive", "'position': [1, 2]"),
         "A.MeshPrimitive.position: must be [x, y, z] or {x, y, z}, got a list of 2"},
        {ONE("MeshPrimitive", "'position': [1, true, 3]"),
         "A.MeshPrimitive.position[1]: must be a number, got true"},
        {ONE("Rules", "'tickRate': 241"), "A.Rules.tickRate: must be at most 240, got 241"},
        {ONE("Attach", ""), "A.Attach: needs \"target\""},
        {"{'A': {'components': {'Race': {}}}, 'B': {'components': {'Race': {}}}}",
         "B.Race: a scene has one Race, and \"A\" has it already"},
        {"{'A': {'components': {'Pool': {}}}, 'B': {'components': {'Pool': {'name': 'A'}}}}",
         "B.Pool: \"A\" already has a Pool called \"A\""},
        {"{" CAR ", 'Car#2': {}}",
         "Car#2: is the id of a cloned seat or a pool's instance; choose another"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
        ck_assert_str_eq(load(cases[i][0], false), cases[i][1]);
}

TEST(an_unknown_name_warns_with_the_nearest_and_is_an_error_when_strict) {
    ck_assert_str_eq(
        load(ONE("CarDrive", "'maxspeed': 3"), false),
        "A.CarDrive.maxspeed: unknown key, ignored; the nearest known name is \"maxSpeed\"\n");
    ck_assert_str_eq(
        load(ONE("SurfacePach", ""), true),
        "A.SurfacePach: unknown component; the nearest known name is \"SurfacePatch\"");
}

TEST(what_only_draws_loads_quietly_and_stays_out_of_the_hash) {
    const char *drawn = "{'Sun': {'components': {'HemisphericLight': {'intensity': 1}, "
                        "'KeyboardInput': {}}}, 'Road': {'components': {'Shadow': {}, "
                        "'RoadTreadmill': {'color': [0.1, 0.1, 0.1], 'receiveShadows': true}}}}";
    ck_assert_str_eq(load(drawn, true), "");
    RIG(with, 0, "%s", drawn);
    RIG(without, 0, "{'Road': {'components': {'RoadTreadmill': {}}}}");
    ck_assert_uint_eq(camber_world_hash(with.world), camber_world_hash(without.world));
    assert_contains(fixture_text(camber_scene_document(camber_world_scene(with.world))),
                    "'color':[0.1,0.1,0.1],'receiveShadows':true");
}

TEST(likely_mistakes_load_with_a_warning) {
    assert_contains(load(ONE("RoadSpawner", ""), true),
                    "A.RoadSpawner.enemyPool: no Pool is called \"enemy\"");
    assert_contains(
        load("{" CAR ", 'Road': {'components': {'RoadTreadmill': {'player': 'Car'}}}}", true),
        "their speeds add up");
}

TEST(entities_may_stand_under_a_key_and_vectors_may_be_maps) {
    RIG(r, 1,
        "{'name': 'Demo', 'entities': {'Car': {'tags': ['player'], 'components': {'MeshPrimitive': "
        "{'position': {'x': 1, 'z': 3}, 'rotation': [0, 0.5, 0]}}}}}");
    camber_entity car = rig_entity(&r, "Car");
    ck_assert(car.x == 1 && car.y == 0 && car.z == 3 && car.yaw == 0.5);
    ck_assert_str_eq(text_at(camber_scene_document(camber_world_scene(r.world)), "name"), "Demo");
}

TEST(the_binary_form_decodes_to_itself_and_damage_is_caught) {
    camber_scene *scene = fixture_scene("circuit");
    camber_buffer first = {0}, second = {0};
    camber_error error;
    camber_scene_encode(scene, &first);
    camber_scene *decoded = camber_scene_decode(first.data, first.size, NULL);
    camber_scene_encode(decoded, &second);
    ck_assert(first.size == second.size && memcmp(first.data, second.data, first.size) == 0);
    ck_assert(camber_scene_about(scene).seeded_track && !camber_scene_about(decoded).seeded_track);
    first.data[first.size / 2] ^= 1;
    ck_assert(!camber_scene_decode(first.data, first.size, &error) &&
              error.status == CAMBER_DAMAGED);
    camber_scene_release(scene);
    camber_scene_release(decoded);
    camber_buffer_free(&first);
    camber_buffer_free(&second);
}

TEST(loading_and_opening_survive_the_failure_of_any_allocation) {
    camber_value document = fixture_value(
        "{" CAR ", 'Course': {'components': {'Track': {'generate': {}}, 'TrackSurface': {}}}}");
    for (size_t n = 0;; n++) {
        camber_error error = {0};
        allocation_fail_after(n);
        camber_scene *scene = camber_scene_load(document, NULL, &error);
        camber_world *world =
            scene ? camber_world_create(scene, &(camber_world_options){.seed = 1}, &error) : NULL;
        bool failed = allocation_stop_failing();
        ck_assert(failed ? !world && error.status == CAMBER_NO_MEMORY : world && n > 5);
        camber_world_destroy(world);
        camber_scene_release(scene);
        if (!failed)
            break;
    }
}
