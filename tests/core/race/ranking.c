#include "tests/core/game/game_rig.h"

#include <stdio.h>

#define MATCH "'Match': {'components': {'Game': {'match': true}}}"
#define RACE(props) ", 'Race': {'components': {'Race': {'countdownSeconds': 0, " props "}}}"
#define ELIMINATE(id) "{'command': 'seat.eliminate', 'entityId': '" id "'}"
#define FINISH(ranking) "{'command': 'game.finish', 'ranking': " ranking "}"

static camber_standing standing_of(const rig *r, uint32_t seat) {
    camber_standing standing;
    ck_assert(camber_world_standing(r->world, seat, &standing));
    return standing;
}

/* A digit for each seat. */
static int positions(const rig *r) {
    int digits = 0;
    for (uint32_t seat = 0; seat < camber_world_seats(r->world); seat++)
        digits = 10 * digits + (int)standing_of(r, seat).position;
    return digits;
}

static const char *reason_of(const rig *r, const char *type) {
    return text_at(rig_event(r, type, rig_events(r, type) - 1), "reason");
}

TEST(the_later_out_ranks_higher_and_the_last_out_ends_the_race) {
    RIG(r, 3, "{" CAR RACE("") "}");
    rig_run(&r, 2);
    rig_do(&r, ELIMINATE("Car"));
    ck_assert_double_eq(number_at(rig_event(&r, "seat.eliminated", 0), "position"), 3);
    ck_assert(!rig_has(&r, "Car") && camber_world_seat_taken(r.world, 0));
    rig_do(&r, ELIMINATE("Car#3"));
    ck_assert_int_eq(positions(&r), 312);
    ck_assert_uint_eq(rig_events(&r, "race.over"), 0);
    rig_do(&r, ELIMINATE("Car#2"));
    ck_assert_int_eq(positions(&r), 312);
    ck_assert_str_eq(reason_of(&r, "race.over"), "eliminated");
}

TEST(leaving_and_coming_back_undoes_an_elimination_only_without_a_race) {
    for (int racing = 0; racing < 2; racing++) {
        RIG(r, 2, "{" CAR "%s}", racing ? RACE("") : "");
        rig_run(&r, 2);
        rig_do(&r, ELIMINATE("Car"));
        r.frame.inputs[0].buttons = CAMBER_HANDBRAKE;
        rig_do(&r, "{'command': 'entity.active.set', 'entityId': 'Car', 'active': true}");
        ck_assert_str_eq(reason_of(&r, "command.refused"), "\"Car\" is eliminated");
        ck_assert_uint_eq(rig_events(&r, "button.pressed"), 0);
        rig_do(&r, "{'command': 'seat.leave', 'entityId': 'Car'}");
        rig_do(&r, "{'command': 'seat.take', 'entityId': 'Car'}");
        ck_assert(rig_has(&r, "Car") == !racing);
    }
}

TEST(the_road_and_its_traffic_leave_an_eliminated_car_behind) {
    RIG(r, 2, "highway");
    rig_run(&r, 300);
    rig_do(&r, "{'command': 'seat.eliminate', 'entityId': '%s'}", camber_world_seat_id(r.world, 0));
    rig_move(&r, camber_world_seat_id(r.world, 1), 0, 5000);
    rig_run(&r, 300);
    camber_entity car;
    for (uint32_t at = 0; camber_world_next(r.world, CAMBER_ROLE_CAR, &at, &car);)
        ck_assert_double_gt(car.z, 4000);
    camber_slab slab = {0};
    for (uint64_t at = 0; camber_world_next_slab(r.world, 0, &at, &slab);)
        ck_assert_double_gt(slab.z, 4000);
    ck_assert_double_gt(slab.z, 4000);
}

