#include "core/component/race.h"

static const char *const hands[] = {"left", "right", NULL};

static const field scene_settings_rows[] = {
    ENABLED_ROW(scene_settings),
    FIELD(INTEGER, scene_settings, tick_rate, "tickRate", .preset = 60, .min = 10, .max = 240,
          .unit = "Hz", .help = "Ticks in a second."),
    FIELD(INTEGER, scene_settings, reserve, "reserve", .preset = 32, .max = 8192,
          .help = "Spare entities for `entity.add`, and spare slabs in each ring."),
    FIELD(CHOICE, scene_settings, handedness, "handedness", .choices = hands, .optional = true,
          .help = "Which side is right: +X facing +Z (`left`), or +X facing -Z (`right`). Without "
                  "it, `right` with a Track and `left` otherwise."),
};

const field_table scene_settings_table = {FIELD_ROWS(scene_settings, scene_settings_rows)};

#define GRACE_ROW(...)                                                                             \
    FIELD(NUMBER, race, grace_seconds, "graceSeconds", .max = MAX_SECONDS, .unit = "s",            \
          .help = "The race is over this long after the winner finishes. 0 sets no limit.",        \
          __VA_ARGS__)

static const field race_rows[] = {
    ENABLED_ROW(race),
    FIELD(INTEGER, race, laps, "laps", .preset = 3, .min = 1, .max = 100000,
          .help = "Of a closed track."),
    FIELD(NUMBER, race, distance, "distance", .max = FIELD_FAR, .unit = "m",
          .help = "Above 0, the race ends after this far. Otherwise it is `laps`, the whole of an "
                  "open track, or 1,000 m of an endless road."),
    FIELD(NUMBER, race, countdown_seconds, "countdownSeconds", .preset = 3, .max = 3600,
          .unit = "s", .help = "How long cars are held on the grid."),
    FIELD(NUMBER, race, time_limit_seconds, "timeLimitSeconds", .max = MAX_SECONDS, .unit = "s",
          .help = "The race is over this long after the start. 0 sets no limit."),
    GRACE_ROW(.until = 1),
    GRACE_ROW(.since = 2, .preset = 60),
    FIELD(NUMBER, race, idle_seconds, "idleSeconds", .since = 2, .preset = 60, .max = MAX_SECONDS,
          .unit = "s",
          .help = "The race is over once nobody in it has gained a metre for this long. 0 sets no "
                  "limit."),
    FIELD(BOOL, race, endless, "endless", .since = 2, .fixed = true,
          .help = "Makes it a match, with no laps, finish line or idle limit. `game.finish`, "
                  "`timeLimitSeconds` or the last elimination ends it."),
};

const field_table race_table = {FIELD_ROWS(race, race_rows)};

static const char *const phases[] = {"waiting", "countdown", "running", "over", NULL};

static const field race_state_rows[] = {
    FIELD(CHOICE, race_state, phase, "phase", .choices = phases),
    STATE_INTEGER(race_state, start_tick, "startTick"),
    STATE_INTEGER(race_state, end_tick, "endTick"),
    STATE_NUMBER(race_state, line, "line"),
    STATE_INTEGER(race_state, idle_ticks, "idleTicks", .since = 2),
    FIELD(BOOL, race_state, ranked, "ranked", .since = 2),
};

FIELD_STATE_TABLE(race_state_table, race_state, race_state_rows);

static const field racer_rows[] = {
    FIELD(BOOL, racer, entered, "entered"),
    FIELD(BOOL, racer, finished, "finished"),
    FIELD(BOOL, racer, wrong_way, "wrongWay"),
    STATE_NUMBER(racer, distance, "distance"),
    STATE_NUMBER(racer, along, "along"),
    STATE_NUMBER(racer, along_on_lane, "alongOnLane"),
    FIELD(INTEGER, racer, laps, "laps", .max = UINT32_MAX),
    STATE_NUMBER(racer, lap_began, "lapBegan"),
    STATE_NUMBER(racer, last_lap, "lastLap"),
    STATE_NUMBER(racer, best_lap, "bestLap"),
    STATE_INTEGER(racer, backward_ticks, "backwardTicks"),
    STATE_NUMBER(racer, furthest, "furthest", .since = 2),
    STATE_INTEGER(racer, out_tick, "outTick", .since = 2),
    FIELD(INTEGER, racer, rank, "rank", .since = 2, .max = CAMBER_MAX_SEATS),
    FIELD(BOOL, racer, scored, "scored", .since = 2),
    FIELD(NUMBER, racer, score, "score", .since = 2, FIELD_RANGE(MAX_SCORE)),
};

FIELD_STATE_TABLE(racer_table, racer, racer_rows);
