/* The order and the scales of these columns are the delta stream's format, and never change. */
#include "core/math/real.h"
#include "proto/stream/snapshot_tables.h"

_Static_assert(sizeof(camber_car_kind) == sizeof(uint32_t) &&
                   sizeof(camber_race_phase) == sizeof(uint32_t),
               "COLUMN_COUNT reads an enum as a uint32_t");

#define COLUMN(kind, record, member, ...)                                                          \
    { .type = COLUMN_##kind, .offset = offsetof(record, member), .key = __VA_ARGS__ }

#define ENTITY(kind, member, ...) COLUMN(kind, camber_entity, member, __VA_ARGS__)
#define STANDING(kind, member, ...) COLUMN(kind, standing_record, standing.member, __VA_ARGS__)

#define CENTI .scale = 1e2
#define MILLI .scale = 1e3
#define MICRO .scale = 1e6
#define MOVES .moves = true
#define LAST .ends_group = true

#define GROUND(record)                                                                             \
    COLUMN(REAL, record, x, "x", CENTI, MOVES), COLUMN(REAL, record, z, "z", CENTI, MOVES),        \
        COLUMN(REAL, record, yaw, "yaw", MILLI, MOVES, .turns = true, LAST)

#define PLACE                                                                                      \
    GROUND(camber_entity), ENTITY(REAL, y, "y", CENTI, MOVES),                                     \
        ENTITY(REAL, along, "along", CENTI, MOVES, .laps = true),                                  \
        ENTITY(REAL, across, "across", CENTI, MOVES, LAST)

#define FOOTPRINT(shape, enabled_key)                                                              \
    ENTITY(FLAG, shape.disc, "shape", .choices = shapes),                                          \
        ENTITY(REAL, shape.radius, "radius", CENTI),                                               \
        ENTITY(REAL, shape.half_width, "halfWidth", CENTI),                                        \
        ENTITY(REAL, shape.half_depth, "halfDepth", CENTI),                                        \
        ENTITY(FLAG, shape.enabled, enabled_key, LAST)

#define HANDLING(member, ...) ENTITY(REAL, handling.member, __VA_ARGS__, .within = "handling")

static const char *const kinds[] = {"driver", "traffic", "enemy", NULL};
static const char *const shapes[] = {"box", "disc", NULL};
static const char *const phases[] = {"waiting", "countdown", "running", "over", NULL};

static const snapshot_column entity_texts[] = {
    ENTITY(TEXT, id, "id"), ENTITY(TEXT, source, "source"),
    ENTITY(TEXT, surface, "surface"), /* of a patch alone */
};

static const snapshot_column car_texts[] = {
    ENTITY(TEXT, id, "id"),
    ENTITY(TEXT, source, "source"),
    ENTITY(TEXT, class_name, "class", .optional = true),
    ENTITY(TEXT, effects, "effects", .optional = true),
};

static const snapshot_column cars[] = {
    PLACE,
    ENTITY(REAL, vx, "vx", CENTI, MOVES),
    ENTITY(REAL, vz, "vz", CENTI, MOVES),
    ENTITY(REAL, speed, "speed", CENTI, MOVES, LAST),
    ENTITY(COUNT, kind, "kind", .choices = kinds),
    ENTITY(FLAG, has_handling, "handling"),
    HANDLING(grip, "grip", MILLI),
    HANDLING(max_speed, "maxSpeed", MILLI),
    HANDLING(acceleration, "acceleration", MILLI),
    HANDLING(braking, "braking", MILLI),
    HANDLING(steer_rate, "steerRate", MILLI),
    HANDLING(drag, "drag", MILLI, LAST),
    ENTITY(REAL, yaw_rate, "yawRate", CENTI, MOVES, LAST),
    ENTITY(FLAG, airborne, "airborne"),
    ENTITY(REAL, lift, "lift", CENTI, MOVES, LAST),
};

enum { FIRST_CAR_NUMBERS = 17 };

_Static_assert(COUNT_OF(cars) == TABLE_MAX_NUMBERS, "cars have the most columns");

static const snapshot_column patches[] = {PLACE, FOOTPRINT(patch, "enabled")};
static const snapshot_column triggers[] = {PLACE, FOOTPRINT(trigger, "armed")};

static const snapshot_column obstacles[] = {
    PLACE,
    ENTITY(REAL, obstacle.half_width, "halfWidth", CENTI),
    ENTITY(REAL, obstacle.half_depth, "halfDepth", CENTI, LAST),
};

static const snapshot_column props[] = {
    PLACE,
    ENTITY(REAL, vx, "vx", CENTI, MOVES),
    ENTITY(REAL, vz, "vz", CENTI, MOVES, LAST),
};

static const snapshot_column race[] = {
    COLUMN(REAL, camber_race, seconds, "seconds", MILLI, MOVES, LAST),
    COLUMN(COUNT, camber_race, phase, "phase", .choices = phases),
    COLUMN(COUNT, camber_race, laps, "laps"),
    COLUMN(REAL, camber_race, distance, "distance", CENTI, LAST),
    COLUMN(REAL, camber_race, start_along, "startAlong", CENTI),
    COLUMN(REAL, camber_race, finish_along, "finishAlong", CENTI, LAST),
};

enum { FIRST_RACE_NUMBERS = 4 };

static const snapshot_column standing_texts[] = {COLUMN(TEXT, standing_record, id, "id")};

static const snapshot_column standings[] = {
    STANDING(REAL, distance, "distance", CENTI, MOVES, LAST),
    STANDING(COUNT, position, "position"),
    STANDING(COUNT, laps, "laps"),
    STANDING(REAL, last_lap_seconds, "lastLapSeconds", MICRO),
    STANDING(REAL, best_lap_seconds, "bestLapSeconds", MICRO),
    STANDING(FLAG, finished, "finished"),
    STANDING(REAL, finish_seconds, "finishSeconds", MICRO),
    STANDING(FLAG, wrong_way, "wrongWay", LAST),
    STANDING(FLAG, eliminated, "eliminated"),
    STANDING(FLAG, scored, "score"),
    STANDING(REAL, score, "score", MILLI, LAST),
};

enum { FIRST_STANDING_NUMBERS = 8 };

static const snapshot_column slab_texts[] = {COLUMN(NAME, camber_slab, id, "id")};

static const snapshot_column slabs[] = {
    GROUND(camber_slab),
    COLUMN(REAL, camber_slab, y, "y", CENTI),
    COLUMN(COUNT, camber_slab, index, "index", LAST),
};

#define LAYOUT(name, record, texts, text_count)                                                    \
    { #name, sizeof(record), texts, name, text_count, COUNT_OF(name) }

const snapshot_layout snapshot_layouts[TABLE_COUNT] = {
    [TABLE_CARS] = LAYOUT(cars, camber_entity, car_texts, 4),
    [TABLE_PATCHES] = LAYOUT(patches, camber_entity, entity_texts, 3),
    [TABLE_OBSTACLES] = LAYOUT(obstacles, camber_entity, entity_texts, 2),
    [TABLE_TRIGGERS] = LAYOUT(triggers, camber_entity, entity_texts, 2),
    [TABLE_PROPS] = LAYOUT(props, camber_entity, entity_texts, 2),
    [TABLE_RACE] = LAYOUT(race, camber_race, NULL, 0),
    [TABLE_STANDINGS] = LAYOUT(standings, standing_record, standing_texts, 1),
    [TABLE_SLABS] = LAYOUT(slabs, camber_slab, slab_texts, 1),
};

static const snapshot_layout first_of_cars = {"cars", .texts = car_texts, .text_count = 2,
                                              .numbers = cars, .number_count = FIRST_CAR_NUMBERS};
static const snapshot_layout more_of_cars = {"moreOfCars", .texts = car_texts + 2, .text_count = 2,
                                             .numbers = cars + FIRST_CAR_NUMBERS,
                                             .number_count = COUNT_OF(cars) - FIRST_CAR_NUMBERS};

static const snapshot_layout first_of_race = {"race", .numbers = race,
                                              .number_count = FIRST_RACE_NUMBERS};
static const snapshot_layout more_of_race = {"moreOfRace", .numbers = race + FIRST_RACE_NUMBERS,
                                             .number_count = COUNT_OF(race) - FIRST_RACE_NUMBERS};

static const snapshot_layout first_of_standings = {"standings", .texts = standing_texts,
                                                   .text_count = 1, .numbers = standings,
                                                   .number_count = FIRST_STANDING_NUMBERS};
static const snapshot_layout more_of_standings = {
    "moreOfStandings", .numbers = standings + FIRST_STANDING_NUMBERS,
    .number_count = COUNT_OF(standings) - FIRST_STANDING_NUMBERS};

#define WHOLE(which)                                                                               \
    { .table = (which), .layout = &snapshot_layouts[which] }

const snapshot_sheet snapshot_sheets[SHEET_COUNT] = {
    {.table = TABLE_CARS, .layout = &first_of_cars},
    WHOLE(TABLE_PATCHES),
    WHOLE(TABLE_OBSTACLES),
    WHOLE(TABLE_TRIGGERS),
    WHOLE(TABLE_PROPS),
    {.table = TABLE_RACE, .layout = &first_of_race},
    {.table = TABLE_STANDINGS, .layout = &first_of_standings},
    {.table = TABLE_CARS, .layout = &more_of_cars, .since = 2},
    {.table = TABLE_RACE, .layout = &more_of_race, .since = 2},
    {.table = TABLE_STANDINGS, .layout = &more_of_standings, .since = 2},
    [SHEET_SLABS] = WHOLE(TABLE_SLABS),
};
