#include "core/component/motion.h"

#define EXTENT_ROW(member, axis)                                                                   \
    FIELD(NUMBER, mesh, member, #member, .preset = 1, .max = MAX_SIZE, .unit = "m",                \
          .derived = true, .help = "Extent along " axis ". Without it: `diameter`, `size` or 1.")

static const field mesh_rows[] = {
    ENABLED_ROW(mesh),
    FIELD(VECTOR, mesh, position, "position", FIELD_RANGE(FIELD_FAR), .unit = "m",
          .help = "Where the entity starts."),
    FIELD(VECTOR, mesh, rotation, "rotation", FIELD_RANGE(1e6), .unit = "rad", .yaw = true,
          .help = "Its y is the yaw that the entity starts with. A bare number is that yaw."),
    EXTENT_ROW(width, "X"),
    EXTENT_ROW(height, "Y"),
    EXTENT_ROW(depth, "Z"),
    FIELD(BOOL, mesh, visible, "visible", .preset = 1, .drawn = true,
          .help = "Whether renderers draw it."),
    FIELD(TEXT, mesh, primitive, "primitive", .preset_text = "box", .drawn = true,
          .help = "The shape that renderers draw, such as box, cylinder or sphere."),
    FIELD(COLOR, mesh, color, "color", .help = "For renderers."),
    FIELD(NUMBER, mesh, size, "size", .max = MAX_SIZE, .unit = "m", .optional = true, .fixed = true,
          .drawn = true, .help = "Stands for each extent that is not given."),
    FIELD(NUMBER, mesh, diameter, "diameter", .max = MAX_SIZE, .unit = "m", .optional = true,
          .fixed = true, .drawn = true,
          .help = "Stands for `width` and `depth`, and for a sphere's `height`."),
    FIELD(BOOL, mesh, grounded, "grounded", .since = 2, .derived = true, .fixed = true,
          .help =
              "Starts on a track's surface. Without it: whether the entity is placed with no y."),
};

static bool mesh_settle(const reader *at, camber_value given, void *record) {
    (void)at;
    mesh *props = record;
    double size = camber_get(given, "size").at ? props->size : 1;
    double diameter = camber_get(given, "diameter").at ? props->diameter : size;
    if (!camber_get(given, "width").at)
        props->width = diameter;
    if (!camber_get(given, "depth").at)
        props->depth = diameter;
    if (!camber_get(given, "height").at)
        props->height = strcmp(props->primitive, "sphere") == 0 ? diameter : size;
    return true;
}

const field_table mesh_table = {FIELD_ROWS(mesh, mesh_rows), .drawn = true, .settle = mesh_settle};

static const field velocity_rows[] = {
    ENABLED_ROW(velocity),
    FIELD(VECTOR, velocity, velocity, "velocity", FIELD_RANGE(MAX_SPEED), .unit = "m/s",
          .help = "A handed-over speed keeps this direction, or takes the road's if this is zero."),
    FIELD(BOOL, velocity, follows_road, "followsRoad", .since = 2,
          .help = "Makes z a speed along the road and x one across it, so that the entity keeps "
                  "its lane and its height. A spawner sets this."),
};

const field_table velocity_table = {FIELD_ROWS(velocity, velocity_rows)};

static const field attach_rows[] = {
    ENABLED_ROW(attach),
    FIELD(TEXT, attach, target, "target", .required = true,
          .help = "The entity to follow. While that is out of the world, this one stays put."),
    FIELD(VECTOR, attach, offset, "offset", FIELD_RANGE(MAX_SIZE), .unit = "m",
          .help = "From the target, and turning with it: a negative z trails behind."),
};

const field_table attach_table = {FIELD_ROWS(attach, attach_rows)};

static const field track_mover_rows[] = {
    ENABLED_ROW(track_mover),
    FIELD(NUMBER, track_mover, speed, "speed", .preset = 10, FIELD_RANGE(MAX_SPEED), .unit = "m/s",
          .help = "Along the centreline. It stops at the ends of an open track."),
    FIELD(NUMBER, track_mover, across, "across", FIELD_RANGE(MAX_SIZE), .unit = "m",
          .help = "To the right of the centreline."),
    FIELD(NUMBER, track_mover, along, "along", FIELD_RANGE(FIELD_FAR), .unit = "m",
          .help = "Where it starts."),
};

const field_table track_mover_table = {FIELD_ROWS(track_mover, track_mover_rows)};
