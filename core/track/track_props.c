#include "core/track/track_props.h"

#include "core/surface/scales.h"
#include "core/track/curve.h"

#define MAX_WIDTH_M 1000
#define MAX_BANK 1.2

static const field point_rows[] = {
    FIELD(NUMBER, point_props, point.x, "x", FIELD_RANGE(FIELD_FAR), .required = true, .unit = "m",
          .help = "Where the centreline passes."),
    FIELD(NUMBER, point_props, point.y, "y", FIELD_RANGE(FIELD_FAR), .unit = "m",
          .help = "The centreline's height."),
    FIELD(NUMBER, point_props, point.z, "z", FIELD_RANGE(FIELD_FAR), .required = true, .unit = "m",
          .help = "Where the centreline passes."),
    FIELD(NUMBER, point_props, point.width, "width", .preset = 12, .above_min = true,
          .max = MAX_WIDTH_M, .unit = "m", .help = "Of the lane, from edge to edge."),
    FIELD(NUMBER, point_props, point.bank, "bank", FIELD_RANGE(MAX_BANK), .unit = "rad",
          .help = "Positive raises the right edge."),
    FIELD(NUMBER, point_props, point.offset, "offset", FIELD_RANGE(MAX_WIDTH_M), .unit = "m",
          .help = "How far the lane's middle is to the right of the centreline."),
    FIELD(TEXT, point_props, zone, "zone", .optional = true,
          .help = "A name such as \"ice\", which blends to the neighbouring points."),
};

const field_table track_point_table = {FIELD_ROWS(point_props, point_rows)};

/* NULL for a name that is no surface. */
static const camber_handling *track_surface_scales(const char *name, uint32_t rules) {
    static const field row = {SURFACE_CHOICES};
    int surface =
        strcmp(name, "dirt") == 0 ? SURFACE_GRAVEL : field_choice_under(&row, name, rules);
    return surface < 0 ? NULL : &surface_scales[surface];
}

static bool track_settle_zone(const reader *at, camber_value given, void *record) {
    const zone_props *zone = record;
    if (zone->surface[0] && !track_surface_scales(zone->surface, at->rules) &&
        camber_count(given) == 1)
        reader_warn(at,
                    "surface \"%s\" changes nothing; use oil, ice, gravel or dirt, or give scales",
                    zone->surface);
    return true;
}

static const field zone_rows[] = {
    FIELD(TEXT, zone_props, surface, "surface", .optional = true,
          .help =
              "oil, ice, gravel or dirt: the scales to start from. By default, the zone's name."),
    SCALES_ROWS(zone_props, .optional = true),
};

static const field_table zone_table = {FIELD_ROWS(zone_props, zone_rows),
                                       .settle = track_settle_zone};

camber_handling track_zone_scales(camber_value zones, const char *name, uint32_t rules) {
    camber_value given = camber_get(zones, name);
    zone_props zone = {0};
    if (given.at)
        field_unpack(&zone_table, given, &zone, rules);
    const camber_handling *preset =
        track_surface_scales(zone.surface[0] ? zone.surface : name, rules);
    scales_settle(&zone.scales, given, preset ? preset : &SCALES_NEUTRAL);
    return zone.scales;
}

static const field generate_zone_rows[] = {
    FIELD(NUMBER, generate_zone_props, share, "share", .preset = 0.15, .max = 1,
          .help = "Roughly how much of the track past the starting straight carries the zone."),
    FIELD(NUMBER, generate_zone_props, length, "length", .preset = 50, .min = 1,
          .max = CAMBER_MAX_TRACK_LENGTH, .unit = "m", .help = "Of each stretch."),
};

const field_table track_generate_zone_table = {FIELD_ROWS(generate_zone_props, generate_zone_rows)};

static bool track_settle_generate(const reader *at, camber_value given, void *record) {
    generate_props *props = record;
    if (!camber_get(given, "drop").at)
        props->drop = props->length / 10;
    reader drop = reader_key(at, "drop");
    return props->drop <= props->length / 2 ||
           reader_fail(&drop, "must be at most half of the length, %g, got %g", props->length / 2,
                       props->drop);
}

static const field generate_rows[] = {
    FIELD(INTEGER, generate_props, seed, "seed", .max = (double)CAMBER_MAX_SEED, .optional = true,
          .help = "Picks the track. Without it, the run's seed does."),
    FIELD(NUMBER, generate_props, length, "length", .preset = 1200, .min = 100, .max = 200000,
          .unit = "m", .help = "Along the centreline."),
    FIELD(NUMBER, generate_props, width, "width", .preset = 12, .above_min = true, .max = 100,
          .unit = "m", .help = "Of the lane."),
    FIELD(NUMBER, generate_props, clearance, "clearance", .preset = 12, .max = 200, .unit = "m",
          .help = "The room beside each edge, for shoulders, that no other leg comes into."),
    FIELD(NUMBER, generate_props, hills, "hills", .preset = 4, .max = 200, .unit = "m",
          .help = "The most that it rises above or dips below its even course."),
    FIELD(NUMBER, generate_props, banking, "banking", .preset = 0.06, .max = 0.6, .unit = "rad",
          .help = "The bank of the tightest bends."),
    FIELD(NUMBER, generate_props, drop, "drop", .max = 100000, .derived = true, .unit = "m",
          .help = "How far a descent falls: by default, a tenth of its length."),
    FIELD(MAP, generate_props, zones, "zones", .table = &track_generate_zone_table, .max = 16,
          .help = "Zones to lay in stretches, by name."),
    FIELD(NUMBER, generate_props, scale, "scale", .preset = 1, .min = 0.01, .max = 1, .since = 2,
          .help = "Shrinks the finished track, lane and all: 0.1 makes a one-tenth model."),
};

