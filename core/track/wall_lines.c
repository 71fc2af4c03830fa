/* The lines are laid row by row, as the mesh is, and trimmed by the same code. Asking how far a row
 * may reach is what takes time, so that is done at probes a few metres apart, and for the rows
 * between two probes only where a wall may be about to end. */
#include "core/track/wall_lines.h"

#include "core/track/curve.h"
#include "core/track/mesh/trim.h"

#include <stdlib.h>

#define ROW_M 0.5 /* the mesh's own, unless a scene has it otherwise */
/* A probe whose reach is this near to a wall says nothing of its neighbours. */
#define NEARLY_M 1.0
#define WIDEST_CLEARING_M 40.0

enum { MAX_WALLS = 2 * WALL_LINES_MAX_WALLS, PROBE_ROWS = 16 };

/* Where a row cuts a wall. */
typedef struct wall_cut {
    wall_point sides[2]; /* its left and its right, each no further out than the rim */
    wall_point foot;     /* the one of those nearer to the lane */
    bool stands;
    bool sheer; /* the rim is so far short of the wall that it ends in the row beside */
} wall_cut;

/* Faces that follow on from each other, as the section's points from `first` to `last`. */
typedef struct wall {
    size_t first, last;
    camber_buffer lines[2]; /* wall_point: on its left, and on its right */
    wall_cut before;        /* in the last row */
    size_t began;           /* the size of `lines` before the stretch in hand */
    int tall_rows;          /* in that stretch */
} wall;

typedef struct row {
    uint32_t number;
    camber_station station;
    double low[MAX_WALLS], high[MAX_WALLS]; /* `across` of each wall's sides */
    double left, right;                     /* between which the surface is drawn */
} row;

typedef struct builder {
    const camber_track *track;
    const section *shape;
    uint64_t fuel;
    uint32_t last_row;
    size_t count, left_count;
    bool in_lane;
    wall walls[MAX_WALLS]; /* those on the left and then those on the right, each from the lane out
                            */
} builder;

/* -1 for a face left of the lane's middle, 1 for one right of it, and 0 for no wall. */
static int wall_lines_side(const section *shape, size_t face, const camber_station *station) {
    if (face + 1 >= shape->count || !shape->points[face].wall)
        return 0;
    double middle = (station->left + station->right) / 2;
    double a = section_across(&shape->points[face], station) - middle;
    double b = section_across(&shape->points[face + 1], station) - middle;
    return a * b < 0 ? 0 : a + b < 0 ? -1 : 1;
}

static void wall_lines_find_walls(builder *job, int side) {
    const section *shape = job->shape;
    camber_station start = camber_track_at(job->track, 0);
    size_t full = job->count + WALL_LINES_MAX_WALLS;
    bool joins = false;
    for (size_t i = 0; i < shape->count; i++) {
        size_t face = side > 0 ? i : shape->count - 1 - i;
        bool here = wall_lines_side(shape, face, &start) == side;
        if (here && !joins && job->count == full)
            return;
        if (here && !joins)
            job->walls[job->count++] = (wall){.first = face, .last = face + 1};
        else if (here && side > 0)
            job->walls[job->count - 1].last = face + 1;
        else if (here)
            job->walls[job->count - 1].first = face;
        joins = here;
    }
}

static double wall_lines_along(const builder *job, uint32_t number) {
    return job->track->length * ((double)number / job->last_row);
}

static const curve_sample *wall_lines_sample(const builder *job, uint32_t number) {
    return &job->track->samples[(uint64_t)number * job->track->steps / job->last_row];
}

static void wall_lines_place_row(const builder *job, uint32_t number, row *out) {
    double across[CAMBER_MAX_SECTION_POINTS];
    *out = (row){.number = number, .left = -DBL_MAX, .right = DBL_MAX};
    out->station = camber_track_at(job->track, wall_lines_along(job, number));
    section_place(job->shape, &out->station, across);
    for (size_t i = 0; i < job->count; i++) {
        out->low[i] = out->high[i] = across[job->walls[i].first];
        for (size_t k = job->walls[i].first + 1; k <= job->walls[i].last; k++) {
            out->low[i] = real_min(out->low[i], across[k]);
            out->high[i] = real_max(out->high[i], across[k]);
        }
    }
}

static void wall_lines_trim_row(builder *job, row *own) {
    double along = wall_lines_along(job, own->number), left = 0, right = 0;
    for (size_t i = 0; i < job->count; i++) {
        left = real_max(left, NEARLY_M - own->low[i]);
        right = real_max(right, NEARLY_M + own->high[i]);
    }
    own->left = -trim_reach(job->track, along, -1, left, &job->fuel);
    own->right = trim_reach(job->track, along, 1, right, &job->fuel);
}

static bool wall_lines_are_plainly_whole(const builder *job, const row *probe) {
    for (size_t i = 0; i < job->count; i++)
        if (probe->left > probe->low[i] - NEARLY_M || probe->right < probe->high[i] + NEARLY_M)
            return false;
    return true;
}

