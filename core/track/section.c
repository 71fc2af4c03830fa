#include "core/track/section.h"

#include "core/track/track_props.h"

typedef struct section_props {
    double across, height;
    int64_t from, spans;
    field_flag wall;
} section_props;

const char *const section_anchor_names[] = {"center", "left", "right", NULL};

static const field rows[] = {
    FIELD(NUMBER, section_props, across, "across", FIELD_RANGE(10000), .unit = "m",
          .help = "To the right of `from`."),
    FIELD(CHOICE, section_props, from, "from", .choices = section_anchor_names,
          .help = "The centreline, or an edge of the lane."),
    FIELD(NUMBER, section_props, height, "height", FIELD_RANGE(10000), .unit = "m",
          .help = "Above the track, along its up."),
    FIELD(INTEGER, section_props, spans, "spans", .preset = 1, .min = 1, .max = CAMBER_MAX_SPANS,
          .help = "How many strips the surface to the next point is cut into."),
    FIELD(BOOL, section_props, wall, "wall",
          .help = "The surface to the next point is a wall: it shades flat, and stops cars."),
};

const field_table section_point_table = {FIELD_ROWS(section_props, rows)};

/* The right half of the default, from the edge. Paint is blended between vertices, so a kerb needs
 * a close pair of them on each side. The wall is part of the rules, and never moves. */
static const camber_section_point default_side[] = {
    {.across = -0.02},
    {.across = 0.02},
    {.across = 0.98},
    {.across = 1.02, .spans = 2},
    {.across = 7, .wall = true},
    {.across = 7.15, .height = 1, .wall = true},
    {.across = 7.45, .height = 1, .wall = true},
    {.across = 7.6},
    {.across = 10},
};

static void section_default(section *shape) {
    size_t half = COUNT_OF(default_side);
    shape->count = 2 * half;
    for (size_t i = 0; i < half; i++) {
        camber_section_point *left = &shape->points[half - 1 - i],
                             *right = &shape->points[half + i];
        *right = default_side[i];
        right->from = CAMBER_FROM_RIGHT;
        *left = i > 0 ? default_side[i - 1] : (camber_section_point){.spans = 2};
        left->from = CAMBER_FROM_LEFT;
        left->across = -right->across;
        left->height = right->height;
    }
}

static bool section_check(const reader *at, const section *shape, const camber_track *track) {
    if (shape->count < 2)
        return reader_fail(at, "needs at least 2 points, got %zu", shape->count);
    camber_station start = camber_track_at(track, 0);
    double first = section_across(&shape->points[0], &start);
    double last = section_across(&shape->points[shape->count - 1], &start);
    return first < last ||
           reader_fail(at, "must run from the left to the right, but goes from %g m across to %g m",
                       first, last);
}

bool section_read(const reader *at, camber_value points, const camber_track *track,
                  section *shape) {
    if (!points.at)
        return section_copy(at, NULL, 0, track, shape);
    shape->count = 0;
    CAMBER_EACH (item, points) {
        section_props props;
        field_unpack(&section_point_table, item.value, &props, at->rules);
        shape->points[shape->count++] =
            (camber_section_point){props.across, props.height, (camber_anchor)props.from,
                                   (uint32_t)props.spans, .wall = props.wall};
    }
    return section_check(at, shape, track);
}

bool section_copy(const reader *at, const camber_section_point *points, size_t count,
                  const camber_track *track, section *shape) {
    if (!points) {
        section_default(shape);
        return true;
    }
    if (count > CAMBER_MAX_SECTION_POINTS)
        return reader_limit(at, "may have %d entries, got %zu", CAMBER_MAX_SECTION_POINTS, count);
    for (size_t i = 0; i < count; i++) {
        reader point = reader_item(at, &(camber_item){.index = i});
        section_props props = {.across = points[i].across, .height = points[i].height};
        if (!track_check_record(&point, &section_point_table, &props))
            return false;
        if (points[i].spans > CAMBER_MAX_SPANS)
            return reader_limit(&point, "may have %d spans, got %u", CAMBER_MAX_SPANS,
                                (unsigned)points[i].spans);
        shape->points[i] = points[i];
    }
    shape->count = count;
    return section_check(at, shape, track);
}

void section_place(const section *shape, const camber_station *station, double across[]) {
    const camber_section_point *points = shape->points;
    size_t count = shape->count;
    for (size_t i = 0; i < count; i++)
        across[i] = section_across(&points[i], station);
    /* On a narrow lane, points that are measured from different places meet, and do not cross. */
    for (size_t i = 1; i < count; i++) {
        if (points[i - 1].from == points[i].from || across[i - 1] <= across[i])
            continue;
        double middle = (across[i - 1] + across[i]) / 2;
        for (size_t k = 0; k < count; k++)
            across[k] = k < i ? real_min(across[k], middle) : real_max(across[k], middle);
    }
}
