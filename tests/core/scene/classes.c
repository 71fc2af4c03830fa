#include "tests/core/rig.h"

#include <stdio.h>

#define TRUCK                                                                                      \
    "'Truck': {'tags': ['class', 'heavy'], 'components': {'MeshPrimitive': {'width': 2.5, "        \
    "'height': 3, 'depth': 16}, 'CarDrive': {'maxSpeed': 10}, 'Trigger': {}}}"
#define KART "'Kart': {'tags': ['class'], 'components': {'CarDrive': {'maxSpeed': 20}}}"
#define GARAGE "{" CAR ", " TRUCK ", " KART "}"
#define LOBBY "{" CAR ", " TRUCK ", " KART ", 'Match': {'components': {'Race': {}}}}"

static void take(rig *r, const char *id, const char *class_name) {
    ck_assert(camber_frame_add_seat_as(&r->frame, id, class_name, NULL));
    rig_run(r, 1);
}

static void retake(rig *r, const char *id, const char *class_name) {
    ck_assert(camber_frame_add_seat(&r->frame, id, false, NULL));
    take(r, id, class_name);
}

static const char *refusal(rig *r) {
    return text_at(rig_event(r, "command.refused", rig_events(r, "command.refused") - 1), "reason");
}

static const char *load_error(const char *json) {
    static camber_error error;
    ck_assert(!camber_scene_load(fixture_value("%s", json), NULL, &error));
    return error.message;
}

TEST(a_class_is_listed_and_never_in_the_world) {
    RIG(r, 1, GARAGE);
    camber_scene *scene = camber_world_scene(r.world);
    ck_assert_str_eq(camber_scene_class(scene, 0), "Truck");
    ck_assert_str_eq(camber_scene_class(scene, 1), "Kart");
    ck_assert_ptr_null(camber_scene_class(scene, 2));
    rig_do(&r, "{'command': 'entity.active.set', 'entityId': 'Truck', 'active': true}");
    assert_contains(refusal(&r), "is a class");
    ck_assert_uint_eq(rig_count(&r, CAMBER_ROLE_ANY), 1);
}

TEST(under_rules_1_the_tag_means_nothing) {
    camber_scene *scene =
        camber_scene_load(fixture_value(GARAGE), &(camber_load_options){.rules = 1}, NULL);
    __attribute__((cleanup(rig_free))) rig r = {.world = camber_world_create(scene, NULL, NULL)};
    ck_assert_ptr_null(camber_scene_class(scene, 0));
    ck_assert(rig_has(&r, "Truck"));
    camber_scene_release(scene);
}

TEST(a_seat_takes_its_class_s_components_and_stands_on_the_same_ground) {
    RIG(r, 1, GARAGE);
    take(&r, "Car", "Truck");
    ck_assert_str_eq(text_at(rig_event(&r, "seat.taken", 0), "class"), "Truck");
    rig_drive(&r, 1, 0, 0);
    rig_run(&r, 300);
    camber_entity car = rig_entity(&r, "Car");
    ck_assert_str_eq(car.class_name, "Truck");
    ck_assert_str_eq(car.source, "Truck");
    ck_assert(car.roles & CAMBER_ROLE_TRIGGER);
    assert_near(car.speed, 10);
    assert_near(car.y, 1.5);
}

TEST(a_class_without_looks_keeps_the_seat_s) {
    RIG(r, 2, GARAGE);
    take(&r, "Car#2", "Kart");
    ck_assert_str_eq(rig_entity(&r, "Car#2").source, "Car");
    ck_assert_str_eq(rig_entity(&r, "Car#2").class_name, "Kart");
}

TEST(the_next_holder_gets_the_plain_car_back) {
    RIG(r, 1, GARAGE);
    take(&r, "Car", "Truck");
    retake(&r, "Car", NULL);
    camber_entity car = rig_entity(&r, "Car");
    ck_assert(!car.class_name && car.roles == CAMBER_ROLE_CAR && car.handling.max_speed == 30);
    ck_assert_str_eq(car.source, "Car");
    ck_assert(!camber_get(rig_event(&r, "seat.taken", 1), "class").at);
}