static wall_point wall_lines_point(const camber_station *station, double across, int solid) {
    return (wall_point){
        {station->x + station->right_x * across, station->z + station->right_z * across},
        (float)station->y,
        .solid = (int8_t)solid};
}

static wall_cut wall_lines_cut(const builder *job, size_t index, const row *own) {
    double low = own->low[index], high = own->high[index];
    int hand = (int)job->track->hand;
    wall_cut cut = {
        {wall_lines_point(&own->station, real_clamp(low, own->left, own->right), hand),
         wall_lines_point(&own->station, real_clamp(high, own->left, own->right), -hand)},
        .stands = low < own->right && high > own->left,
        .sheer = low > own->right + TRIM_TAPER_M || high < own->left - TRIM_TAPER_M};
    cut.sides[0].seam = cut.sides[1].seam = job->track->closed && own->number % job->last_row == 0;
    cut.foot = cut.sides[index < job->left_count];
    return cut;
}

/* Adds a point to each of a wall's two lines. */
static void wall_lines_add(const builder *job, wall *one, wall_point left, wall_point right,
                           bool goes_on) {
    left.solid = (int8_t)(goes_on ? job->track->hand : 0);
    right.solid = (int8_t)-left.solid;
    camber_buffer_append(&one->lines[0], &left, sizeof left);
    camber_buffer_append(&one->lines[1], &right, sizeof right);
}

/* A stretch of wall comes to a point at each end: at the rim of the row beyond, or if that is
 * sheer, at the foot of its own last row, which is drawn flat. */
static void wall_lines_extend(builder *job, size_t index, const row *own) {
    wall *one = &job->walls[index];
    wall_cut cut = wall_lines_cut(job, index, own), before = one->before;
    one->before = cut;
    job->in_lane |= own->high[index] > own->station.left && own->low[index] < own->station.right;
    if (cut.stands && !before.stands) {
        wall_point tip = before.sheer ? cut.foot : before.foot;
        one->began = one->lines[0].size;
        one->tall_rows = -before.sheer;
        if (own->number)
            wall_lines_add(job, one, tip, tip, true);
    }
    one->tall_rows += cut.stands;
    if (cut.stands) {
        wall_lines_add(job, one, cut.sides[0], cut.sides[1], own->number < job->last_row);
    } else if (before.stands && one->tall_rows > cut.sheer) {
        wall_point tip = cut.sheer ? before.foot : cut.foot;
        wall_lines_add(job, one, tip, tip, false);
    } else if (before.stands && !one->lines[0].failed && !one->lines[1].failed) {
        one->lines[0].size = one->lines[1].size = one->began;
    }
}

/* Whether no bend between two probes is tight enough to trim a wall by itself. */
static bool wall_lines_is_gentle(const builder *job, const row *from, const row *to) {
    double left = job->left_count ? -from->low[job->left_count - 1] : 0;
    double right = job->count > job->left_count ? from->high[job->count - 1] : 0;
    const curve_sample *last = wall_lines_sample(job, to->number);
    for (const curve_sample *sample = wall_lines_sample(job, from->number); sample <= last;
         sample++)
        if (fabs(sample->curvature) * real_max(left, right) > 1)
            return false;
    return true;
}

/* Lays the rows after one probe, up to and with the next. Whole walls need only the track's gates,
 * between which it is as good as straight. */
static void wall_lines_lay_between(builder *job, const row *from, const row *to) {
    bool plain = wall_lines_are_plainly_whole(job, from) && wall_lines_are_plainly_whole(job, to) &&
                 wall_lines_is_gentle(job, from, to);
    for (uint32_t number = from->number + 1; number < to->number; number++) {
        if (plain &&
            wall_lines_sample(job, number)->gate == wall_lines_sample(job, number - 1)->gate)
            continue;
        row own;
        wall_lines_place_row(job, number, &own);
        if (!plain)
            wall_lines_trim_row(job, &own);
        for (size_t i = 0; i < job->count; i++)
            wall_lines_extend(job, i, &own);
    }
    for (size_t i = 0; i < job->count; i++)
        wall_lines_extend(job, i, to);
}

/* Near enough that no leg can cross between the two without either feeling it. */
static uint32_t wall_lines_next_probe(const builder *job, const row *probe) {
    double rows = PROBE_ROWS;
    for (size_t i = 0; i < job->count; i++)
        rows = real_min(rows, (1 + real_max(-probe->low[i], probe->high[i])) / ROW_M);
    return (uint32_t)real_min(probe->number + real_max(rows, 1), job->last_row);
}

