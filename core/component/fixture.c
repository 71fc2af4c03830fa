#include "core/component/fixture.h"

#include "core/surface/scales.h"

#define EXTENT_ROW(record, member, key, size, what)                                                \
    FIELD(NUMBER, record, member, key, .preset = (size), .max = MAX_SIZE, .above_min = true,       \
          .unit = "m", .help = what)

static const field obstacle_rows[] = {
    ENABLED_ROW(obstacle),
    EXTENT_ROW(obstacle, half_width, "halfWidth", 1, "Half the box's extent along its X."),
    EXTENT_ROW(obstacle, half_depth, "halfDepth", 1, "Half the box's extent along its Z."),
    FIELD(PAIR, obstacle, center, "center", FIELD_RANGE(FIELD_FAR), .unit = "m", .derived = true,
          .help = "Where the entity stands, in place of its MeshPrimitive's x and z."),
};

const field_table obstacle_table = {FIELD_ROWS(obstacle, obstacle_rows)};

static const char *const shapes[] = {"box", "disc", NULL};

#define FOOTPRINT_ROWS(record, tag)                                                                \
    FIELD(CHOICE, record, footprint.shape, "shape", .choices = shapes,                             \
          .help = "A box turns with its entity."),                                                 \
        EXTENT_ROW(record, footprint.half_width, "halfWidth", 3,                                   \
                   "Half a box's extent along its X."),                                            \
        EXTENT_ROW(record, footprint.half_depth, "halfDepth", 3,                                   \
                   "Half a box's extent along its Z."),                                            \
        EXTENT_ROW(record, footprint.radius, "radius", 3, "Of a disc."),                           \
        FIELD(TEXT, record, footprint.target_tag, "targetTag", .preset_text = (tag),               \
              .help = "Only cars with this tag count. Empty takes every car.")

static const field patch_rows[] = {
    ENABLED_ROW(patch),
    FIELD(CHOICE, patch, surface, "surface", SURFACE_CHOICES,
          .help = "Gives the scales their defaults. Setting it later only renames the patch."),
    FOOTPRINT_ROWS(patch, ""),
    SCALES_ROWS(patch, .derived = true),
};

static bool patch_settle(const reader *at, camber_value given, void *record) {
    (void)at;
    patch *props = record;
    scales_settle(&props->scales, given, &surface_scales[props->surface]);
    return true;
}

const field_table patch_table = {FIELD_ROWS(patch, patch_rows), .settle = patch_settle};

static const field trigger_rows[] = {
    ENABLED_ROW(trigger),
    FOOTPRINT_ROWS(trigger, "player"),
    FIELD(BOOL, trigger, once, "once",
          .help = "The first car takes it, for good unless `respawnSeconds` brings it back."),
    FIELD(NUMBER, trigger, respawn_seconds, "respawnSeconds", .max = MAX_SECONDS, .unit = "s",
          .help = "Above 0, the first car takes it and it comes back after this long."),
    FIELD(NUMBER, trigger, seconds, "seconds", .max = MAX_SECONDS, .unit = "s",
          .help = "How long the scales stay on the car. They replace an earlier trigger's."),
    SCALES_ROWS(trigger, .preset = 1),
};

const field_table trigger_table = {FIELD_ROWS(trigger, trigger_rows)};

static const field trigger_state_rows[] = {STATE_INTEGER(trigger_state, armed_at, "armedAt")};

FIELD_STATE_TABLE(trigger_state_table, trigger_state, trigger_state_rows);
