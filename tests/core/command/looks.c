#include "core/run/last_step.h"
#include "core/run/own_props.h"
#include "core/run/save.h"
#include "tests/core/rig.h"

#define SET(id, props)                                                                             \
    "{'command': 'set', 'entityId': '" id "', 'component': 'MeshPrimitive', 'props': {" props "}}"
#define ADD "{'command': 'entity.add', 'entityId': 'Post%d', 'components': {'Label': '%0*d'}}"

static const char *own(const camber_world *world) {
    camber_buffer out = {0}, slots = {0};
    own_props_write(world, &out, &slots);
    const char *text = fixture_text(camber_value_in(&out));
    camber_buffer_free(&out);
    camber_buffer_free(&slots);
    return text;
}

static size_t label_length(const camber_world *world, const char *id) {
    camber_buffer out = {0};
    camber_world_describe(world, &out);
    camber_value parts = camber_get(camber_get(camber_value_in(&out), id), "components");
    size_t length = strlen(text_at(parts, "Label"));
    camber_buffer_free(&out);
    return length;
}

TEST(looks_go_with_the_driver_and_tuning_stays_with_the_seat) {
    RIG(r, 2, "{" CAR "}");
    rig_do(&r, SET("Car#2", "'color': 'red', 'alpha': 0.5, 'width': 2"));
    ck_assert_str_eq(own(r.world),
                     "{'Car#2':{'MeshPrimitive':{'width':2,'color':'red','alpha':0.5}}}");
    rig_do(&r, "{'command': 'seat.leave', 'entityId': 'Car#2'}");
    ck_assert_str_eq(own(r.world), "{'Car#2':{'MeshPrimitive':{'width':2}}}");
}

TEST(looks_change_no_hash_and_are_saved_and_copied) {
    RIG(r, 2, "{" CAR "}");
    RIG(plain, 2, "{" CAR "}");
    for (int i = 0; i < 2000; i++) { /* far more than there is room for, were none swept away */
        rig_do(&r, SET("Car", "'alpha': %d"), i);
        rig_do(&r, SET("Car#2", "'roughness': %d"), -i);
    }
    rig_run(&plain, 4000);
    ck_assert_uint_eq(camber_world_hash(r.world), camber_world_hash(plain.world));
    camber_buffer saved = {0};
    camber_world_save(r.world, true, &saved);
    camber_world *copies[] = {camber_world_restore(NULL, saved.data, saved.size, NULL),
                              camber_world_clone(r.world)};
    for (int i = 0; i < 2; i++) {
        ck_assert_str_eq(own(copies[i]), "{'Car':{'MeshPrimitive':{'alpha':1999}},"
                                         "'Car#2':{'MeshPrimitive':{'roughness':-1999}}}");
        camber_world_destroy(copies[i]);
    }
    camber_buffer_free(&saved);
}

/* One seat and a reserve of 32 give 8192 + 33 * 512 bytes, which hold six of these. */
TEST(a_command_whose_extras_do_not_fit_is_refused_until_there_is_room) {
    RIG(r, 1, "{" CAR "}");
    for (int i = 0; i < 7; i++)
        rig_do(&r, ADD, i, 3900, 0);
    ck_assert_uint_eq(rig_events(&r, "command.refused"), 1);
    assert_contains(text_at(rig_event(&r, "command.refused", 0), "reason"), "25088 in all");
    ck_assert(!rig_has(&r, "Post6"));
    rig_do(&r, "{'command': 'entity.remove', 'entityId': 'Post2'}");
    rig_do(&r, ADD, 6, 3800, 0);
    ck_assert_uint_eq(label_length(r.world, "Post5"), 3900);
    ck_assert_uint_eq(label_length(r.world, "Post6"), 3800);
}

TEST(rules_1_refuse_nothing_for_extras_and_send_a_mirror_none) {
    camber_scene *scene =
        camber_scene_load(fixture_value("{" CAR "}"), &(camber_load_options){.rules = 1}, NULL);
    __attribute__((cleanup(rig_free)))
    rig r = {.world = camber_world_create(scene, NULL, NULL), .frame.rules = 1};
    for (int i = 0; i < 7; i++)
        rig_do(&r, ADD, i, 3900, 0);
    ck_assert(rig_has(&r, "Post6"));
    ck_assert_uint_eq(label_length(r.world, "Post5"), 3900);
    camber_buffer sent = {0};
    save_for_mirror(r.world, &sent);
    ck_assert_uint_lt(sent.size, 3900);
    camber_buffer_free(&sent);
    camber_scene_release(scene);
}

TEST(a_scripts_set_counts_as_a_change_of_the_scene) {
    RIG(r, 2,
        "{" CAR ", 'Match': {'components': {'Game': {'source': 'on(`tick`, () => { if (tick === 2) "
        "command(`set`, {entityId: `Car#2`, component: `MeshPrimitive`, props: {color: `red`}}); "
        "});'}}}}");
    for (int tick = 1; tick <= 3; tick++) {
        rig_run(&r, 1);
        ck_assert(last_step_changed_scene(r.world) == (tick == 2));
    }
    ck_assert_str_eq(own(r.world), "{'Car#2':{'MeshPrimitive':{'color':'red'}}}");
}
