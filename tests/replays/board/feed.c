#include "replays/board/ghost.h"
#include "replays/board/leaderboard.h"
#include "tests/replays/recording_rig.h"

#include <math.h>

static const board_key board = {"0123456789abcdef"};
static recording_rig rig;
static recorder *writer;
static double lap_seconds[5]; /* by the lap's number */
static camber_buffer answer;

static void note(recording_change change, const char *name, bool bot, board_key own) {
    recording_note_driver(rig.run, change,
                          &(recording_driver){"Car", name, .bot = bot, .board = own});
}

static void open_race(void) {
    camber_world *world =
        fixture_world(0, 0,
                      "{'Ring': {'components': {'Race': {'laps': 4, 'countdownSeconds': 0.5},"
                      "  'Track': {'closed': true, 'points': [{'x': 30, 'z': 0}, {'x': 0, 'z': 30},"
                      "   {'x': -30, 'z': 0}, {'x': 0, 'z': -30}]}}},"
                      " 'Car': {'tags': ['player'], 'components': {'CarDrive': {}}}}");
    writer = record_open((recorder_options){0});
    record_begin(&rig, writer, world,
                 (recording_options){.clock = "realtime", .board = board, .fresh = true});
}

/* To a second after the end of a lap. */
static void drive_lap(uint32_t lap) {
    camber_standing standing = {0};
    while (standing.laps < lap) {
        record_drive(&rig, 1);
        ck_assert(camber_world_standing(rig.world, 0, &standing));
    }
    lap_seconds[lap] = standing.last_lap_seconds;
    record_drive(&rig, 60);
}

static archive *close_race(void) {
    record_end(&rig);
    record_assert(recorder_close(writer, &record_error));
    archive *store = archive_open(fixture_path("runs.db"), &record_error);
    record_assert(store);
    return store;
}

/* The driver's entry, which lasts until the next call. */
static camber_value entry_of(archive *store, const char *kind, const char *name) {
    leaderboard_query asked = {board.text, "", kind, .limit = 1, .name = name};
    camber_buffer_clear(&answer);
    size_t map = camber_open_map(&answer, NULL);
    record_assert(leaderboard_read(store, &asked, &answer, &record_error));
    camber_close(&answer, map);
    return camber_get(camber_value_in(&answer), "me");
}

static double number_in(camber_value map, const char *key) {
    return camber_number(camber_get(map, key));
}

TEST(only_the_laps_that_one_person_drove_all_of_are_ranked) {
    open_race();
    note(RECORDING_JOINED, "Ada", false, board);
    drive_lap(1);
    note(RECORDING_GAVE_WAY, "Ada", false, board);
    note(RECORDING_TOOK_OVER, "Robo", true, board);
    drive_lap(2);
    note(RECORDING_GAVE_WAY, "Robo", true, board);
    note(RECORDING_TOOK_OVER, "Eve", false, board);
    drive_lap(3);
    drive_lap(4);
    archive *store = close_race();
    ck_assert(lap_seconds[2] < lap_seconds[1]); /* so a shared lap would have been Ada's best */
    ck_assert_double_eq(number_in(entry_of(store, "lap", "Ada"), "seconds"), lap_seconds[1]);
    ck_assert_double_eq(number_in(entry_of(store, "lap", "Eve"), "seconds"), lap_seconds[4]);
    ck_assert_double_eq(number_in(entry_of(store, "lap", "Eve"), "lap"), 4);
    ck_assert_int_eq(stored_sql("runs.db", "SELECT count(*) FROM times"), 2); /* and no race time */
    ck_assert(stored_sql("runs.db", "SELECT took_over_from = 'Robo' FROM results"
                                    " WHERE driver = 'Eve' AND ending = 'finished'"));
    archive_close(store);
    camber_buffer_free(&answer);
}

TEST(a_car_that_was_set_up_for_another_sets_no_times) {
    open_race();
    note(RECORDING_JOINED, "Ada", false, (board_key){"ffffffffffffffff"});
    record_drive(&rig, 60);
    note(RECORDING_GAVE_WAY, "Ada", false, board);
    note(RECORDING_TOOK_OVER, "Robo", true, board);
    note(RECORDING_GAVE_WAY, "Robo", true, board);
    note(RECORDING_TOOK_OVER, "Eve", false, board);
    drive_lap(3);
    archive_close(close_race());
    ck_assert_int_eq(stored_sql("runs.db", "SELECT count(*) FROM matches"), 1);
    ck_assert_int_eq(stored_sql("runs.db", "SELECT count(*) FROM times"), 0);
}

TEST(a_ghost_says_where_its_car_was_put_somewhere_else) {
    open_race();
    note(RECORDING_JOINED, "Ada", false, board);
    record_drive(&rig, 30 + 240);
    camber_buffer move = {0};
    size_t map = camber_open_map(&move, NULL);
    camber_put_text(&move, "command", "entity.move");
    camber_put_text(&move, "entityId", "Car");
    camber_put_number(&move, "along", 1);
    camber_close(&move, map);
    record_assert(camber_frame_add(&rig.frame, camber_value_in(&move), &record_error));
    drive_lap(1);
    archive *store = close_race();

    camber_buffer_clear(&move);
    map = camber_open_map(&move, NULL);
    const char *entry = camber_text(camber_get(entry_of(store, "lap", "Ada"), "entry"));
    record_assert(ghost_read(store, entry, &move, &record_error));
    camber_close(&move, map);
    camber_value ghost = camber_value_in(&move);
    double interval = lap_seconds[1] / (double)(camber_count(camber_get(ghost, "xCm")) - 1);
    ck_assert_uint_eq(camber_count(camber_get(ghost, "jumps")), 1);
    CAMBER_EACH (jump, camber_get(ghost, "jumps")) /* the first sample after 4 s */
        ck_assert_double_eq(camber_number(jump.value), floor(4 / interval) + 1);
    archive_close(store);
    camber_buffer_free(&move);
    camber_buffer_free(&answer);
}
