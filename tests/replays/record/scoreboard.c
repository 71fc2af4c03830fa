#include "replays/record/scoreboard.h"
#include "tests/support/fixture.h"
#include "tests/support/test.h"

static camber_world *world;
static scoreboard *board;
static uint32_t leavers_reported;

static void hear(void *context, const camber_event *event) {
    (void)context;
    scoreboard_hear(board, event);
}

static void step(int ticks) {
    for (camber_frame frame = {.inputs[1].throttle = 127}; ticks; ticks--) {
        camber_world_step(world, &frame, &(camber_listener){hear, NULL});
        scoreboard_tick(board, &frame, world);
    }
}

static void count_leaver(void *context, const scoreboard_row *row) {
    (void)context;
    leavers_reported += row->ending == SCOREBOARD_LEFT && !row->position;
}

static void open_race(void) {
    world = fixture_world(
        0, 0,
        "{'Race': {'components': {'Race': {'distance': 5, 'countdownSeconds': 0.5, "
        "'graceSeconds': 0}}},"
        " 'A': {'tags': ['player'], 'components': {'MeshPrimitive': {}, 'CarDrive': {}}},"
        " 'B': {'tags': ['player'], 'components': {'MeshPrimitive': {'position': [9, 0, 0]},"
        "  'CarDrive': {}}}}");
    board = scoreboard_create(world, &(scoreboard_listener){.row = count_leaver});
    scoreboard_seat(board, "A", &(scoreboard_driver){.name = "Ada"});
    scoreboard_seat(board, "B", &(scoreboard_driver){.name = "Bob"});
}

static void close_race(void) {
    scoreboard_destroy(board);
    camber_world_destroy(world);
}

TEST(one_who_leaves_in_the_countdown_has_not_started) {
    open_race();
    step(10);
    scoreboard_unseat(board, "A", SCOREBOARD_LEFT);
    step(200);
    scoreboard_conclude(board, world, SCOREBOARD_STOPPED);
    ck_assert_int_eq(scoreboard_outcome_of(board), SCOREBOARD_COMPLETE);
    ck_assert_str_eq(scoreboard_placed(board, 1)->driver.name, "Bob");
    ck_assert(!scoreboard_placed(board, 2));
    close_race();
}

TEST(a_stream_of_passers_by_is_bounded_and_costs_no_starter_a_place) {
    enum { PASSERS_BY = SCOREBOARD_MAX_PASSERS_BY + 50 };
    open_race();
    step(200);
    for (int i = 0; i <= PASSERS_BY; i++) {
        scoreboard_unseat(board, "A", SCOREBOARD_LEFT);
        scoreboard_seat(board, "A", &(scoreboard_driver){.name = "Eve"});
        step(1);
    }
    scoreboard_conclude(board, world, SCOREBOARD_STOPPED);
    uint32_t last = SCOREBOARD_MAX_PASSERS_BY + 3;
    ck_assert_uint_eq(leavers_reported, PASSERS_BY + 1);
    ck_assert_int_eq(scoreboard_placed(board, 1)->ending, SCOREBOARD_FINISHED);
    ck_assert_int_eq(scoreboard_placed(board, 2)->ending, SCOREBOARD_UNFINISHED);
    ck_assert_str_eq(scoreboard_placed(board, last)->driver.name, "Ada");
    ck_assert(!scoreboard_placed(board, last + 1));
    close_race();
}

TEST(a_finish_from_before_a_saved_state_is_not_its_next_drivers) {
    open_race();
    step(200);
    scoreboard_destroy(board);
    board = scoreboard_create(world, NULL);
    scoreboard_seat(board, "B", &(scoreboard_driver){.name = "Eve", .account = "eve"});
    step(1);
    scoreboard_conclude(board, world, SCOREBOARD_STOPPED);
    const scoreboard_row *winner = scoreboard_placed(board, 1);
    ck_assert(strcmp(winner->car, "B") == 0 && winner->standing.finished);
    ck_assert_str_eq(winner->driver.account, "");
    close_race();
}

TEST(a_car_that_changes_hands_says_who_drove_it_and_a_bot_that_gave_way_has_no_row) {
    open_race();
    step(36); /* The green light is at tick 30. */
    scoreboard_give_way(board, "B");
    scoreboard_take_over(board, "B", &(scoreboard_driver){.name = "Robo", .bot = true});
    step(9);
    scoreboard_give_way(board, "B");
    scoreboard_take_over(board, "B", &(scoreboard_driver){.name = "Eve"});
    step(200);
    scoreboard_conclude(board, world, SCOREBOARD_STOPPED);
    const scoreboard_row *winner = scoreboard_placed(board, 1), *last = scoreboard_placed(board, 3);
    ck_assert_str_eq(winner->driver.name, "Eve");
    ck_assert_int_eq(winner->ending, SCOREBOARD_FINISHED);
    ck_assert_str_eq(winner->handover.from, "Robo");
    ck_assert_double_eq(winner->handover.seconds, 15.0 / 60);
    ck_assert_double_eq(winner->standing.best_lap_seconds, 0); /* her only lap was shared */
    ck_assert_str_eq(last->driver.name, "Bob");
    ck_assert_int_eq(last->ending, SCOREBOARD_LEFT);
    ck_assert(!last->handover.lap && !scoreboard_placed(board, 4));
    close_race();
}
