#include "core/track/surface_props.h"

#include "core/track/color.h"
#include "core/track/section.h"
#include "core/track/track_props.h"

#define SEED_ROW(record, what)                                                                     \
    FIELD(INTEGER, record, seed, "seed", .max = (double)CAMBER_MAX_SEED, .help = "Picks " what ".")

/* Any renderer's way to write a colour loads, but an export can only use those that it knows. */
static void surface_check_colors(const reader *at, camber_value given, const char *const *keys) {
    float color[3];
    for (; *keys; keys++) {
        reader key = reader_key(at, *keys);
        camber_value value = camber_get(given, *keys);
        if (value.at && !color_read(value, color))
            reader_warn(&key,
                        "exports ignore this colour; write \"#rrggbb\", or [r, g, b] from 0 to 1");
    }
}

static bool surface_settle_colors(const reader *at, camber_value given, void *record) {
    (void)record;
    surface_check_colors(at, given, (const char *[]){"color", "alternate", "verge", "walls", NULL});
    return true;
}

typedef struct material_props {
    field_color color;
    double roughness, metalness;
} material_props;

static const field material_rows[] = {
    FIELD(COLOR, material_props, color, "color", .help = "Paint multiplies it."),
    FIELD(NUMBER, material_props, roughness, "roughness", .max = 1, .optional = true,
          .help = "From a mirror at 0 to matte at 1."),
    FIELD(NUMBER, material_props, metalness, "metalness", .max = 1, .optional = true,
          .help = "1 for bare metal."),
};

static const field_table material_table = {FIELD_ROWS(material_props, material_rows), .open = true,
                                           .settle = surface_settle_colors};

static const field drifts_rows[] = {
    FIELD(NUMBER, drifts_props, height, "height", .preset = 0.3, .max = 100, .unit = "m",
          .help = "Of the deepest drift."),
    FIELD(NUMBER, drifts_props, wavelength, "wavelength", .preset = 6, .min = 0.1, .max = 10000,
          .unit = "m", .help = "From one drift to the next."),
    FIELD(NUMBER, drifts_props, lane, "lane", .preset = 0.15, .max = 1,
          .help = "The share of that height that drifts reach on the lane."),
    SEED_ROW(drifts_props, "the drifts"),
};

const field_table track_drifts_table = {FIELD_ROWS(drifts_props, drifts_rows)};

static const field hillside_rows[] = {
    FIELD(NUMBER, hillside_props, left, "left", .preset = 0.3, FIELD_RANGE(10),
          .help = "Metres climbed for each metre out on the left; negative falls away."),
    FIELD(NUMBER, hillside_props, right, "right", .preset = -0.3, FIELD_RANGE(10),
          .help = "The same on the right."),
    FIELD(NUMBER, hillside_props, start, "start", .max = 10000, .unit = "m",
          .help = "How far past the lane's edge the slope begins."),
};

const field_table track_hillside_table = {FIELD_ROWS(hillside_props, hillside_rows)};

typedef struct lift_props {
    camber_value drifts, hillside;
} lift_props;

static const field lift_rows[] = {
    FIELD(RECORD, lift_props, drifts, "drifts", .table = &track_drifts_table,
          .help = "Seeded mounds, as of loose snow."),
    FIELD(RECORD, lift_props, hillside, "hillside", .table = &track_hillside_table,
          .help = "Ground that climbs or falls beside the lane."),
};

static const field_table lift_table = {FIELD_ROWS(lift_props, lift_rows)};

static const field stripe_rows[] = {
    FIELD(CHOICE, stripe_props, from, "from", .choices = section_anchor_names,
          .help = "The centreline, or an edge of the lane."),
    FIELD(NUMBER, stripe_props, across, "across", FIELD_RANGE(10000), .unit = "m",
          .help = "Of the stripe's middle, to the right of `from`."),
    FIELD(NUMBER, stripe_props, width, "width", .preset = 0.3, .above_min = true, .max = 20000,
          .unit = "m", .help = "It colours the section's vertices that lie within it."),
    FIELD(NUMBER, stripe_props, dash, "dash", .max = 10000, .unit = "m",
          .help = "The length of each dash and gap; 0 for a solid line."),
    FIELD(COLOR, stripe_props, color, "color", .help = "White by default."),
};

const field_table track_stripe_table = {FIELD_ROWS(stripe_props, stripe_rows),
                                        .settle = surface_settle_colors};