TEST(a_ranking_leads_and_those_left_out_follow_as_they_stood) {
    RIG(r, 5, "{" CAR RACE("") "}");
    rig_run(&r, 2);
    rig_move(&r, "Car#5", 0, 100);
    rig_do(&r, ELIMINATE("Car#2"));
    rig_do(&r, ELIMINATE("Car#4"));
    rig_do(&r, FINISH("[{'entityId': 'Car#2', 'score': -2.5}, [2, 0]]"));
    ck_assert_int_eq(positions(&r), 41253);
    ck_assert_str_eq(reason_of(&r, "race.over"), "ranked");
    ck_assert(standing_of(&r, 1).score == -2.5 && standing_of(&r, 1).eliminated);
    ck_assert(standing_of(&r, 2).scored && !standing_of(&r, 0).scored);
    rig_do(&r, FINISH("['Car']"));
    ck_assert_str_eq(reason_of(&r, "command.refused"), "the race is over");
}

TEST(a_ranking_that_cannot_apply_says_why) {
    RIG(open, 1, "{" CAR "}");
    rig_do(&open, FINISH("[]"));
    ck_assert_str_eq(reason_of(&open, "command.refused"),
                     "there is nothing to finish; give the scene a Race, or Game.match");
    RIG(r, 2, "{" CAR "," MATCH "}");
    rig_do(&r, FINISH("[]"));
    ck_assert_str_eq(reason_of(&r, "command.refused"), "the race has not started");
    rig_await(&r, "race.started", 200);
    rig_do(&r, FINISH("['Car', 0]"));
    ck_assert_str_eq(reason_of(&r, "command.refused"), "\"Car\" is ranked twice");
    rig_do(&r, FINISH("['Match']"));
    ck_assert_str_eq(reason_of(&r, "command.refused"), "no seat is called \"Match\"");
    camber_error error;
    ck_assert(!camber_command_check(fixture_value(FINISH("[{'entityId': 'Car', 'score': 'x'}]")),
                                    &error));
    ck_assert_ptr_nonnull(strstr(error.message, "game.finish.ranking[0].score: "));
}

TEST(a_match_has_a_countdown_and_no_end_of_its_own) {
    RIG(r, 2, "{" CAR "," MATCH "}");
    ck_assert_double_eq(number_at(rig_await(&r, "race.started", 200), "tick"), 180);
    rig_move(&r, "Car", 0, 5000);
    rig_run(&r, 60 * 130);
    camber_race race;
    ck_assert(camber_world_race(r.world, &race));
    ck_assert(race.phase == CAMBER_RACE_RUNNING && race.laps == 0 && race.distance == 0);

    camber_error error;
    camber_scene *again =
        camber_scene_load(camber_scene_document(camber_world_scene(r.world)), NULL, &error);
    ck_assert(again && camber_scene_about(again).has_race);
    camber_scene_release(again);
    ck_assert(!camber_scene_load(
        fixture_value("{'Car': {'tags': ['player'], 'components': {'Game': {'match': true}}}}"),
        NULL, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "Car.Game: with \"match\""));
}

TEST(a_script_ranks_every_seat_as_time_runs_out) {
    GAME_RIG(r, 128, RACE("'endless': true, 'timeLimitSeconds': 0.1"),
             "on(`race.over`, () => finish(seats().map((car) => ({entityId: car, score: "
             "car.seat})).reverse()))");
    rig_run(&r, 10);
    ck_assert_uint_eq(rig_events(&r, "game.error"), 0);
    ck_assert_str_eq(rig_types(&r, "race"), "race.started race.over race.ranked");
    ck_assert(standing_of(&r, 127).position == 1 && standing_of(&r, 127).score == 127);
}

TEST(a_director_can_score_every_seat_in_one_command) {
    RIG(r, 128, "{" CAR RACE("") "}");
    char ranking[2048] = "";
    for (int seat = 128; seat--;)
        snprintf(ranking + strlen(ranking), 16, "[%d, 0.1]%s", seat, seat ? "," : "");
    rig_run(&r, 2);
    rig_do(&r, FINISH("[%s]"), ranking);
    ck_assert_uint_eq(standing_of(&r, 0).position, 128);
}
