#include "tests/core/rig.h"

#define GAME(buttons) "'Match': {'components': {'Game': {'buttons': " buttons "}}}"
#define STRIP(more)                                                                                \
    "'Strip': {'components': {'Track': {'points': [{'x': 0, 'z': 0, 'width': 12}, {'x': 0, 'z': "  \
    "2000, 'width': 12}]}" more "}}"

enum { FIRE = 4, JUMP = 8 };

static void hold(rig *r, uint16_t buttons, int ticks) {
    r->frame.inputs[0].buttons = buttons;
    rig_run(r, ticks);
}

static void tap_rescue(rig *r) {
    hold(r, CAMBER_RESCUE, 1);
    hold(r, 0, 1);
}

TEST(a_button_gives_one_event_as_it_goes_down_and_one_as_it_goes_up) {
    RIG(r, 1, "{'Car': {'tags': ['player']}, " GAME("['fire', 'jump']") "}");
    hold(&r, FIRE, 3);
    hold(&r, JUMP | 1 << 9, 3);
    ck_assert_str_eq(rig_types(&r, "button."), "button.pressed button.released button.pressed");
    ck_assert_str_eq(fixture_text(rig_event(&r, "button.released", 0)),
                     "{'type':'button.released','tick':4,'entityId':'Car','button':'fire'}");
    ck_assert_str_eq(text_at(rig_event(&r, "button.pressed", 1), "button"), "jump");
}

TEST(leaving_a_seat_releases_its_buttons_even_if_it_is_taken_again_at_once) {
    RIG(r, 1, "{" CAR "}");
    hold(&r, CAMBER_HANDBRAKE, 1);
    rig_forget(&r);
    fixture_command(&r.frame, "{'command': 'seat.leave', 'entityId': 'Car'}");
    rig_do(&r, "{'command': 'seat.take', 'entityId': 'Car'}");
    rig_do(&r, "{'command': 'seat.leave', 'entityId': 'Car'}");
    rig_run(&r, 3);
    ck_assert_str_eq(rig_types(&r, "button."), "button.released button.pressed button.released");
}

TEST(held_buttons_are_hashed_and_saved) {
    RIG(r, 1, "{" CAR ", " GAME("['fire']") "}");
    RIG(idle, 1, "{" CAR ", " GAME("['fire']") "}");
    hold(&r, FIRE, 1);
    hold(&idle, 0, 1);
    ck_assert(camber_world_hash(r.world) != camber_world_hash(idle.world));

    camber_buffer saved = {0};
    camber_world_save(r.world, true, &saved);
    camber_world_destroy(idle.world);
    idle.world = camber_world_restore(NULL, saved.data, saved.size, NULL);
    camber_buffer_free(&saved);
    hold(&idle, FIRE, 1);
    hold(&idle, 0, 1);
    ck_assert_str_eq(rig_types(&idle, "button."), "button.released");
}

TEST(rules_1_has_no_buttons) {
    camber_scene *scene = fixture_scene("{" CAR "}");
    __attribute__((cleanup(rig_free)))
    rig r = {.world = camber_world_create(scene, &(camber_world_options){.rules = 1}, NULL)};
    camber_scene_release(scene);
    hold(&r, CAMBER_RESCUE, 2);
    ck_assert_uint_eq(r.events.size, 0);
    ck_assert_uint_eq(camber_count(camber_scene_buttons(camber_world_scene(r.world))), 0);
}

TEST(rescue_resets_once_for_a_press_and_then_cools_down) {
    RIG(r, 1, "{'Car': " SEAT_AT(0, 0, "'rescueSeconds': 1") ", " STRIP("") "}");
    hold(&r, CAMBER_RESCUE, 120);
    ck_assert_uint_eq(rig_events(&r, "car.reset"), 1);
    hold(&r, 0, 1);
    for (int tick = 122; tick <= 182; tick += 2)
        tap_rescue(&r);
    ck_assert_uint_eq(rig_events(&r, "car.reset"), 3);
    assert_near(number_at(rig_event(&r, "car.reset", 1), "tick"), 122);
    assert_near(number_at(rig_event(&r, "car.reset", 2), "tick"), 182);
}