static const field kerbs_rows[] = {
    FIELD(NUMBER, kerbs_props, width, "width", .preset = 1, .above_min = true, .max = 100,
          .unit = "m", .help = "Outward from each edge of the lane."),
    FIELD(NUMBER, kerbs_props, length, "length", .preset = 2, .min = 0.01, .max = 10000,
          .unit = "m", .help = "Of each block of colour."),
    FIELD(NUMBER, kerbs_props, radius, "radius", .preset = 200, .max = FIELD_FAR, .unit = "m",
          .help = "Bends tighter than this get both colours, and the rest `alternate` alone. 0 "
                  "gives both everywhere."),
    FIELD(COLOR, kerbs_props, color, "color", .help = "Red by default."),
    FIELD(COLOR, kerbs_props, alternate, "alternate", .help = "White by default."),
};

const field_table track_kerbs_table = {FIELD_ROWS(kerbs_props, kerbs_rows),
                                       .settle = surface_settle_colors};

typedef struct paint_props {
    field_color color, verge, walls;
    camber_value stripes, kerbs;
} paint_props;

static const field paint_rows[] = {
    FIELD(COLOR, paint_props, color, "color", .help = "Of the lane. White by default."),
    FIELD(COLOR, paint_props, verge, "verge", .help = "Past the lane's edges. White by default."),
    FIELD(COLOR, paint_props, walls, "walls", .help = "Of wall faces. White by default."),
    FIELD(LIST, paint_props, stripes, "stripes", .table = &track_stripe_table,
          .max = SURFACE_MAX_STRIPES, .help = "Lines along the track; later ones cover earlier."),
    FIELD(RECORD, paint_props, kerbs, "kerbs", .table = &track_kerbs_table,
          .help = "Blocks of two colours beside the lane."),
};

static const field_table paint_table = {FIELD_ROWS(paint_props, paint_rows),
                                        .settle = surface_settle_colors};

static const field terrain_rows[] = {
    FIELD(NUMBER, terrain_props, height, "height", .preset = 340, .max = 10000, .unit = "m",
          .help = "Of the mountains; 0 for none."),
    FIELD(NUMBER, terrain_props, radius, "radius", .min = 1, .max = 1e6, .optional = true,
          .unit = "m", .help = "Of the land: by default 1,200, or more if the track needs it."),
    SEED_ROW(terrain_props, "the mountains"),
};

const field_table track_terrain_table = {FIELD_ROWS(terrain_props, terrain_rows)};

static bool surface_settle(const reader *at, camber_value given, void *record) {
    (void)given;
    reader materials = reader_key(at, "materials");
    CAMBER_EACH (item, ((const surface_props *)record)->materials)
        if (!track_check_name(&materials, item.key))
            return false;
    return true;
}

static const field surface_rows[] = {
    FIELD(BOOL, surface_props, enabled, "enabled", .preset = 1, .fixed = true,
          .help = "Whether the track has this surface and its walls."),
    FIELD(LIST, surface_props, section, "section", .table = &section_point_table,
          .max = CAMBER_MAX_SECTION_POINTS, .fixed = true,
          .help = "The cross-section, from left to right. By default each side has a kerb, "
                  "run-off, and a wall 7 m from the lane."),
    FIELD(NUMBER, surface_props, spacing, "spacing", .preset = 0.5, .above_min = true,
          .max = CAMBER_MAX_TRACK_LENGTH, .fixed = true, .unit = "m",
          .help = "Between cross-sections."),
    FIELD(NUMBER, surface_props, tile, "tile", .preset = 4, .min = 0.001, .max = 1e6, .fixed = true,
          .unit = "m", .help = "Of each repeat of a texture."),
    FIELD(MAP, surface_props, materials, "materials", .table = &material_table,
          .max = CAMBER_MAX_ZONES, .fixed = true,
          .help = "A material for each zone, and for `terrain`. The first is for all the rest."),
    FIELD(RECORD, surface_props, lift, "lift", .table = &lift_table, .fixed = true,
          .help = "Raises the mesh. Cars do not feel it."),
    FIELD(RECORD, surface_props, paint, "paint", .table = &paint_table, .fixed = true,
          .help = "Vertex colours."),
    FIELD(RECORD, surface_props, terrain, "terrain", .table = &track_terrain_table, .fixed = true,
          .help = "Land to the horizon; {} takes every default."),
};

