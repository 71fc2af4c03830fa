#include "core/component/projectile.h"

static const field projectile_rows[] = {
    ENABLED_ROW(projectile),
    FIELD(NUMBER, projectile, speed, "speed", .preset = 60, .max = MAX_SPEED, .unit = "m/s",
          .help = "Over the road, even one that scrolls. `pool.spawn` hands this over."),
    FIELD(NUMBER, projectile, radius, "radius", .preset = 0.3, .min = 0.05, .max = 50, .unit = "m",
          .help = "Its size, for what it hits."),
    FIELD(NUMBER, projectile, seconds, "seconds", .preset = 3, .max = MAX_SECONDS,
          .above_min = true, .unit = "s", .help = "After this long it goes back to its pool."),
    FIELD(BOOL, projectile, follows_road, "followsRoad",
          .help = "Takes the road's bends, and lines up with it. Otherwise it flies straight."),
    FIELD(NUMBER, projectile, turn_rate, "turnRate", .preset = 4, .max = 1000, .unit = "rad/s",
          .help = "How fast it turns to its target, or lines up with the road."),
    FIELD(INTEGER, projectile, bounces, "bounces", .max = PROJECTILE_MAX_BOUNCES,
          .help = "How many times it comes back off a wall or an obstacle."),
    FIELD(TEXT, projectile, owner, "owner", .help = "The entity that fired it."),
    FIELD(NUMBER, projectile, owner_seconds, "ownerSeconds", .preset = 1, .max = MAX_SECONDS,
          .unit = "s", .help = "For this long it passes its owner, and what is attached to that."),
    FIELD(TEXT, projectile, target, "target",
          .help = "The entity that it homes on, until that leaves the world."),
    FIELD(TEXT, projectile, car_tag, "carTag",
          .help = "It hits only cars with this tag. Empty takes every car."),
    FIELD(TEXT, projectile, trigger_tag, "triggerTag",
          .help = "It hits only armed triggers with this tag. Empty takes them all."),
};

const field_table projectile_table = {FIELD_ROWS(projectile, projectile_rows)};

static const field projectile_state_rows[] = {
    STATE_INTEGER(projectile_state, age, "age"),
    FIELD(INTEGER, projectile_state, bounced, "bounced", .max = PROJECTILE_MAX_BOUNCES),
    STATE_INTEGER(projectile_state, owner_birth, "ownerBirth"),
    STATE_INTEGER(projectile_state, target_birth, "targetBirth"),
};

FIELD_STATE_TABLE(projectile_state_table, projectile_state, projectile_state_rows);