static void wall_lines_lay(builder *job) {
    row before, probe;
    wall_lines_place_row(job, 0, &probe);
    wall_lines_trim_row(job, &probe);
    for (size_t i = 0; i < job->count; i++)
        wall_lines_extend(job, i, &probe);
    while (probe.number < job->last_row && job->fuel) {
        before = probe;
        wall_lines_place_row(job, wall_lines_next_probe(job, &before), &probe);
        wall_lines_trim_row(job, &probe);
        wall_lines_lay_between(job, &before, &probe);
    }
}

/* A barrier runs between the nearest walls, or else the lane's edges, and is solid on both sides.
 */
static void wall_lines_close_end(const builder *job, uint32_t number, double ends[2],
                                 camber_buffer *out) {
    row own;
    wall_lines_place_row(job, number, &own);
    ends[0] = job->left_count ? own.high[0] : own.station.left;
    ends[1] = job->count > job->left_count ? own.low[job->left_count] : own.station.right;
    for (int solid = -1; solid <= 1; solid += 2) {
        wall_point line[2] = {wall_lines_point(&own.station, ends[0], solid),
                              wall_lines_point(&own.station, ends[1], 0)};
        camber_buffer_append(out, line, sizeof line);
    }
}

static box wall_lines_bound(const void *points, size_t index) {
    const wall_point *point = (const wall_point *)points + index;
    return point->solid ? box_join(box_at(point[0].at.x, point[0].at.z),
                                   box_at(point[1].at.x, point[1].at.z))
                        : BOX_EMPTY;
}

typedef struct nearest_piece {
    box_search search;
    const wall_point *points;
} nearest_piece;

static void wall_lines_measure(box_search *search, size_t index) {
    const wall_point *point = ((nearest_piece *)search)->points + index;
    if (!point->solid)
        return;
    vec2 a = point[0].at, b = point[1].at,
         nearest = vec2_lerp(a, b, vec2_nearest(a, b, search->at));
    search->reach_squared =
        real_min(search->reach_squared, vec2_distance_squared(nearest, search->at));
}

static bool wall_lines_find_clearings(builder *job, wall_lines *made) {
    uint32_t count = job->last_row / PROBE_ROWS + 2;
    made->clearings = malloc(count * sizeof *made->clearings);
    made->clearings_per_m = job->last_row / job->track->length / PROBE_ROWS;
    box_tree metered = made->tree;
    metered.fuel = &job->fuel;
    for (uint32_t i = 0; made->clearings && i < count; i++) {
        uint32_t number = i * PROBE_ROWS < job->last_row ? i * PROBE_ROWS : job->last_row;
        vec2 centre = vec3_plan(wall_lines_sample(job, number)->position);
        nearest_piece nearest = {
            {centre, WIDEST_CLEARING_M * WIDEST_CLEARING_M, wall_lines_measure}, made->points};
        box_tree_search(&metered, &nearest.search);
        made->clearings[i] = (wall_clearing){centre, sqrt(nearest.search.reach_squared)};
    }
    return made->clearings;
}

static void wall_lines_gather(builder *job, wall_lines *made) {
    camber_buffer *out = &made->storage;
    camber_buffer_append(out, &(wall_point){0}, sizeof(wall_point));
    for (wall *one = job->walls; one < job->walls + job->count; one++) {
        for (camber_buffer *line = one->lines; line < one->lines + 2; line++) {
            camber_buffer_append(out, line->data, line->size);
            out->failed |= line->failed;
            camber_buffer_free(line);
        }
    }
    if (!job->track->closed) {
        wall_lines_close_end(job, 0, made->barriers[0], out);
        wall_lines_close_end(job, job->last_row, made->barriers[1], out);
    }
}

bool wall_lines_build(const reader *at, const camber_track *track, const section *shape,
                      wall_lines *made) {
    builder job = {.track = track,
                   .shape = shape,
                   .fuel = CAMBER_MAX_MESH_WORK,
                   .last_row = (uint32_t)real_max(-floor(1e-9 - track->length / ROW_M), 3)};
    *made = (wall_lines){0};
    wall_lines_find_walls(&job, -1);
    job.left_count = job.count;
    wall_lines_find_walls(&job, 1);
    if (job.count)
        wall_lines_lay(&job);
    wall_lines_gather(&job, made);
    made->in_lane = job.in_lane;
    made->points = (const wall_point *)(const void *)made->storage.data;
    size_t count = made->storage.size / sizeof(wall_point);
    bool built =
        !made->storage.failed &&
        (!job.fuel || (box_tree_build(&made->tree, count, wall_lines_bound, made->points) &&
                       wall_lines_find_clearings(&job, made)));
    if (!built)
        return error_no_memory(at->error);
    return job.fuel || reader_limit(at,
                                    "finding its walls may take %d comparisons, and the track lies "
                                    "over itself too often for that; take the walls out",
                                    CAMBER_MAX_MESH_WORK);
}

void wall_lines_free(wall_lines *lines) {
    box_tree_free(&lines->tree);
    free(lines->clearings);
    camber_buffer_free(&lines->storage);
}