const field_table track_surface_table = {FIELD_ROWS(surface_props, surface_rows), .drawn = true,
                                         .settle = surface_settle};

static const char *const scatter_shape_names[] = {"pine", "tree", "rock", "post", NULL};

const scatter_shape scatter_shapes[] = {
    [CAMBER_PINE] = {9, 0.35, 0x2f5d3f, 0.26},
    [CAMBER_TREE] = {8, 0.35, 0x4c8038, 0.42},
    [CAMBER_ROCK] = {1.4, 0.5, 0x85888d, 0.9},
    [CAMBER_POST] = {1.2, 0, 0xe4572e, 0.06},
};

camber_scatter_options scatter_props_options(const scatter_props *props) {
    camber_scatter_options options = {.min_distance = props->min_distance,
                                      .max_distance = props->max_distance,
                                      .every = props->every,
                                      .height = props->height,
                                      .variation = props->variation,
                                      .max_slope = props->max_slope,
                                      .seed = (uint64_t)props->seed,
                                      .count = (uint32_t)props->count,
                                      .shape = (camber_prop_shape)props->shape,
                                      .side = (camber_side)props->side};
    if (!color_read((camber_value){props->color[0] ? props->color : NULL}, options.color))
        color_from_srgb(scatter_shapes[props->shape].rrggbb, options.color);
    return options;
}

static bool scatter_settle(const reader *at, camber_value given, void *record) {
    scatter_props *props = record;
    reader far = reader_key(at, "maxDistance");
    if (!camber_get(given, "height").at)
        props->height = scatter_shapes[props->shape].height;
    if (!camber_get(given, "variation").at)
        props->variation = scatter_shapes[props->shape].variation;
    if (!camber_get(given, "maxDistance").at)
        props->max_distance = props->min_distance + 50;
    if (props->max_distance < props->min_distance)
        return reader_fail(&far, "must be at least minDistance, %g, got %g", props->min_distance,
                           props->max_distance);
    return surface_settle_colors(at, given, record);
}

static const field scatter_rows[] = {
    FIELD(BOOL, scatter_props, enabled, "enabled", .preset = 1, .fixed = true,
          .help = "Whether the mesh has these props."),
    FIELD(CHOICE, scatter_props, shape, "shape", .choices = scatter_shape_names, .fixed = true,
          .help = "What stands there. Cars do not hit it."),
    FIELD(INTEGER, scatter_props, seed, "seed", .max = (double)CAMBER_MAX_SEED, .fixed = true,
          .help = "Picks the places."),
    FIELD(INTEGER, scatter_props, count, "count", .preset = 200, .max = CAMBER_MAX_MESH_PROPS,
          .fixed = true, .help = "How many, where there is ground for them."),
    FIELD(CHOICE, scatter_props, side, "side",
          .choices = (const char *const[]){"both", "left", "right", NULL}, .fixed = true,
          .help = "Of the lane."),
    FIELD(NUMBER, scatter_props, min_distance, "minDistance", .preset = 1, .max = 10000,
          .fixed = true, .unit = "m", .help = "From the edge of any lane."),
    FIELD(NUMBER, scatter_props, max_distance, "maxDistance", .max = 20000, .derived = true,
          .fixed = true, .unit = "m", .help = "From the lane's edge: by default 50 m further."),
    FIELD(NUMBER, scatter_props, every, "every", .max = CAMBER_MAX_TRACK_LENGTH, .fixed = true,
          .unit = "m", .help = "Above 0: a row this far apart at minDistance, in place of count."),
    FIELD(NUMBER, scatter_props, height, "height", .above_min = true, .max = 1000, .derived = true,
          .fixed = true, .unit = "m", .help = "By default 9, 8, 1.4 and 1.2 for the four shapes."),
    FIELD(NUMBER, scatter_props, variation, "variation", .max = 0.9, .derived = true, .fixed = true,
          .help = "The share by which heights and shades differ: 0.35, but 0.5 for rocks and 0 for "
                  "posts."),
    FIELD(NUMBER, scatter_props, max_slope, "maxSlope", .preset = 0.9, .max = 100, .fixed = true,
          .help = "Rise over run of the steepest ground that takes a prop."),
    FIELD(COLOR, scatter_props, color, "color", .fixed = true,
          .help = "Of the leaves, the stone, or a post's band."),
};

const field_table track_scatter_table = {FIELD_ROWS(scatter_props, scatter_rows), .drawn = true,
                                         .settle = scatter_settle};