TEST(a_car_has_its_class_s_tags) {
    RIG(r, 1,
        "{" CAR ", " TRUCK ", 'Mud': {'components': {'MeshPrimitive': {}, 'SurfacePatch': "
        "{'targetTag': 'heavy'}}}}");
    take(&r, "Car", "Truck");
    retake(&r, "Car", NULL);
    ck_assert_str_eq(rig_types(&r, "surfacePatch"), "surfacePatch.entered surfacePatch.exited");
}

TEST(a_taken_seat_changes_class_only_on_the_grid) {
    RIG(r, 1, LOBBY);
    rig_run(&r, 60);
    take(&r, "Car", "Truck");
    take(&r, "Car", "");
    ck_assert_ptr_null(rig_entity(&r, "Car").class_name);
    take(&r, "Car", "Kart");
    rig_await(&r, "race.started", 200);
    take(&r, "Car", "Truck");
    assert_contains(refusal(&r), "only on the grid");
    ck_assert_str_eq(rig_entity(&r, "Car").class_name, "Kart");
}

TEST(an_unknown_class_is_refused_with_the_nearest) {
    RIG(r, 1, GARAGE);
    take(&r, "Car", "Truk");
    ck_assert_str_eq(refusal(&r), "no class is called \"Truk\"; the nearest is \"Truck\"");
    camber_error error;
    ck_assert(!camber_scene_check_class(camber_world_scene(r.world), "kart", &error));
    assert_contains(error.message, "\"Kart\"");
}

TEST(retuning_a_class_reaches_its_cars_now_and_later) {
    RIG(r, 3, LOBBY);
    take(&r, "Car", "Kart");
    rig_do(&r, "{'command': 'set', 'entityId': 'Kart', 'component': 'CarDrive', 'props': "
               "{'maxSpeed': 12}}");
    take(&r, "Car#2", "Kart");
    assert_near(rig_entity(&r, "Car").handling.max_speed, 12);
    assert_near(rig_entity(&r, "Car#2").handling.max_speed, 12);
    assert_near(rig_entity(&r, "Car#3").handling.max_speed, 30);
}

TEST(a_class_is_saved_copied_and_hashed) {
    RIG(r, 2, GARAGE);
    camber_world *copy = camber_world_clone(r.world);
    take(&r, "Car#2", "Truck");
    camber_buffer saved = {0};
    camber_world_save(r.world, true, &saved);
    camber_world *restored = camber_world_restore(NULL, saved.data, saved.size, NULL);
    ck_assert(camber_world_copy(copy, r.world));
    for (camber_world **each = (camber_world *[]){copy, restored, NULL}; *each; each++) {
        camber_entity car;
        ck_assert(camber_world_find(*each, "Car#2", &car));
        ck_assert_str_eq(car.source, "Truck");
        ck_assert_uint_eq(camber_world_hash(*each), camber_world_hash(r.world));
    }
    camber_world_destroy(copy);
    camber_world_destroy(restored);
    camber_buffer_free(&saved);
}

TEST(the_description_keeps_the_plain_seat_for_its_clones) {
    RIG(r, 2, GARAGE);
    take(&r, "Car", "Truck");
    camber_buffer out = {0};
    camber_world_describe(r.world, &out);
    camber_value parts = camber_get(camber_get(camber_value_in(&out), "Car"), "components");
    assert_near(number_at(camber_get(parts, "MeshPrimitive"), "depth"), 4);
    camber_buffer_free(&out);
}

TEST(a_class_cannot_be_a_seat_a_blueprint_or_a_target) {
    assert_contains(load_error("{'A': {'tags': ['class', 'player']}}"), "A.tags: a class is never");
    assert_contains(load_error("{'A': {'tags': ['class'], 'components': {'Pool': {}}}}"),
                    "A.Pool: belongs on an entity of its own");
    assert_contains(load_error("{" KART ", 'B': {'components': {'Attach': {'target': 'Kart'}}}}"),
                    "\"Kart\" is a class");
}

static void keep_warning(void *context, const char *message) {
    snprintf(context, 256, "%s", message);
}

TEST(a_tag_in_another_case_gets_a_warning) {
    char warning[256] = "";
    camber_scene_release(
        camber_scene_load(fixture_value("{" CAR ", 'Bus': {'tags': ['Class']}}"),
                          &(camber_load_options){.warn = keep_warning, .context = warning}, NULL));
    assert_contains(warning, "Bus.tags: \"Class\" makes no class");
}
