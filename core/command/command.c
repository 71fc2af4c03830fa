#include "core/command/command.h"

#include "core/command/car.h"
#include "core/command/lifecycle.h"
#include "core/command/seat.h"
#include "core/command/tuning.h"
#include "core/race/race.h"
#include "core/race/ranking.h"
#include "core/road/road.h"
#include "core/surface/scales.h"
#include "core/world/event.h"
#include "core/world/roster.h"

#define ENTITY_ROW(what)                                                                           \
    FIELD(TEXT, arguments, entity_id, "entityId", .required = true, .help = what)
#define EVERY_ROW(what)                                                                            \
    FIELD(TEXT, arguments, entity_id, "entityId", .optional = true,                                \
          .help = "Without it, every " what ".")
#define FLAG_ROW(key) FIELD(BOOL, arguments, flag, key, .required = true, .help = "The new value.")
#define POSE_ROW(member, limit, metres_or_radians, what)                                           \
    FIELD(NUMBER, arguments, member, #member, FIELD_RANGE(limit), .unit = metres_or_radians,       \
          .optional = true, .help = what)
#define POSE_ROWS(what)                                                                            \
    POSE_ROW(x, FIELD_FAR, "m", what), POSE_ROW(y, FIELD_FAR, "m", what),                          \
        POSE_ROW(z, FIELD_FAR, "m", what), POSE_ROW(yaw, 1e6, "rad", what)

static const field set_rows[] = {
    ENTITY_ROW("The entity, which may be a blueprint, a class or a free seat."),
    FIELD(TEXT, arguments, name, "component", .required = true, .help = "One that the entity has."),
    FIELD(ANY, arguments, data, "props", .required = true,
          .help = "A map of the live props to change."),
};
static const field add_rows[] = {
    ENTITY_ROW("An id that is not in use."),
    FIELD(ANY, arguments, tags, "tags",
          .help = "As in a scene, though they make no seat or class."),
    FIELD(ANY, arguments, components, "components",
          .help = "As in a scene, less Pool, Projectile, RoadTreadmill, RoadScatter, Race, Rules "
                  "and the track's."),
    FIELD(ANY, arguments, data, "data", .since = 2, .help = "Your own, as in a scene."),
};
static const field entity_rows[] = {ENTITY_ROW("The entity.")};
static const field take_rows[] = {
    ENTITY_ROW("The entity."),
    FIELD(TEXT, arguments, name, "class", .since = 2, .optional = true,
          .help = "The id of a class, or \"\" for none. With this, a taken seat changes class: on "
                  "the first tick, or while a race holds the grid."),
};
static const field active_rows[] = {ENTITY_ROW("The entity."), FLAG_ROW("active")};
static const field move_rows[] = {
    ENTITY_ROW("The entity."),
    POSE_ROWS("Without it, as it is."),
    POSE_ROW(
        along, FIELD_FAR, "m",
        "In place of x, y and z. The entity then faces along the road, unless `yaw` is given."),
    POSE_ROW(across, MAX_SIZE, "m", "The same."),
    POSE_ROW(speed, MAX_SPEED, "m/s",
             "Sets a car going straight ahead. Without it, it keeps its velocity."),
    FIELD(BOOL, arguments, flag, "keepProgress", .since = 2,
          .help = "In a race, counts the jump as driven, the short way round. Without it, a jump "
                  "forward on a circuit owes the whole lap again."),
};
static const field spawn_rows[] = {
    FIELD(TEXT, arguments, name, "pool", .required = true, .help = "The Pool's name."),
    POSE_ROWS("Without it, the blueprint's."),
    FIELD(NUMBER, arguments, speed, "speed", .max = MAX_SPEED, .unit = "m/s", .optional = true,
          .help = "Handed over to CarDrive, Velocity, TrackMover or Projectile."),
    FIELD(
        NUMBER, arguments, along, "along", FIELD_RANGE(FIELD_FAR), .unit = "m", .optional = true,
        .since = 2,
        .help =
            "In place of x and z. The instance then faces along the road, unless `yaw` is given."),
    FIELD(NUMBER, arguments, across, "across", FIELD_RANGE(MAX_SIZE), .unit = "m", .optional = true,
          .since = 2, .help = "The same. Without it, `along` is on the centreline."),
    FIELD(ANY, arguments, owner, "owner", .since = 2,
          .help = "For a Projectile, the id of who fires it. Its place and yaw then stand in for "
                  "the blueprint's."),
    FIELD(ANY, arguments, target, "target", .since = 2,
          .help = "For a Projectile, the id of what it homes on."),
};
static const field speed_rows[] = {
    EVERY_ROW("treadmill"),
    FIELD(NUMBER, arguments, speed, "speed", FIELD_RANGE(MAX_SPEED), .unit = "m/s",
          .required = true, .help = "The new `scrollSpeed`."),
};
static const field treadmill_rows[] = {EVERY_ROW("treadmill")};
static const field spawning_rows[] = {EVERY_ROW("spawner"), FLAG_ROW("spawning")};
static const field spawner_rows[] = {EVERY_ROW("spawner")};
static const field patch_rows[] = {EVERY_ROW("patch, and every blueprint of one"),
                                   FLAG_ROW("enabled")};