TEST(rescue_does_nothing_on_a_held_grid_and_costs_no_cool_down_there) {
    RIG(r, 1, "{" CAR ", " STRIP(", 'Race': {'countdownSeconds': 1}") "}");
    tap_rescue(&r);
    rig_await(&r, "race.started", 60);
    ck_assert_uint_eq(rig_events(&r, "car.reset"), 0);
    tap_rescue(&r);
    ck_assert_uint_eq(rig_events(&r, "car.reset"), 1);
}

TEST(rescue_costs_a_moving_car_its_braking_distance) {
    RIG(r, 1,
        "{'Car': " SEAT_AT(0, 0, "'braking': 25, 'drag': 0") ", " STRIP(
            ", 'Race': {'countdownSeconds': 0}") "}");
    rig_do(&r,
           "{'command': 'entity.move', 'entityId': 'Car', 'along': 500, 'across': 3, 'speed': 20}");
    camber_standing before, after;
    camber_world_standing(r.world, 0, &before);
    double along = rig_entity(&r, "Car").along;
    tap_rescue(&r);
    camber_world_standing(r.world, 0, &after);
    ck_assert_double_eq_tol(rig_entity(&r, "Car").along, along - 20 * 20 / (2 * 25.0), 0.01);
    ck_assert_double_eq_tol(after.distance, before.distance - 8, 0.01);
    assert_near(rig_entity(&r, "Car").speed, 0);
}

TEST(rescue_never_takes_a_car_past_what_blocks_the_road) {
    RIG(r, 1,
        "{" CAR ", " STRIP("") ", 'Wall': {'components': {'Obstacle': {'center': [0, 14], "
                               "'halfWidth': 9, 'halfDepth': 1}}}}");
    double along = rig_entity(&r, "Car").along;
    tap_rescue(&r);
    ck_assert_double_le(rig_entity(&r, "Car").along, along + 1e-6);
}

TEST(a_name_gives_its_bit_or_the_nearest_name) {
    camber_scene *scene = fixture_scene("{" GAME("['fire', 'jump']") "}");
    camber_value names = camber_scene_buttons(scene);
    camber_error error;
    ck_assert_uint_eq(camber_button(names, "handbrake", NULL), CAMBER_HANDBRAKE);
    ck_assert_uint_eq(camber_button(names, "rescue", NULL), CAMBER_RESCUE);
    ck_assert_uint_eq(camber_button(names, "jump", NULL), JUMP);
    ck_assert_uint_eq(camber_button(names, "frie", &error), 0);
    ck_assert_ptr_nonnull(strstr(error.message, "the nearest known name is \"fire\""));
    camber_scene_release(scene);
}

TEST(a_games_buttons_are_checked) {
    static const char *const cases[][2] = {
        {"'fire'", ": must be a list of names, got \"fire\""},
        {"['fire', 3]", "[1]: must be a button's name, got 3"},
        {"['']", "[0]: must be a button's name, got \"\""},
        {"['fire', 'jump', 'fire']", "[2]: \"fire\" is given twice"},
        {"['rescue']", "[0]: \"rescue\" is built in; list only the game's own buttons"},
        {"['a','b','c','d','e','f','g','h','i','j','k','l','m','n','o']",
         ": may have 14 names beside the built-in ones, got 15"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        camber_error error;
        ck_assert_ptr_null(
            camber_scene_load(fixture_value("{" GAME("%s") "}", cases[i][0]), NULL, &error));
        ck_assert_ptr_eq(strstr(error.message, "Match.Game.buttons"), error.message);
        ck_assert_str_eq(error.message + strlen("Match.Game.buttons"), cases[i][1]);
    }
}