const field_table track_generate_table = {FIELD_ROWS(generate_props, generate_rows),
                                          .settle = track_settle_generate};

static bool track_settle(const reader *at, camber_value given, void *record) {
    track_props *props = record;
    reader csv = reader_key(at, "csv"), closed = reader_key(at, "closed");
    if (props->csv.at)
        return reader_fail(&csv, "only a scene that is loaded from a file may name a circuit file; "
                                 "give its \"points\" instead");
    if (!props->points.at == !props->generate.at)
        return reader_fail(at, "needs exactly one of \"points\", \"csv\" and \"generate\"");
    reader width = reader_key(at, "width");
    if (props->width.at)
        reader_warn(&width, "is only for a circuit file; give it to \"generate\" or to each point");
    bool drops = camber_number(camber_get(props->generate, "drop")) > 0;
    if (props->generate.at && !camber_get(given, "closed").at)
        props->closed = !drops;
    return !(props->closed && drops) ||
           reader_fail(&closed, "a track with a \"drop\" cannot end where it starts");
}

static const field rows[] = {
    FIELD(BOOL, track_props, enabled, "enabled", .preset = 1, .fixed = true,
          .help = "Whether the scene has this track."),
    FIELD(BOOL, track_props, closed, "closed", .derived = true, .fixed = true,
          .help = "Whether it is a loop. By default `points` are not, a circuit file is, and a "
                  "generated track is unless it has a `drop`."),
    FIELD(LIST, track_props, points, "points", .table = &track_point_table,
          .max = CAMBER_MAX_TRACK_POINTS, .fixed = true, .help = "What the curve passes through."),
    FIELD(ANY, track_props, csv, "csv", .fixed = true,
          .help = "The path of a circuit file to take the points from."),
    FIELD(RECORD, track_props, generate, "generate", .table = &track_generate_table, .fixed = true,
          .help = "Draws the points from a seed: a loop or a descent that never crosses itself."),
    FIELD(MAP, track_props, zones, "zones", .table = &zone_table, .max = CAMBER_MAX_ZONES,
          .fixed = true,
          .help = "How each zone scales handling. oil, ice, gravel and dirt need no entry."),
    FIELD(ANY, track_props, width, "width", .fixed = true, .since = 2,
          .help = "The metres of a circuit file's lane. By default the file's own, or else 12."),
};

const field_table track_table = {FIELD_ROWS(track_props, rows), .drawn = true,
                                 .settle = track_settle};

bool track_check_record(const reader *at, const field_table *table, const void *record) {
    FIELD_EACH (row, table, CAMBER_RULES) {
        double x = row->type == FIELD_NUMBER ? *(const double *)field_of(row, record) : 0;
        reader member = reader_key(at, row->name);
        if (row->type == FIELD_NUMBER &&
            !(x <= row->max && (row->above_min ? x > row->min : x >= row->min)))
            return reader_fail(&member, "must be %s %g and at most %g, got %g",
                               row->above_min ? "above" : "at least", row->min, row->max, x);
    }
    return true;
}

bool track_check_name(const reader *at, const char *name) {
    size_t size = strlen(name);
    if (size > CAMBER_MAX_ID_BYTES)
        return reader_limit(at, "a name may have %d bytes, got %zu", CAMBER_MAX_ID_BYTES, size);
    return text_valid_prefix(name, size) == size || reader_fail(at, "a name must be UTF-8");
}

static bool track_check_points(const reader *at, const camber_track_options *options) {
    if (options->count > CAMBER_MAX_TRACK_POINTS)
        return reader_limit(at, "may have %d entries, got %zu", CAMBER_MAX_TRACK_POINTS,
                            options->count);
    for (size_t i = 0; i < options->count; i++) {
        reader point = reader_item(at, &(camber_item){.index = i});
        const char *zone = options->points[i].zone;
        if (!track_check_record(&point, &track_point_table, &options->points[i]))
            return false;
        if (zone && !track_check_name(&point, zone))
            return false;
    }
    return true;
}

camber_track *camber_track_create(const camber_track_options *options, camber_error *error) {
    reader root = {.error = error, .rules = CAMBER_RULES}, points = reader_key(&root, "points");
    return track_check_points(&points, options) ? curve_create(&points, options) : NULL;
}