static const field surfaces_rows[] = {FLAG_ROW("enabled")};
static const field game_rows[] = {
    FIELD(TEXT, arguments, name, "name", .required = true,
          .help = "What the game calls the event."),
    FIELD(ANY, arguments, data, "data", .help = "Anything."),
};
static const field effect_rows[] = {
    ENTITY_ROW("The car."),
    FIELD(TEXT, arguments, name, "name", .required = true,
          .help = "One word. It replaces the car's effect of that name."),
    FIELD(NUMBER, arguments, seconds, "seconds", .max = MAX_SECONDS, .unit = "s", .required = true,
          .help = "How long it lasts. 0 ends it now."),
    SCALES_ROWS(arguments, .preset = 1),
    FIELD(BOOL, arguments, input_locked, "inputLocked",
          .help = "Lets go of the car's axes and buttons, whoever drives it."),
    FIELD(BOOL, arguments, passes_through, "passesThrough",
          .help = "It meets no car, obstacle or projectile. Walls still stop it."),
    FIELD(BOOL, arguments, no_rescue, "noRescue", .help = "The `rescue` button does nothing."),
};

#define KICK_ROW(axis, what)                                                                       \
    FIELD(NUMBER, arguments, axis, #axis, FIELD_RANGE(MAX_SPEED), .unit = "m/s", .help = what)

static const field impulse_rows[] = {
    ENTITY_ROW("The car."),
    KICK_ROW(x, "Added to its velocity along the world's X."),
    KICK_ROW(y, "Added to its velocity upward, which lifts it off the ground."),
    KICK_ROW(z, "Added to its velocity along the world's Z, unless it has `holdZ`."),
    FIELD(NUMBER, arguments, spin, "spin", FIELD_RANGE(BODY_MAX_YAW_RATE), .unit = "rad/s",
          .help = "Added to its yaw rate, unless it has `holdZ`."),
};
static const field finish_rows[] = {
    FIELD(ANY, arguments, data, "ranking",
          .help = "A list, the winner first, of seats, `{entityId, score}` or `[seat, score]`. A "
                  "seat is its id or its number. Those left out follow as they stand."),
};

static bool command_check_finish(const reader *at, const arguments *args) {
    return ranking_check(at, args->data);
}

static bool command_finish(camber_world *world, const arguments *args, camber_error *refusal) {
    return ranking_apply(world, args->data, refusal);
}

static bool command_wait(camber_world *world, const arguments *args, camber_error *refusal) {
    (void)args;
    return race_wait(world) || error_set(refusal, CAMBER_INVALID, "no race is counting down");
}

static bool command_start(camber_world *world, const arguments *args, camber_error *refusal) {
    (void)args;
    return race_start(world) || error_set(refusal, CAMBER_INVALID, "no race is waiting");
}

static bool command_emit(camber_world *world, const arguments *args, camber_error *refusal) {
    (void)refusal;
    EMIT(world, EVENT_GAME, TEXT(args->name), VALUE(args->data));
    return true;
}

#define TAKES(rows)                                                                                \
    { FIELD_ROWS(arguments, rows) }
#define TAKES_NOTHING                                                                              \
    { .rows = entity_rows, .count = 0, .size = sizeof(arguments) }

#define TAKE_COMMAND                                                                               \
    "seat.take",                                                                                   \
        "Brings a seat's car into the world: on the grid, or on clear road near the others.",      \
        TAKES(take_rows)
#define SPAWN_COMMAND                                                                              \
    "pool.spawn", "Takes an instance from a pool. Other keys reach `pool.acquired` untouched.", {  \
        FIELD_ROWS(arguments, spawn_rows), .open = true                                            \
    }

const command_type command_types[] = {
    {"set", "Retunes live props.", TAKES(set_rows), .apply = tuning_set, .check = tuning_check_set},
    {"entity.add", "Adds an entity, out of `Rules.reserve`.", TAKES(add_rows),
     .apply = lifecycle_add, .check = lifecycle_check_add},
    {"entity.remove", "Removes an entity, and what it has put on the road.", TAKES(entity_rows),
     .apply = lifecycle_remove},
    {"entity.active.set", "Parks an entity out of the world, or brings it back.",
     TAKES(active_rows), .apply = lifecycle_set_active},
    {"entity.move", "Puts an entity somewhere else, passing nothing on the way.", TAKES(move_rows),
     .apply = lifecycle_move},
    {TAKE_COMMAND, .apply = seat_take_1, .until = 1},
    {TAKE_COMMAND, .apply = seat_take, .since = 2},
    {"seat.leave", "Takes a seat's car out of the world.", TAKES(entity_rows), .apply = seat_leave},
    {"car.reset", "Stands a car back on the road, facing forward.", TAKES(entity_rows),
     .apply = lifecycle_reset_car},
    {SPAWN_COMMAND, .apply = lifecycle_spawn_1, .until = 1},
    {SPAWN_COMMAND, .apply = lifecycle_spawn, .since = 2},
    {"pool.release", "Hands an instance back to its pool.", TAKES(entity_rows),
     .apply = lifecycle_release},
    {"roadTreadmill.speed.set", "Sets how fast the road scrolls.", TAKES(speed_rows),
     .apply = tuning_set_scroll_speed},
    {"roadTreadmill.reset", "Restores the opening layout, and zeroes the odometer.",
     TAKES(treadmill_rows), .apply = tuning_reset_treadmill},
    {"roadSpawner.spawning.set", "Stops or resumes new traffic.", TAKES(spawning_rows),
     .apply = tuning_set_spawning},
    {"roadSpawner.clear", "Retires all that a spawner has out.", TAKES(spawner_rows),
     .apply = tuning_clear_spawner},
    {"surfacePatch.enabled.set", "Arms or disarms patches.", TAKES(patch_rows),
     .apply = tuning_enable_patch},
    {"surfacePatch.system.set", "Switches the effect of patches as a whole.", TAKES(surfaces_rows),
     .apply = tuning_enable_surfaces},
    {"race.wait", "Stops the countdown, and holds the grid.", TAKES_NOTHING, .apply = command_wait},
    {"race.start", "Starts the countdown of a race that is waiting.", TAKES_NOTHING,
     .apply = command_start},
    {"game.emit", "Emits a game's own event, which is recorded with the run.", TAKES(game_rows),
     .apply = command_emit},
    {"car.effect",
     "Puts a named effect on a car for a time. Its scales multiply those of the others.",
     TAKES(effect_rows), .apply = car_give_effect, .check = car_check_effect, .since = 2},
    {"car.impulse", "Changes a car's velocity and spin at once, whatever its mass.",
     TAKES(impulse_rows), .apply = car_give_impulse, .since = 2},
    {"seat.eliminate", "Takes a seat's car out of the world and ranks it, while its driver stays.",
     TAKES(entity_rows), .apply = seat_eliminate, .since = 2},
    {"game.finish", "Ends the race or the match, with its results in this order.",
     TAKES(finish_rows), .apply = command_finish, .check = command_check_finish, .since = 2},
    {0},
};

const command_type *command_find(const char *name, uint32_t rules) {
    for (const command_type *type = command_types; type->name; type++)
        if (IN_RULES(type, rules) && strcmp(type->name, name) == 0)
            return type;
    return NULL;
}

static bool command_check_name(const reader *root, camber_value command) {
    reader at = reader_key(root, "command");
    camber_value name = camber_get(command, "command");
    if (camber_kind_of(command) != CAMBER_MAP)
        return reader_expected(&at, "a map", command);
    if (camber_kind_of(name) != CAMBER_TEXT)
        return reader_expected(&at, "the name of a command", name);
    if (camber_value_size(command) > CAMBER_MAX_COMMAND_BYTES)
        return reader_limit(&at, "may take %d bytes, got %zu", CAMBER_MAX_COMMAND_BYTES,
                            camber_value_size(command));
    /* Events nest a command's values inside a snapshot's list, so they need a little headroom. */
    if (!field_nests_within(command, CAMBER_MAX_DEPTH - 8))
        return reader_limit(&at, "may nest %d deep", CAMBER_MAX_DEPTH - 8);
    if (command_find(camber_text(name), root->rules))
        return true;
    text_guess guess = {.wanted = camber_text(name)};
    for (const command_type *type = command_types; type->name; type++)
        if (IN_RULES(type, root->rules))
            text_guess_offer(&guess, type->name);
    return reader_fail(&at, "unknown command \"%.64s\"; the nearest known name is \"%s\"",
                       guess.wanted, guess.best);
}

static const char *command_name(camber_value command) {
    return camber_text(camber_get(command, "command"));
}

const command_type *command_check(camber_value command, uint32_t rules, camber_error *error) {
    reader root = {.error = error, .rules = rules, .refuses_typos = true};
    if (!rules_check(rules, error) || !command_check_name(&root, command))
        return NULL;
    const command_type *type = command_find(command_name(command), rules);
    reader at = reader_key(&root, type->name);
    arguments args;
    bool sound = field_load(&at, &type->arguments, command, &args) &&
                 (!type->check || type->check(&at, &args));
    return sound ? type : NULL;
}

bool camber_command_check_under(camber_value command, uint32_t rules, camber_error *error) {
    return command_check(command, rules_or_newest(rules), error);
}

bool camber_command_check(camber_value command, camber_error *error) {
    return command_check(command, CAMBER_RULES, error);
}

/* A command can reshape the endless road, which moves everything's place on it. */
static void command_follow_road(camber_world *world) {
    road before = world->road;
    roster_refresh(world);
    road_derive(world);
    const road *now = &world->road;
    if (now->amplitude != before.amplitude || now->turns_per_m != before.turns_per_m ||
        now->half_width != before.half_width || now->y != before.y)
        EACH_WITH (e, world, ROSTER_ALL)
            road_follow(now, e);
}

/* Those that scripts give most often are known not to. */
static bool command_changes_scene(const command_type *type, const arguments *args) {
    static const char *const passing[] = {"game.emit",  "car.effect",   "car.impulse",
                                          "pool.spawn", "pool.release", NULL};
    return field_choice(passing, type->name) < 0 &&
           (type->apply != tuning_set || strcmp(args->name, components[PART_VARS].name) != 0);
}

bool command_apply(camber_world *world, camber_value command, uint32_t checked) {
    camber_error refusal;
    const command_type *type = checked == world->rules
                                   ? command_find(command_name(command), world->rules)
                                   : command_check(command, world->rules, &refusal);
    arguments args = {0};
    if (type) {
        field_unpack(&type->arguments, command, &args, world->rules);
        args.given = command;
        args.table = &type->arguments;
        args.rules = world->rules;
    }
    world->made = NULL;
    bool applied = type && type->apply(world, &args, &refusal);
    world->scene_changed |= applied && command_changes_scene(type, &args);
    if (!applied)
        EMIT(world, EVENT_COMMAND_REFUSED, TEXT(command_name(command)), TEXT(refusal.message),
             TEXT(args.entity_id[0] ? args.entity_id : NULL));
    command_follow_road(world);
    return applied;
}

static bool command_sets_only_looks(camber_value command, uint32_t rules) {
    int part = component_find(camber_text(camber_get(command, "component")), rules);
    if (part < 0 || part == PART_VARS)
        return false;
    CAMBER_EACH (item, camber_get(command, "props")) {
        const field *row = field_find(components[part].props, item.key, rules);
        if (row && !field_only_draws(row))
            return false;
    }
    return true;
}

bool command_tunes(const camber_scene *scene, camber_value command) {
    const char *name = command_name(command);
    if (strcmp(name, "set") == 0)
        return !command_sets_only_looks(command, scene->rules);
    if (strcmp(name, "game.emit") == 0)
        return scene->program != NULL;
    return strcmp(name, "race.wait") != 0 && strcmp(name, "race.start") != 0;
}
