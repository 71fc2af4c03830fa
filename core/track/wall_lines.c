/* The lines are laid row by row, as the mesh is, and trimmed by the same code. Asking how far a row
 * may reach is what takes time, so that is done at probes a few metres apart, and for the rows
 * between two probes only where a wall may be about to end. */
#include "core/track/wall_lines.h"

#include "core/track/curve.h"
#include "core/track/mesh/trim.h"

#include <stdlib.h>

#define PROBE_M 4.0
#define NEARLY_M 1.0 /* a probe whose reach is this near to a wall says nothing of its neighbours  \
                      */
#define WIDEST_CLEARING_M 40.0

enum { MAX_WALLS = 2 * WALL_LINES_MAX_WALLS };

/* Faces that follow on from each other, as the section's points from `first` to `last`. */
typedef struct wall {
    size_t first, last;
    camber_buffer lines[2]; /* wall_point: on its left, and on its right */
    wall_point waiting[2];  /* the last row's, while the wall is trimmed away */
    bool stands;            /* in the last row */
} wall;

typedef struct row {
    uint32_t sample;
    camber_station station;
    double low[MAX_WALLS], high[MAX_WALLS]; /* `across` of each wall's sides */
    double left, right;                     /* between which the surface is drawn */
} row;

typedef struct builder {
    const camber_track *track;
    const section *shape;
    uint64_t fuel;
    size_t count, left_count;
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

static void wall_lines_place_row(const builder *job, uint32_t sample, row *out) {
    double across[CAMBER_MAX_SECTION_POINTS];
    out->sample = sample;
    out->station = camber_track_at(job->track, sample * job->track->step);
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
    double along = own->sample * job->track->step, left = 0, right = 0;
    for (size_t i = 0; i < job->count; i++) {
        left = real_max(left, NEARLY_M - own->low[i]);
        right = real_max(right, NEARLY_M + own->high[i]);
    }
    own->left = -trim_reach(job->track, along, -1, left, &job->fuel);
    own->right = trim_reach(job->track, along, 1, right, &job->fuel);
}

/* Whether every wall is plainly whole at both probes, or plainly gone. */
static bool wall_lines_agree(const builder *job, const row *a, const row *b, bool whole[]) {
    for (size_t i = 0; i < job->count; i++) {
        int wholes = 0, gone = 0;
        for (const row *probe = a; probe; probe = probe == a ? b : NULL) {
            wholes += probe->left <= probe->low[i] - NEARLY_M &&
                      probe->right >= probe->high[i] + NEARLY_M;
            gone +=
                probe->left > probe->high[i] + NEARLY_M || probe->right < probe->low[i] - NEARLY_M;
        }
        if (wholes < 2 && gone < 2)
            return false;
        whole[i] = wholes == 2;
    }
    return true;
}

static wall_point wall_lines_point(const camber_station *station, double across, int solid) {
    return (wall_point){
        {station->x + station->right_x * across, station->z + station->right_z * across},
        (float)station->y,
        (int8_t)solid};
}

/* A wall tapers from the last row in which it stands to the rim of the next, as it is drawn. */
static void wall_lines_extend(builder *job, size_t index, const row *own) {
    wall *one = &job->walls[index];
    bool stands = own->low[index] < own->right && own->high[index] > own->left;
    for (int side = 0; side < 2; side++) {
        double across = real_clamp((side ? own->high : own->low)[index], own->left, own->right);
        int solid = (side ? -1 : 1) * (int)job->track->hand;
        wall_point point = wall_lines_point(&own->station, across, solid);
        if (stands && !one->stands && own->sample)
            camber_buffer_append(&one->lines[side], &one->waiting[side], sizeof point);
        one->waiting[side] = point;
        point.solid = (int8_t)(stands && own->sample < job->track->steps ? solid : 0);
        if (stands || one->stands)
            camber_buffer_append(&one->lines[side], &point, sizeof point);
    }
    one->stands = stands;
}

/* Lays the rows after one probe, up to and with the next. Whole walls need only the track's gates,
 * between which it is as good as straight. */
static void wall_lines_lay_between(builder *job, const row *from, const row *to) {
    const curve_sample *samples = job->track->samples;
    bool whole[MAX_WALLS], plain = wall_lines_agree(job, from, to, whole);
    for (uint32_t sample = from->sample + 1; sample < to->sample; sample++) {
        if (plain && samples[sample].gate == samples[sample - 1].gate)
            continue;
        row own;
        wall_lines_place_row(job, sample, &own);
        own.left = -DBL_MAX;
        own.right = DBL_MAX;
        if (!plain)
            wall_lines_trim_row(job, &own);
        for (size_t i = 0; i < job->count; i++)
            if (!plain || whole[i])
                wall_lines_extend(job, i, &own);
    }
    for (size_t i = 0; i < job->count; i++)
        wall_lines_extend(job, i, to);
}

static uint32_t wall_lines_stride(const camber_track *track) {
    return (uint32_t)real_clamp(PROBE_M * track->steps_per_metre + 0.5, 1, 32);
}

static void wall_lines_lay(builder *job) {
    uint32_t steps = job->track->steps, stride = wall_lines_stride(job->track);
    row before, probe;
    wall_lines_place_row(job, 0, &probe);
    wall_lines_trim_row(job, &probe);
    for (size_t i = 0; i < job->count; i++)
        wall_lines_extend(job, i, &probe);
    while (probe.sample < steps && job->fuel) {
        before = probe;
        wall_lines_place_row(job, before.sample + stride < steps ? before.sample + stride : steps,
                             &probe);
        wall_lines_trim_row(job, &probe);
        wall_lines_lay_between(job, &before, &probe);
    }
}

/* A barrier runs between the nearest walls, or else the lane's edges, and is solid on both sides.
 */
static void wall_lines_close_end(const builder *job, uint32_t sample, double ends[2],
                                 camber_buffer *out) {
    row own;
    wall_lines_place_row(job, sample, &own);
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
    const camber_track *track = job->track;
    uint32_t stride = wall_lines_stride(track), count = track->steps / stride + 2;
    made->clearings = malloc(count * sizeof *made->clearings);
    made->clearings_per_m = track->steps_per_metre / stride;
    box_tree metered = made->tree;
    metered.fuel = &job->fuel;
    for (uint32_t i = 0; made->clearings && i < count; i++) {
        vec2 centre = vec3_plan(
            track->samples[i * stride < track->steps ? i * stride : track->steps].position);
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
        wall_lines_close_end(job, job->track->steps, made->barriers[1], out);
    }
}

bool wall_lines_build(const reader *at, const camber_track *track, const section *shape,
                      wall_lines *made) {
    builder job = {.track = track, .shape = shape, .fuel = CAMBER_MAX_MESH_WORK};
    *made = (wall_lines){0};
    wall_lines_find_walls(&job, -1);
    job.left_count = job.count;
    wall_lines_find_walls(&job, 1);
    if (job.count)
        wall_lines_lay(&job);
    wall_lines_gather(&job, made);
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
